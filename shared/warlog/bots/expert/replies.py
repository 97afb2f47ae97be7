"""The turn that follows a position, as far as it decides the game: who can be eliminated, and who next."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from warlog.bots.api import View
from warlog.bots.expert.marches import field_at, march_on
from warlog.bots.hard.routes import Field
from warlog.bots.hard.survey import Survey
from warlog.bots.sides import Sides
from warlog.evaluation.chances.features import Measure, Spot, chance_of_a_set
from warlog.rules.cards import CAPTURE_LIMIT, HAND_LIMIT
from warlog.rules.state import State

Chances = dict[int, float]  # by each side's flag
WORTH_TRYING = 0.25
PRICE_OF_A_CARD = 2  # the armies that a quiet turn loses


class Hunt(NamedTuple):
    prey: int
    chance: float
    won: Spot
    lost: Spot


def _mixed(*parts: tuple[float, Chances]) -> Chances:
    flags = {flag for _, chances in parts for flag in chances}
    return {flag: sum(weight * chances.get(flag, 0.0) for weight, chances in parts) for flag in flags}


class Replies:
    """The hunts follow real routes, so an army that is shut in, or a player in hiding, counts as such."""

    def __init__(self, state: State, measure: Measure, judge: Callable[[Spot], Chances]) -> None:
        self._measure, self._judge = measure, judge
        self._sides = {seat: Sides(View(state, seat, Random(0))) for seat in state.active_seats()}

    def chances(self, spot: Spot) -> Chances:
        """After the mover has hunted or kept the peace, whichever suits them, with a set and without."""
        measure, hunter = self._measure, spot.players[0]
        flag, with_set = measure.sides.flag[hunter], min(1.0, spot.sets[hunter])
        income = Survey(measure.ground, measure.sides, spot.owners, spot.armies).income[hunter]
        richer, paid = self._traded(spot)
        is_forced = spot.cards[hunter] >= HAND_LIMIT
        quiet = (
            _ended(richer, income + paid - PRICE_OF_A_CARD)
            if is_forced
            else _ended(spot, income - PRICE_OF_A_CARD)
        )
        peace, parts = self._judge(quiet), []
        for weight, start, reserve in ((with_set, richer, income + paid), (1 - with_set, spot, income)):
            war = self._hunting(start, reserve) if weight else None
            parts.append((weight, war if war and war[flag] > peace.get(flag, 0.0) else peace))
        return _mixed(*parts)

    def _traded(self, spot: Spot) -> tuple[Spot, int]:
        hunter, cards, sets = spot.players[0], list(spot.cards), list(spot.sets)
        cards[hunter], sets[hunter] = max(0, cards[hunter] - 3), 0
        after = spot._replace(cards=cards, sets=sets, sets_traded=spot.sets_traded + 1)
        return after, self._measure.next_set(spot.sets_traded)

    def _hunting(self, spot: Spot, reserve: int) -> Chances | None:
        """What comes of the likeliest hunt, and of those that the captured cards would pay for."""
        measure, hunter = self._measure, spot.players[0]
        field = field_at(spot, measure.ground, self._sides[hunter], reserve)
        hunts = filter(
            None, (_hunt(spot, field, prey) for prey in spot.players if prey not in field.sides.own)
        )
        hunt = max(hunts, key=lambda hunt: hunt.chance * (2 + spot.cards[hunt.prey]), default=None)
        if hunt is None:
            return None
        won, spoils, flag = hunt.won, 0, measure.sides.flag[hunter]
        if won.cards[hunter] >= CAPTURE_LIMIT:
            while won.cards[hunter] >= HAND_LIMIT:
                won, paid = self._traded(won)
                spoils += paid
        best = self._judge(_ended(won, spoils))
        if len(best) > 1 and (onward := self._hunting(won, spoils)) and onward[flag] > best[flag]:
            best = onward
        return _mixed((hunt.chance, best), (1 - hunt.chance, self._judge(_ended(hunt.lost, 0))))


def _hunt(spot: Spot, field: Field, prey: int) -> Hunt | None:
    hunter, land = field.seat, [territory for territory, owner in enumerate(spot.owners) if owner == prey]
    if (march := march_on(field, land)) is None or march.chance < WORTH_TRYING:
        return None
    raids, odds = march
    owners, armies, cards = list(spot.owners), list(spot.armies), list(spot.cards)
    for raid, sweep in zip(raids, odds, strict=True):
        for territory in (raid.root, *raid.targets):
            owners[territory], armies[territory] = hunter, 1
        armies[raid.targets[-1]] = max(1, sweep.survivors + raid.stranded)
    cards[hunter], cards[prey] = cards[hunter] + cards[prey], 0
    won = spot._replace(
        owners=owners, armies=armies, cards=cards, players=[p for p in spot.players if p in owners]
    )
    # A hunt that fails leaves the prey with next to nothing, for the next player to pick up.
    weakest, _ = min(zip(raids, odds, strict=True), key=lambda pair: pair[1].chance)
    owners, armies = owners.copy(), armies.copy()
    owners[weakest.targets[-1]], armies[weakest.targets[-1]] = prey, 2
    players = [player for player in spot.players if player in owners]
    return Hunt(prey, march.chance, won, spot._replace(owners=owners, armies=armies, players=players))


def _ended(spot: Spot, reserve: float) -> Spot:
    """The mover puts what is left with their largest army, and draws a card."""
    mover, armies, cards, sets = spot.players[0], list(spot.armies), list(spot.cards), list(spot.sets)
    own = (territory for territory, owner in enumerate(spot.owners) if owner == mover)
    armies[max(own, key=armies.__getitem__)] += max(0, reserve)
    cards[mover] += 1
    sets[mover] = chance_of_a_set(cards[mover])
    return spot._replace(armies=armies, cards=cards, sets=sets, players=[*spot.players[1:], mover])
