"""The wins and eliminations that the player to move can reach, each along a real route."""

from collections.abc import Iterable, Iterator, Mapping
from heapq import nlargest
from math import prod
from typing import NamedTuple

from warlog.bots.hard.goals import MOST_TARGETS
from warlog.bots.hard.planner import defenders_after_failure, garrisoned_raid_odds, split_reserve
from warlog.bots.hard.routes import AttackStep, PlanningPosition, Raid, Route, in_attack_order, raids_of
from warlog.evaluation.simulator import SimulatedTurn

LEAST_ATTEMPT = 0.2  # its chance
GOOD_ENOUGH = 0.8  # with this chance, it looks for no better route
FEW_TARGETS = 4
MOST_SPENT = 0.85  # the part of all its armies at the front that an elimination may cost
LEAST_LOOT = 0.4  # the part of an elimination's cost that the victim's cards must be worth


class Attempt(NamedTuple):
    victim: int | None  # None for a win
    start: SimulatedTurn
    extra: Mapping[int, int]  # the reserve, by territory
    steps: list[AttackStep]
    chance: float
    success: SimulatedTurn  # as it typically ends, like the failure
    failure: SimulatedTurn
    onward: list["Attempt"]  # what the success brings within reach

    @property
    def chance_of_winning(self) -> float:
        then = 1 if self.victim is None else max((each.chance_of_winning for each in self.onward), default=0)
        return self.chance * then

    def chain_to_win(self) -> list["Attempt"]:
        """With the likeliest way on to a win, if there is one."""
        onward = max(self.onward, key=lambda each: each.chance_of_winning, default=None)
        return [self, *onward.chain_to_win()] if onward and onward.chance_of_winning else [self]


def planning_position(turn: SimulatedTurn) -> PlanningPosition:
    simulator, own = turn.simulator, {t for t, owner in enumerate(turn.owners) if owner == turn.seat}
    armies = [round(number) for number in turn.armies]
    return PlanningPosition(simulator, turn.owners, armies, turn.reserve, own)


def attempts(turn: SimulatedTurn, *, is_onward: bool = False) -> list[Attempt]:
    """Finding a route is slow, so it tries only the eliminations that the cards pay for, or that win."""
    turn, simulator = turn.with_forced_trades(), turn.simulator
    tables, side_ids = simulator.tables, simulator.sides.side_ids(turn.owners)
    costs, force = dict.fromkeys(simulator.sides.rivals, 0.0), float(turn.reserve)
    for territory, (owner, armies) in enumerate(zip(turn.owners, turn.armies, strict=True)):
        if owner in costs:
            costs[owner] += tables.conquest_cost(armies)
        elif owner == turn.seat and armies > 1 and tables.is_exposed(side_ids, territory):
            force += armies - 1
    card = simulator.set_value(turn.sets_traded) / 3
    victims = [rival for rival in sorted(costs, key=costs.__getitem__) if costs[rival]]
    loot = {rival: card * simulator.start.cards[rival] for rival in victims}
    if sum(costs.values()) > (1.1 if len(victims) == 1 else 0.9) * force + 1:
        victims = [
            rival
            for rival in victims
            if costs[rival] <= min(MOST_SPENT * force, 4 + loot[rival] / LEAST_LOOT)
        ]
    found = [_win(turn, force), _win_on_land(turn, force), *_wins_on_points(turn)]
    chosen = victims[: 1 if is_onward else 2]
    # In the last round no win can wait, so it looks harder.
    if victims and simulator.start.round == simulator.state.final_round:
        chosen.append(max(victims, key=lambda rival: loot[rival] - costs[rival]))
        found.append(_sweep(turn) if sum(costs.values()) < force else None)
    found += [_elimination(turn, victim) for victim in dict.fromkeys(chosen)]
    return [attempt for attempt in found if attempt]


def _elimination(turn: SimulatedTurn, victim: int) -> Attempt | None:
    """With those that its cards lead on to, however many: often only the last of a chain pays."""
    land = [territory for territory, owner in enumerate(turn.owners) if owner == victim]
    if len(land) > MOST_TARGETS:
        return None
    best = _likeliest(turn, _routes_through(planning_position(turn), land), victim)
    if best and best.victim is not None:
        return best._replace(onward=attempts(best.success, is_onward=True))
    return best


def _sweep(turn: SimulatedTurn) -> Attempt | None:
    """All rivals along one route. Taken one by one, they may lead the largest army into a dead end."""
    land = [territory for territory, owner in enumerate(turn.owners) if owner in turn.simulator.sides.rivals]
    if len(land) > MOST_TARGETS:
        return None
    return _likeliest(turn, _routes_through(planning_position(turn), land), None)


