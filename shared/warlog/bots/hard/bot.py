"""Turns plans into moves, each with its reason."""

from heapq import nlargest
from math import prod

from attrs import evolve as replace, frozen

from warlog.bots import opening
from warlog.bots.api import Bot, View
from warlog.bots.hard import reasons
from warlog.bots.hard.evaluator import Evaluator
from warlog.bots.hard.goals import Goal, GoalFinder, Purpose
from warlog.bots.hard.planner import LONG_SHOT, SURE_CARD, AttackPlan, Planner, raid_odds
from warlog.bots.hard.routes import AttackStep, PlanningPosition, Route, raids_of
from warlog.bots.hard.weights import Weights
from warlog.bots.siege import is_siege_time, siege_move
from warlog.bots.tactics import fill_garrison, fortify_toward_front, move_in_keeping_garrisons
from warlog.evaluation.tables import tables_for
from warlog.rules import commands as c
from warlog.rules.settings import CardMode
from warlog.rules.state import Phase

HARD_WEIGHTS = Weights()
REPLAN_DROP = 0.1  # a plan whose chance has dropped by this much is made again
MOST_SURE_CARDS = 12  # attacks that are compared when it attacks only to earn a card
LEAST_FORTIFY_GAIN = 0.002  # the least gain, as a part of the position's value, for a second fortification
ENDLESS_ROUND = 70  # from here on it lays siege without the trench too


@frozen
class Hint:
    move: c.Move
    why: str
    route: tuple[int, ...] = ()  # the line of attacks that the move begins, from its source


