"""The moments of a turn at which the player had a choice, and how another plan compares with theirs."""

from collections.abc import Sequence
from functools import cached_property
from math import log, sqrt

import numpy as np
from attrs import evolve as replace, frozen

from warlog.bots.hard.goals import Goal, Purpose
from warlog.bots.hard.routes import raids_of
from warlog.odds.rolls import Floats
from warlog.projections.review.adviser import Adviser
from warlog.projections.review.plans import BattleStep, FortifyStep, TurnPlan, battles_of, plan_of
from warlog.projections.review.playouts import WhatIf
from warlog.projections.review.turns import Turn
from warlog.rules.state import Phase, State

FIRST_PLAYOUTS, CLOSER_PLAYOUTS = 8, 36
DOUBTFUL = 0.6  # a battle with a lower chance is a long shot
RISKY = 0.85
MOST_BATTLES = 3  # of one turn that are examined


@frozen
class Comparison:
    own: float
    other: float
    noise: float  # the standard error of the difference

    @property
    def gain(self) -> float:
        return self.other - self.own

    @property
    def in_log_odds(self) -> float:
        return max(0.0, _log_odds(self.other) - _log_odds(self.own))


def _log_odds(chance: float) -> float:
    return log((chance + 0.002) / (1.002 - chance))


class ChoicePoint:
    """`state` is the whole truth. Plans are judged on `playouts.state`, which is what the player saw."""

    def __init__(self, turn: Turn, state: State, earlier: "ChoicePoint | None" = None) -> None:
        self.turn, self.state, self._earlier = turn, state, earlier
        self.moves = [move for move in turn.moves if move.before.seq >= state.seq]
        self.own = plan_of(self.moves)  # the rest of the turn as it was played
        self.adviser = Adviser(state)
        self.playouts = self.adviser.playouts
        self._values: dict[int, Floats] = {}

    @cached_property
    def credited(self) -> list[TurnPlan]:
        """The rest of a turn that bad dice cut short is unknown, so the bot's plan may stand in for it."""
        if self._earlier and self._earlier._setback == self._setback:
            done = len(self._earlier.own) - len(self.own)
            return [plan[done:] for plan in self._earlier.credited]
        if (battle := self._setback) is None:
            return [self.own]
        index = self.own.index(battle)
        begun = *self.own[:index], replace(battle, floor=1, stay=1, go=0)
        goals, plan = self.adviser.best_plan(begun)
        if not any(self._may_have_aimed_at(goal, battle) for goal in goals):
            # Only that army's way on is unknown. The player's other moves stand.
            onward = battles_of(plan[len(begun) :])
            raids = raids_of((each.source, each.target) for each in onward)
            reached = next((raid.targets for raid in raids if raid.root == battle.target), [])
            plan = (*begun, *(each for each in onward if each.target in reached), *self.own[index + 1 :])
        return [self.own, plan]

    def _may_have_aimed_at(self, goal: Goal, battle: BattleStep) -> bool:
        """Whether the battle is part of a goal that other armies would have had to finish."""
        if goal.purpose is Purpose.ELIMINATE:
            return goal.subject == self.playouts.start.owners[battle.target]
        if goal.purpose is Purpose.TAKE:
            return goal.subject == self.playouts.simulator.tables.continent[battle.target]
        return goal.purpose <= Purpose.WIN_ON_LAND

    @cached_property
    def _setback(self) -> BattleStep | None:
        """The first battle with good odds that failed, or that cost much more than usual."""
        battles = battles_of(self.own)
        positions = {move.before.seq: move.before.position for move in self.moves}
        ends = [*(battle.seq for battle in battles[1:]), self.moves[-1].before.seq]
        for battle, end in zip(battles, ends, strict=False):
            before, after = positions[battle.seq].armies_on, positions[end].armies_on
            odds = self.playouts.simulator.tables.path_odds(
                before(battle.source) - 1, (before(battle.target),)
            )
            was_costly = after(battle.source) + after(battle.target) < 0.75 * odds.survivors
            if battle.chance >= DOUBTFUL and (was_costly or not battle.was_won):
                return battle
        return None

    def own_values(self, count: int) -> Floats:
        if count not in self._values:
            self._values[count] = max(self.playouts.values(self.credited, count), key=np.sum)
        return self._values[count]

    def compare(
        self, plans: Sequence[TurnPlan], count: int, what_if: WhatIf | None = None
    ) -> list[Comparison]:
        own = self.own_values(count)
        return [
            Comparison(float(own.mean()), float(other.mean()), float((other - own).std()) / sqrt(count))
            for other in (self.playouts.values(plans, count, what_if) if plans else ())
        ]


def before_battles(start: ChoicePoint) -> list[ChoicePoint]:
    """Before the battle at which stopping looks best, and before those with the worst odds."""
    own, battles = start.own, battles_of(start.own)
    if not battles:
        return []
    chosen = sorted((step for step in battles if step.chance < RISKY), key=lambda step: step.chance)
    stops = [own[:index] for index, step in enumerate(own) if isinstance(step, BattleStep)]
    if best := start.playouts.best_of([own, *stops]):
        chosen.insert(0, battles[best - 1])
    states = {move.before.seq: move.before for move in start.moves}
    seqs = list(dict.fromkeys(step.seq for step in chosen))[:MOST_BATTLES]
    return [ChoicePoint(start.turn, states[seq], start) for seq in seqs]


def after_attacks(turn: Turn) -> ChoicePoint | None:
    """When the player chose to attack no more. It is None if their last attack ended the game."""
    for move in reversed(turn.moves):
        if move.before.position.phase is Phase.ATTACK:
            rest = plan_of(each for each in turn.moves if each.before.seq >= move.before.seq)
            return (
                ChoicePoint(turn, move.before)
                if all(isinstance(step, FortifyStep) for step in rest)
                else None
            )
    return None
