"""Plans for the rest of a turn, found by `expert`'s planner from what the player could see."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from math import ceil, sqrt
from random import Random

from attrs import evolve as replace

from warlog.bots.api import View, state_in
from warlog.bots.expert.bot import ExpertBot
from warlog.bots.hard.goals import Goal, GoalFinder
from warlog.bots.hard.planner import Planner, raid_odds, split_reserve
from warlog.bots.hard.routes import AttackStep, PlanningPosition, Route, in_attack_order, raids_of
from warlog.evaluation.simulator import SimulatedTurn
from warlog.projections.review.plans import BattleStep, FortifyStep, PlaceStep, TradeStep, TurnPlan
from warlog.projections.review.playouts import Playouts
from warlog.projections.review.reach import Attempt, planning_position
from warlog.projections.review.threats import places_to_guard
from warlog.rules.cards import HAND_LIMIT
from warlog.rules.choices import fortify_targets
from warlog.rules.combat import MAX_ATTACK_DICE
from warlog.rules.moves import battle_between
from warlog.rules.sight import sight_of
from warlog.rules.state import Phase, State

BORDER_GUARD = 5  # the most that an attack leaves behind on a continent's border


class _QuickPlanner(Planner):
    """It can afford to be rough, since its plan is played out afterwards."""

    SURE, THINNING = 0.95, 2


class Adviser:
    """For one moment of a turn. Under fog it attacks only land in sight, and guesses the rest."""

    def __init__(self, state: State) -> None:
        seat = state.position.turn
        view, sight = View(state, seat, Random(0)), sight_of(state, seat)
        self.playouts, self._evaluator = Playouts(state_in(view)), ExpertBot().evaluator(view)
        self.in_sight = sight.territories if sight else range(len(state.board.territories))

    def openings(self) -> list[TurnPlan]:
        """The ways to deal with the cards before placing: keeping them, trading, or both."""
        simulator, start = self.playouts.simulator, self.playouts.start
        has_set, armies = simulator.best_set()
        if not has_set or simulator.state.position.phase is not Phase.REINFORCE:
            return [()]
        if start.cards >= HAND_LIMIT:
            return [(TradeStep(armies),)]
        return [()] if start.has_attacked else [(), (TradeStep(armies),)]

    def best_plan(self, begun: TurnPlan) -> tuple[tuple[Goal, ...], TurnPlan]:
        """Its goals and its steps. It goes on from the typical result of the steps that are `begun`."""
        trades, turn = _forced_trades(self.playouts.typical(begun))
        position = planning_position(turn)
        found = _QuickPlanner(position, self._evaluator, turn.cards, turn.has_conquered).best()
        plan = begun + trades + self._steps(position, found.extra, found.steps)
        turn = self.playouts.typical(plan)
        if plan != begun and not turn.has_won() and _forced_trades(turn)[0]:
            return found.goals, self.best_plan(plan)[1]
        endings = [(), *((step,) for step in fortifications(turn, sources=1, targets=2))]
        best = self.playouts.best_of([plan + ending for ending in endings]) if endings[1:] else 0
        return found.goals, plan + endings[best]

    def plan_of_chain(self, chain: Sequence[Attempt]) -> TurnPlan:
        attempt, *onward = chain
        garrison = attempt.start.simulator.objective.garrison if attempt.victim is None else 1
        plan = self._steps(planning_position(attempt.start), attempt.extra, attempt.steps, garrison)
        return plan + _forced_trades(attempt.success)[0] + self.plan_of_chain(onward) if onward else plan

    def single_goals(self, opening: TurnPlan, kept: Sequence[AttackStep]) -> Iterator[tuple[Goal, TurnPlan]]:
        """A plan for each goal alone, and one for it after the attacks that are `kept`."""
        position = planning_position(self.playouts.typical(opening))
        longer: Route | None = Route(position)
        for step in kept:
            longer = longer and (longer.along(step) or longer)
        starts = [Route(position), longer] if longer and longer.steps else [Route(position)]
        for goal in GoalFinder(position, self._evaluator, _QuickPlanner.THINNING).all():
            for route in filter(None, map(goal.added_to, starts)):
                steps = in_attack_order(route.steps)
                extra = split_reserve(position, raids_of(steps), position.reserve)
                yield goal, opening + self._steps(position, extra, steps)

    def _steps(
        self,
        position: PlanningPosition,
        extra: Mapping[int, int],
        attacks: Sequence[AttackStep],
        garrison: int | None = None,
    ) -> TurnPlan:
        """`garrison` armies stay on each territory. If it is None, borders get what the attack can spare."""
        state, tables = self.playouts.state, position.tables
        owners, spare = list(position.side_ids), {}
        for raid in raids_of(attacks):
            odds = raid_odds(position, raid, position.armies[raid.root] + extra.get(raid.root, 0))
            for territory in raid.targets:
                owners[territory], spare[territory] = position.seat, odds.survivors
        guarded = {*tables.continent_borders(owners, position.seat), state.position.capitals[position.seat]}
        battles, least = [], garrison or self.playouts.simulator.objective.garrison
        for index, (source, target) in enumerate(attacks):
            if target not in self.in_sight:
                break
            one_die = battle_between(state, position.seat, position.owners[target]).one_die_defence
            step, later = BattleStep(source, target, one_die, 1.0, stay=least), attacks[index + 1 :]
            branches = {raid.root: raid.targets for raid in raids_of(later)}
            beyond, beside = (position.cost(*branches.get(each, ())) for each in (target, source))
            if beside or not (beyond or tables.is_exposed(owners, target)):
                margin = min(beyond + 4, spare[target] * sqrt(beyond) / (sqrt(beyond) + sqrt(beside) or 1))
                needed = ceil(beyond + margin) + (least - 1) * len(branches.get(target, ())) + least
                step = replace(step, stay=None, go=max(MAX_ATTACK_DICE, needed))
            elif garrison is None and source in guarded:
                share = min(BORDER_GUARD, spare[target] / 3) if beyond else spare[target] / 2
                step = replace(step, stay=least + int(share))
            battles.append(step)
        return *(PlaceStep(territory, armies) for territory, armies in extra.items() if armies), *battles


def fortifications(turn: SimulatedTurn, sources: int, targets: int) -> Iterator[FortifyStep]:
    """Moves from the armies that can best be spared to the places that most need them."""
    simulator, owners, armies = turn.simulator, turn.owners, turn.armies
    side_ids, garrison = simulator.sides.side_ids(owners), simulator.objective.garrison
    spare = {
        territory: (armies[territory] - garrison)
        * (1 if simulator.tables.is_exposed(side_ids, territory) else 3)
        for territory, owner in enumerate(owners)
        if owner == turn.seat and armies[territory] >= garrison + 2
    }
    if not spare or turn.has_won():
        return
    wanting = places_to_guard(turn, 2 * targets)
    for source in nlargest(sources, spare, key=spare.__getitem__):
        allowed = fortify_targets(simulator.state, owners, simulator.sides.own, source)
        for target in [each for each in wanting if each in allowed][:targets]:
            yield FortifyStep(source, target, garrison)
            if simulator.tables.is_exposed(side_ids, source) and armies[source] >= 6:
                yield FortifyStep(source, target, round(armies[source] / 2))


def _forced_trades(turn: SimulatedTurn) -> tuple[TurnPlan, SimulatedTurn]:
    after = turn.with_forced_trades()
    sets = range(turn.sets_traded, after.sets_traded)
    return tuple(TradeStep(turn.simulator.set_value(earlier)) for earlier in sets), after