def _routes_through(position: PlanningPosition, targets: list[int]) -> Iterator[Route | None]:
    """The greedy route, then the largest army's alone, and for a few targets other orders and starts."""
    empty = Route(position)
    yield empty.covering(targets)
    largest = max(position.placements, key=position.armies.__getitem__)
    if position.cost(*targets) < position.armies[largest] + position.reserve:
        yield empty.covering(targets, largest)
    if len(targets) > FEW_TARGETS:
        return
    for first in targets if targets[1:] else ():
        begun = empty.covering([first])
        yield begun and begun.covering(targets)
    approaches = position.tables.approaches
    near = {t for target in targets for step in (target, *approaches[target]) for t in approaches[step]}
    if position.reserve > position.cost(*targets):
        for root in nlargest(
            2, sorted(near.intersection(position.placements) - {largest}), position.armies.__getitem__
        ):
            yield empty.covering(targets, root)


def _likeliest(
    turn: SimulatedTurn, routes: Iterable[Route | None], victim: int | None, garrison: int = 1
) -> Attempt | None:
    best = None
    for route in routes:
        best = _along(turn, route, victim, garrison, best.chance if best else LEAST_ATTEMPT) or best
        if best and best.chance > GOOD_ENOUGH:
            break
    return best


def _win(turn: SimulatedTurn, force: float) -> Attempt | None:
    """By the mission or the capitals. A mission's garrisons are paid for first."""
    simulator, objective = turn.simulator, turn.simulator.objective
    side_ids = simulator.sides.side_ids(turn.owners)
    if not objective.exists or objective.cost(side_ids, turn.armies, objective.garrison - 1) > force:
        return None
    start, garrisons = turn.copy(), {}
    for territory in objective.below_garrison(side_ids, turn.armies):
        garrisons[territory] = round(objective.garrison - turn.armies[territory])
        start.place(territory, garrisons[territory])
    targets = objective.targets(side_ids, turn.armies)
    if start.reserve < 0 or len(targets) > MOST_TARGETS:
        return None
    position, is_any_land = planning_position(start), objective.any_land or not targets
    routes = (
        [Route(position).with_cheapest(len(targets))] if is_any_land else _routes_through(position, targets)
    )
    if (attempt := _likeliest(start, routes, None, objective.garrison)) is None:
        return None
    extra = {t: garrisons.get(t, 0) + attempt.extra.get(t, 0) for t in (*attempt.extra, *garrisons)}
    return attempt._replace(start=turn, extra=extra)


def _win_on_land(turn: SimulatedTurn, force: float) -> Attempt | None:
    short = turn.simulator.land_needed - turn.simulator.sides.side_ids(turn.owners).count(turn.seat)
    if not 0 < short <= min(MOST_TARGETS, force / 1.5):
        return None
    return _along(turn, Route(planning_position(turn)).with_cheapest(short), None)


def _wins_on_points(turn: SimulatedTurn) -> Iterator[Attempt | None]:
    """In the game's last turn. The cheapest land may do, but the leader's counts twice."""
    simulator = turn.simulator
    if not simulator.is_last_turn(turn.owners):
        return
    for from_leader in (False, True):
        route: Route | None = Route(planning_position(turn))
        while route and len(route.steps) < MOST_TARGETS:
            after = _fought(turn, route.position, raids_of(route.steps), {}, None)
            leaders = simulator.leaders(after.end())
            if set(leaders) <= set(simulator.sides.own):
                yield _along(turn, route, None)
                break
            theirs = {t for t, owner in enumerate(after.owners) if owner in leaders and owner != turn.seat}
            path = route.best_path_to(theirs) if from_leader else None
            route = (route.along(path) if path else None) or route.with_cheapest(1)


def _along(
    turn: SimulatedTurn,
    route: Route | None,
    victim: int | None,
    garrison: int = 1,
    to_beat: float = LEAST_ATTEMPT,
) -> Attempt | None:
    if route is None:
        return None
    position, steps = route.position, in_attack_order(route.steps)
    raids = raids_of(steps)
    extra = +split_reserve(position, raids, position.reserve)
    chances = [garrisoned_raid_odds(position, raid, extra, garrison).chance for raid in raids]
    if prod(chances) <= to_beat:
        return None
    success = _fought(turn, position, raids, extra, None, garrison)
    weakest = raids[chances.index(min(chances))] if raids else None
    failure = _fought(turn, position, raids, extra, weakest, garrison)
    return Attempt(
        None if success.has_won() else victim, turn, extra, steps, prod(chances), success, failure, []
    )


def _fought(
    turn: SimulatedTurn,
    position: PlanningPosition,
    raids: list[Raid],
    extra: Mapping[int, int],
    failing: Raid | None,
    garrison: int = 1,
) -> SimulatedTurn:
    """The turn after these raids, with each one's survivors on its last conquest."""
    turn = turn.copy()
    for territory, armies in extra.items():
        turn.place(territory, armies)
    for raid in raids:
        odds = garrisoned_raid_odds(position, raid, extra, garrison)
        taken = raid.targets[: odds.stop] if raid is failing else raid.targets
        for territory in (raid.root, *taken):
            turn.owners[territory], turn.armies[territory] = turn.seat, garrison
        if raid is failing:
            held = raid.targets[odds.stop]
            turn.armies[held] = defenders_after_failure(turn.armies[held], odds.chance)
        else:
            turn.armies[taken[-1]] += max(0, odds.survivors - 1 + raid.stranded)
        turn.has_attacked, turn.has_conquered = True, turn.has_conquered or bool(taken)
    return turn
