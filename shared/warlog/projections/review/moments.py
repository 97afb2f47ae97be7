"""The moments of a turn at which the player had a choice, and how another plan compares with theirs."""

from collections.abc import Sequence
from functools import cached_property
from math import log, sqrt

import numpy as np
from attrs import frozen

from warlog.odds.rolls import Floats
from warlog.projections.review.adviser import Adviser
from warlog.projections.review.plans import BattleStep, FortifyStep, TurnPlan, battles_of, plan_of
from warlog.projections.review.playouts import Playouts, WhatIf
from warlog.projections.review.turns import Turn
from warlog.rules.state import Phase, State

DOUBTFUL = 0.6  # a battle with a lower chance is a long shot
RISKY = 0.9
MOST_BATTLES = 4  # of one turn that are examined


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


class Moment:
    """`state` is the whole truth. Plans are judged on `playouts.state`, which is what the player could see."""

    def __init__(self, turn: Turn, state: State) -> None:
        self.turn, self.state = turn, state
        self.moves = [move for move in turn.moves if move.before.seq >= state.seq]
        self.own = plan_of(self.moves)  # the rest of the turn as it was played
        self.adviser = Adviser(state)
        self.playouts = self.adviser.playouts
        self._values: dict[int, Floats] = {}

    @cached_property
    def credited(self) -> list[TurnPlan]:
        """The rest of a turn that bad dice cut short is unknown, so the bot's plan may stand in for it."""
        for index, step in enumerate(self.own):
            if isinstance(step, BattleStep) and step.chance >= DOUBTFUL and self._went_badly(index):
                hoped = BattleStep(step.source, step.target, step.one_die, step.chance)
                return [self.own, self.adviser.best_plan((*self.own[:index], hoped))]
        return [self.own]

    def _went_badly(self, index: int) -> bool:
        """Whether a battle failed, or cost much more than usual."""
        battle, later = self.own[index], battles_of(self.own[index + 1 :])
        assert isinstance(battle, BattleStep)
        if not battle.was_won:
            return True
        states = {move.before.seq: move.before for move in self.moves}
        before, after = (
            states[battle.seq].position,
            (states[later[0].seq] if later else self.moves[-1].before).position,
        )
        attackers, defenders = before.armies_on(battle.source) - 1, before.armies_on(battle.target)
        usual = self.playouts.simulator.tables.path_odds(attackers, (defenders,)).survivors + 1
        return after.armies_on(battle.source) + after.armies_on(battle.target) < 0.75 * usual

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


def before_battles(start: Moment) -> list[Moment]:
    """Before the battles with the worst odds, and the one at which stopping looks best."""
    own, playouts = start.own, start.playouts
    battles = {index: step for index, step in enumerate(own) if isinstance(step, BattleStep)}
    chosen = sorted((step for step in battles.values() if step.chance < RISKY), key=lambda step: step.chance)
    if battles:
        stopping = playouts.worth([playouts.typical(own[:index]) for index in battles])
        chosen.insert(0, max(zip(stopping, battles.values(), strict=True), key=lambda pair: pair[0])[1])
    states = {move.before.seq: move.before for move in start.moves}
    return [Moment(start.turn, states[seq]) for seq in dict.fromkeys(s.seq for s in chosen[:MOST_BATTLES])]


def after_attacks(turn: Turn) -> Moment | None:
    """When the player chose to attack no more. It is None if their last attack ended the game."""
    for move in reversed(turn.moves):
        if move.before.position.phase is Phase.ATTACK:
            rest = plan_of(each for each in turn.moves if each.before.seq >= move.before.seq)
            return Moment(turn, move.before) if all(isinstance(step, FortifyStep) for step in rest) else None
    return None