class HardBot(Bot):
    """It keeps its plan between moves only to save work, and checks it against every view."""

    LATE_SIEGE_ROUND = 30  # from here on it lays siege whatever that costs, so that every game ends

    def __init__(self, weights: Weights = HARD_WEIGHTS) -> None:
        self._weights = weights
        self._plan: AttackPlan | None = None
        self._round = 0

    def choose(self, view: View) -> c.Move:
        return self.advise(view).move

    def advise(self, view: View) -> Hint:
        if view.round == 0:
            return _set_up(view)
        evaluator, choices = self.evaluator(view), view.choices
        if view.round != self._round:
            self._plan, self._round = None, view.round
        if choices.must_trade:
            self._plan = None
            return Hint(c.Trade(choices.sets[0]), "five cards or more force a trade")
        if (
            is_siege_time(view, ENDLESS_ROUND)
            and _lays_siege(view, evaluator, self.LATE_SIEGE_ROUND)
            and (move := siege_move(view))
        ):
            self._plan = None
            return Hint(move, reasons.for_siege(view))
        if choices.to_place:
            return self._reinforce(view, evaluator)
        if choices.move_in:
            return self._move_in(view, evaluator)
        if view.phase is Phase.ATTACK:
            position = PlanningPosition(evaluator.simulator, view.owners, view.armies, 0, ())
            self._plan = plan = self._still_good(position) or _planner(view, evaluator, position).best()
            if plan.steps:
                source, target = _next_step(plan, position)
                why = reasons.for_armies(view, plan, source)
                return Hint(c.Blitz(source, target), why, _route(plan, source, target))
            if for_a_card := _sure_card(view, evaluator, position):
                self._plan = for_a_card
                return Hint(c.Blitz(*for_a_card.steps[0]), "to earn a card", for_a_card.steps[0])
        self._plan = None
        return _fortify(view, evaluator)

    def evaluator(self, view: View) -> Evaluator:
        return Evaluator(view, self._weights)

    def _garrison(self, view: View, evaluator: Evaluator) -> c.Place | None:
        return fill_garrison(view, evaluator.objective)

    def _reinforce(self, view: View, evaluator: Evaluator) -> Hint:
        choices, plan = view.choices, self._plan
        if garrison := self._garrison(view, evaluator):
            if choices.sets:
                return Hint(c.Trade(choices.sets[0]), "your mission needs the armies")
            return Hint(garrison, "your mission needs a garrison there")
        own = set(choices.placements)
        if plan is None or sum(plan.extra.values()) != choices.to_place or not own.issuperset(plan.extra):
            position = PlanningPosition(evaluator.simulator, view.owners, view.armies, choices.to_place, own)
            plan = _planner(view, evaluator, position).best()
            if choices.sets:
                richer = replace(position, reserve=position.reserve + view.set_value(choices.sets[0]))
                traded = Planner(richer, evaluator, len(view.hand) - 3, view.conquered).best()
                if traded.value > plan.value:
                    self._plan = traded
                    return Hint(c.Trade(choices.sets[0]), reasons.for_trade(view, traded))
        (territory, armies), *rest = plan.extra.items()
        self._plan = replace(plan, extra=dict(rest))
        why = reasons.for_armies(view, plan, territory)
        return Hint(c.Place(territory, armies), why, _route(plan, territory))

    def _move_in(self, view: View, evaluator: Evaluator) -> Hint:
        conquest, allowed = view.conquest, view.choices.move_in
        assert conquest is not None
        source, target = conquest.source, conquest.target
        if len(allowed) == 1:
            return Hint(c.MoveIn(allowed[0]), "that many must move in")
        armies = list(view.armies)
        armies[source], armies[target] = 1, allowed[0]
        position = PlanningPosition(
            evaluator.simulator, view.owners, armies, len(allowed) - 1, (target, source)
        )
        planner, plan = _planner(view, evaluator, position), self._remainder(position)
        if plan and plan.steps:
            followed = planner.following(plan.goals, plan.steps)
            plan = followed if followed and followed.chance > plan.chance - REPLAN_DROP else None
        if plan is None or not plan.steps:
            plan = planner.best()
        self._plan = replace(plan, extra={})
        move = move_in_keeping_garrisons(view, evaluator.objective, allowed[0] + plan.extra.get(target, 0))
        return Hint(move, reasons.for_armies(view, plan, target if 2 * move.armies > allowed[-1] else source))

    def _remainder(self, position: PlanningPosition) -> AttackPlan | None:
        """The kept plan without the steps already taken, unless the board no longer fits it."""
        if self._plan is None:
            return None
        steps = [step for step in self._plan.steps if position.owners[step[1]] != position.seat]
        if any(position.owners[raid.root] != position.seat for raid in raids_of(steps)):
            return None
        return replace(self._plan, steps=steps) if steps or not self._plan.steps else None

    def _still_good(self, position: PlanningPosition) -> AttackPlan | None:
        if (plan := self._remainder(position)) is None:
            return None
        chances = [
            raid_odds(position, raid, position.armies[raid.root]).chance for raid in raids_of(plan.steps)
        ]
        holds_up = prod(chances) >= max(LONG_SHOT, plan.chance - REPLAN_DROP)
        return replace(plan, chances=chances) if holds_up else None


def _lays_siege(view: View, evaluator: Evaluator, late_round: int) -> bool:
    """A siege is costly, so it waits until no third side gains by that. A win within reach comes first."""
    sides, choices = evaluator.sides, view.choices
    armies = evaluator.simulator.state.position.army_total
    is_safe = len(sides.rival_side_ids) == 1 or armies(*sides.own).seen > armies(*sides.rivals).seen
    if not is_safe and view.round < late_round:
        return False
    own = set(choices.placements)
    position = PlanningPosition(evaluator.simulator, view.owners, view.armies, choices.to_place, own)
    wins = (goal for goal in GoalFinder(position, evaluator).decisive() if goal.purpose < Purpose.ELIMINATE)
    return not any(goal.added_to(Route(position)) for goal in wins)


def _set_up(view: View) -> Hint:
    tables = tables_for(view.board, view.settings.combat)
    if view.choices.claims:
        claim = opening.claim(view, tables)
        return Hint(claim, reasons.for_claim(view, claim.territory))
    if view.choices.capitals:
        return Hint(opening.choose_capital(view, tables), "it is the easiest of your territories to guard")
    continent = opening.next_continent(view, tables)
    base = opening.attack_base(view, tables, opening.wanted_land(view, tables, continent))
    return Hint(c.Place(base, view.choices.to_place), reasons.for_deployment(view, continent))


