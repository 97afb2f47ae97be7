"""What a player could take in one turn, by real routes. The model only guesses at that from totals."""

from math import prod
from typing import NamedTuple

from warlog.bots.ground import Ground, Sweep
from warlog.bots.hard.goals import MOST_TARGETS
from warlog.bots.hard.planner import raid_odds, shares
from warlog.bots.hard.routes import Field, Raid, Route, in_marching_order, raids_of
from warlog.bots.sides import Sides
from warlog.evaluation.chances.features import Spot


class March(NamedTuple):
    raids: list[Raid]
    odds: list[Sweep]

    @property
    def chance(self) -> float:
        return prod(sweep.chance for sweep in self.odds)


def field_at(spot: Spot, ground: Ground, sides: Sides, reserve: int) -> Field:
    own = {territory for territory, owner in enumerate(spot.owners) if owner == sides.seat}
    return Field(ground, sides, spot.owners, [round(armies) for armies in spot.armies], reserve, own)


def march_on(field: Field, targets: list[int], garrison: int = 1) -> March | None:
    power = field.reserve + sum(field.armies[territory] - 1 for territory in field.spots)
    if len(targets) > MOST_TARGETS or sum(field.ground.toll(field.armies[t]) for t in targets) > power:
        return None
    return _march(Route(field).covering(targets), garrison)


def march_for_land(field: Field, territories: int, garrison: int) -> March | None:
    """By the cheapest conquests, until it has this many."""
    short = territories - field.flags.count(field.seat)
    return _march(Route(field).grabbing(short), garrison) if short <= MOST_TARGETS else None


def _march(route: Route | None, garrison: int) -> March | None:
    """`garrison` armies stay on each territory along the way."""
    if route is None:
        return None
    field = route.field
    raids = raids_of(in_marching_order(route.steps))
    extra = shares(field, raids, field.reserve)
    sizes = [field.armies[r.root] + extra[r.root] - (garrison - 1) * (1 + len(r.targets)) for r in raids]
    return March(raids, [raid_odds(field, raid, max(1, n)) for raid, n in zip(raids, sizes, strict=True)])
