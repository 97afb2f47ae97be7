"""Plays a plan in the simulator with many dice, and finds what each end of the turn is worth."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from random import Random
from statistics import fmean

import numpy as np

from warlog.evaluation.simulator import FastPosition, SimulatedTurn, Simulator
from warlog.odds.rolls import Floats
from warlog.projections.review.battles import BattleResult, BattleResults, blitz_results
from warlog.projections.review.chance import ChanceEvaluator
from warlog.projections.review.plans import (
    BattleStep,
    FortifyStep,
    PlaceStep,
    TradeStep,
    TurnPlan,
    battles_of,
)
from warlog.rules.cards import HAND_LIMIT
from warlog.rules.choices import fortify_targets
from warlog.rules.combat import MAX_ATTACK_DICE
from warlog.rules.state import State

PickResult = Callable[[BattleResults, int], BattleResult]  # from a battle's results and its target
WhatIf = Callable[[SimulatedTurn], object]  # alters the end of a turn, even against the rules

ALIKE = 12  # up to this many playouts that end with the same owners are evaluated as their average


class Playouts:
    """Tries plans from one moment of a turn, at which the whole board is known or guessed."""

    def __init__(self, state: State) -> None:
        self.state, self.simulator = state, Simulator(state)
        self.seat, self.chance = self.simulator.seat, ChanceEvaluator(self.simulator)
        self.start = SimulatedTurn(self.simulator)

    def typical(self, plan: TurnPlan) -> SimulatedTurn:
        """The turn if each battle is won at its median cost."""
        return self._play(plan, lambda results, _: results.typical_win())

    def roughly(self, plans: Sequence[TurnPlan], *, with_attempts: bool = False) -> list[float]:
        """What each plan is worth if its battles go as usual. The next player's attempts take longer."""
        judge = self.chance.at_turn_start if with_attempts else self.chance.by_model
        return [float(chances[self.seat]) for chances in judge([self.typical(plan).end() for plan in plans])]

    def best_of(self, plans: Sequence[TurnPlan]) -> int:
        """The index of the plan that is worth most, roughly."""
        worth = self.roughly(plans, with_attempts=self.is_punished(plans[0]))
        return worth.index(max(worth))

    def is_punished(self, plan: TurnPlan) -> bool:
        """Whether the next player would then do well to go for a win or an elimination."""
        return self.roughly([plan], with_attempts=True) < self.roughly([plan])

    def values(self, plans: Sequence[TurnPlan], count: int, what_if: WhatIf | None = None) -> Floats:
        """`[plan, playout]`. Every plan meets the same dice at the same target, so most noise cancels out."""
        ends = []
        for plan in plans:
            turns = self._with_many_dice(plan, count)
            if what_if:
                for turn in turns:
                    what_if(turn)
            ends += _averaged([turn.end() for turn in turns]) * (count // len(turns))
        return np.array(self.chance.at_turn_start(ends))[:, self.seat].reshape(len(plans), count)

    def share(self, plan: TurnPlan, count: int, holds: Callable[[SimulatedTurn], bool]) -> float:
        """How often something holds at the end of the plan."""
        return fmean(map(holds, self._with_many_dice(plan, count)))

    def _with_many_dice(self, plan: TurnPlan, count: int) -> list[SimulatedTurn]:
        """One playout is enough for a plan with no battle."""

        def pick(number: int, results: BattleResults, target: int) -> BattleResult:
            return results.at(_quantiles(target, count)[number])

        return [self._play(plan, partial(pick, number)) for number in range(count if battles_of(plan) else 1)]

    def _play(self, plan: TurnPlan, pick: PickResult) -> SimulatedTurn:
        """Steps that the dice have made impossible, or too risky, are left out."""
        turn = self.start.copy()
        owners, seat, side = turn.owners, turn.seat, self.simulator.sides.own
        for step in plan:
            match step:
                case BattleStep(source, target) if owners[source] == seat and owners[target] not in side:
                    if self.simulator.may_attack_from(source):
                        self._attack(turn, step, pick)
                case TradeStep(armies) if turn.cards >= (HAND_LIMIT if turn.has_attacked else 3):
                    turn.trade(armies)
                case PlaceStep(territory, armies, is_bonus) if owners[territory] in side:
                    placed = armies if is_bonus else min(armies, turn.reserve)
                    turn.place(territory, placed, from_reserve=not is_bonus)
                case FortifyStep(source, target, stay) if owners[source] == seat:
                    if target in fortify_targets(self.state, owners, side, source):
                        turn.move(source, target, max(0, turn.armies[source] - stay))
        return turn

    def _attack(self, turn: SimulatedTurn, step: BattleStep, pick: PickResult) -> None:
        attackers, defenders = round(turn.armies[step.source]) - 1, round(turn.armies[step.target])
        if attackers < step.floor:
            return
        combat = self.state.settings.combat
        if blitz_results(attackers, defenders, 1, combat, step.one_die).win >= step.least_chance:
            result = pick(blitz_results(attackers, defenders, step.floor, combat, step.one_die), step.target)
            fight_and_move_in(turn, step.source, step.target, result, step.stay, step.go)


def fight_and_move_in(
    turn: SimulatedTurn, source: int, target: int, result: BattleResult, stay: int | None, go: int = 0
) -> None:
    """After a win, `stay` armies stay behind. If that is None, `go` armies move in."""
    turn.fight(source, target, result.attackers, result.defenders)
    if not result.defenders:
        wanted = go if stay is None else result.attackers + 1 - stay
        least = min(go or MAX_ATTACK_DICE, MAX_ATTACK_DICE)
        turn.move(source, target, min(result.attackers, max(least, wanted)))


def _averaged(ends: list[FastPosition]) -> list[FastPosition]:
    """Positions that differ only by a few armies become one, since evaluating is the slow part."""
    groups: dict[FastPosition, list[int]] = {}
    for index, end in enumerate(ends):
        groups.setdefault(end._replace(armies=()), []).append(index)
    averaged = ends.copy()
    for shared, members in groups.items():
        members.sort(key=lambda index: sum(ends[index].armies))
        for first in range(0, len(members), ALIKE):
            alike = members[first : first + ALIKE]
            armies = np.array([ends[index].armies for index in alike]).mean(0).tolist()
            for index in alike:
                averaged[index] = shared._replace(armies=tuple(armies))
    return averaged


@cache
def _quantiles(target: int, count: int) -> list[float]:
    """Evenly spread from 0 to 1, and shuffled differently for each target."""
    rng = Random(f"{target} {count}")
    return rng.sample([(number + rng.random()) / count for number in range(count)], count)