def _next_step(plan: AttackPlan, position: PlanningPosition) -> AttackStep:
    """To win or eliminate, start with the raids that a larger army could repeat, then the least sure."""
    if all(goal.purpose > Purpose.ELIMINATE for goal in plan.goals):
        return plan.steps[0]
    raids = raids_of(plan.steps)

    def urgency(index: int) -> tuple[bool, float]:
        raid = raids[index]
        near = [other.root for other in raids if other.root in position.tables.approaches[raid.targets[0]]]
        return any(position.armies[root] > position.armies[raid.root] for root in near), -plan.chances[index]

    first = raids[max(range(len(raids)), key=urgency)]
    return first.root, first.targets[0]


def _sure_card(view: View, evaluator: Evaluator, position: PlanningPosition) -> AttackPlan | None:
    if view.conquered or view.settings.cards is CardMode.NONE:
        return None
    sure = [
        (s, t)
        for s, targets in view.choices.attacks.items()
        for t in targets
        if view.win_chance(s, t) >= SURE_CARD
    ]
    planner = _planner(view, evaluator, position)
    plans = (
        planner.appraise((Goal(Purpose.STRIKE, step[1], path=step),), [step], {})
        for step in sure[:MOST_SURE_CARDS]
    )
    return max(filter(None, plans), key=lambda plan: plan.value, default=None)


def _route(plan: AttackPlan, *start: int) -> tuple[int, ...]:
    route = list(start)
    for source, target in plan.steps:
        if source == route[-1]:
            route.append(target)
    return tuple(route)


def _planner(view: View, evaluator: Evaluator, position: PlanningPosition) -> Planner:
    return Planner(position, evaluator, len(view.hand), view.conquered)


def _fortify(view: View, evaluator: Evaluator) -> Hint:
    """After the first, each move must gain value, so unlimited fortifying comes to an end."""
    owners, armies, cards = view.owners, view.armies, len(view.hand) + view.conquered
    side_ids, garrison = evaluator.sides.side_ids(owners), evaluator.objective.garrison
    guarded = {*evaluator.tables.continent_borders(side_ids, view.seat), evaluator.capital}
    spare = {t: armies[t] - garrison for t in view.territories() if armies[t] > garrison}
    best: c.Fortify | None = None
    to_beat = evaluator.value(owners, armies, cards, may_fortify=False)
    to_beat *= 1 + (LEAST_FORTIFY_GAIN if view.phase is Phase.FORTIFY else 1e-9)
    for source in nlargest(4, spare, key=lambda t: spare[t] * (1 if view.enemies(t) else 3)):
        fronts = [t for t in view.choices.destinations(source) if view.enemies(t) or t in guarded]
        weak = nlargest(3, (t for t in fronts if t in guarded), key=lambda t: -armies[t])
        others = nlargest(3, fronts, key=lambda t: (armies[t], len(view.enemies(t))))
        for target in dict.fromkeys(weak + others):
            half = spare[source] // 2 if target in guarded or source in guarded else 0
            for moved in {spare[source], half} - {0}:
                after = list(armies)
                after[source] -= moved
                after[target] += moved
                if (value := evaluator.value(owners, after, cards, may_fortify=False)) > to_beat:
                    best, to_beat = c.Fortify(source, target, moved), value
    if best:
        return Hint(best, reasons.for_defence(view, best.target))
    if view.phase is Phase.ATTACK and garrison == 1:
        step = fortify_toward_front(view)
        if isinstance(step, c.Fortify) and step.source not in guarded:
            return Hint(step, "those armies are idle behind the front")
    attacking = view.phase is Phase.ATTACK
    return Hint(c.EndTurn(), "no attack is worth its cost" if attacking else "your armies are well placed")
