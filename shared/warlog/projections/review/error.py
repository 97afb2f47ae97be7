"""The win chance that a turn's choices lost. Each plan is played out with many dice, not the real ones."""

from collections.abc import Iterator
from math import log, sqrt
from statistics import fmean, stdev

from attrs import frozen

from warlog.projections.review.engine import as_seen, best_plan
from warlog.projections.review.plans import BattleStep, FortifyStep, TurnPlan, plan_of
from warlog.projections.review.playouts import Playouts
from warlog.projections.review.turns import Turn
from warlog.rules.commands import Blitz
from warlog.rules.sight import sight_of
from warlog.rules.state import Phase, State

FIRST_PLAYOUTS, CLOSER_PLAYOUTS = 8, 64
WORTH_A_CLOSER_LOOK = 0.025
MOST_BATTLES = 12  # of one turn that are examined, the worst odds first
DOUBTFUL = 0.6  # a battle with a lower chance is a long shot
BATTLE_PREFERENCE = 1.3  # a factor on a single battle's error, which is easier to learn from


@frozen
class Choice:
    """A moment of the turn: what the player did from there, and something else that they could have done."""

    playouts: Playouts
    own: tuple[TurnPlan, ...]  # the best of them counts
    other: TurnPlan
    battle: BattleStep | None = None  # the one that `other` leaves out


@frozen
class Comparison:
    choice: Choice
    own: float
    other: float
    noise: float  # the standard error of the difference

    @property
    def error(self) -> float:
        return max(0.0, self.other - self.own)

    @property
    def is_clear(self) -> bool:
        return self.error > 2 * self.noise

    @property
    def in_log_odds(self) -> float:
        """The error in log odds, so that it also counts in a game that is nearly won or lost."""
        return _log_odds(self.own + self.error) - _log_odds(self.own)


def _log_odds(chance: float) -> float:
    return log((chance + 0.002) / (1.002 - chance))


def comparisons(turn: Turn) -> list[Comparison]:
    """A quick comparison for each choice of the turn."""
    return [_compare(choice, FIRST_PLAYOUTS) for choice in _choices(turn)] if turn.was_played_out else []


def worst_of(compared: list[Comparison]) -> Comparison:
    ranked = sorted(compared, key=_weight, reverse=True)
    # The worst of several looks worse than it is, so it is tried again with other dice.
    closer = [
        _compare(each.choice, CLOSER_PLAYOUTS) for each in ranked[:2] if each.error > WORTH_A_CLOSER_LOOK
    ]
    return max(closer, key=_weight) if closer else ranked[0]


def _weight(found: Comparison) -> float:
    return (found.error - found.noise) * (BATTLE_PREFERENCE if found.choice.battle else 1)


def _compare(choice: Choice, count: int) -> Comparison:
    own = max((choice.playouts.values(plan, count) for plan in choice.own), key=sum)
    other = choice.playouts.values(choice.other, count)
    noise = stdev(theirs - ours for theirs, ours in zip(other, own, strict=True)) / sqrt(count)
    return Comparison(choice, fmean(own), fmean(other), noise)


def _choices(turn: Turn) -> Iterator[Choice]:
    plan = plan_of(turn.moves)
    battles = {index: step for index, step in enumerate(plan) if isinstance(step, BattleStep)}
    setback = next(
        (index for index, battle in battles.items() if _went_badly(battle, plan[index + 1 :], turn)), None
    )
    # The rest of a turn that bad dice cut short is unknown, so the player is credited with the bot's plan.
    hoped: TurnPlan = ()
    if setback is not None:
        battle = battles[setback]
        hoped = best_plan(as_seen(battle.before), Blitz(battle.source, battle.target))

    def own_from(index: int) -> tuple[TurnPlan, ...]:
        is_before = setback is not None and index <= setback
        return (plan[index:], plan[index:setback] + hoped) if is_before else (plan[index:],)

    def against_engine(state: State, index: int) -> Choice:
        sight = sight_of(state, turn.seat)
        other = best_plan(seen := as_seen(state), within=sight.territories if sight else None)
        return Choice(Playouts(seen), own_from(index), other)

    yield against_engine(turn.start, 0)
    for index in sorted(battles, key=lambda index: battles[index].chance)[:MOST_BATTLES]:
        battle, playouts = battles[index], Playouts(as_seen(battles[index].before))
        yield Choice(playouts, own_from(index), (), battle)
        if battle.chance < DOUBTFUL and plan[index + 1 :]:
            yield Choice(playouts, own_from(index), plan[index + 1 :], battle)
    stops = [move.after for move in turn.moves if move.after.position.phase is Phase.ATTACK]
    if stops and stops[-1].turns == turn.start.turns and not turn.end.winners:
        yield against_engine(stops[-1], sum(not isinstance(step, FortifyStep) for step in plan))


def _went_badly(battle: BattleStep, later: TurnPlan, turn: Turn) -> bool:
    """Whether a battle with good odds failed, or cost much more than usual."""
    if battle.chance < DOUBTFUL:
        return False
    usual = Playouts(battle.before).typical((battle,)).armies
    after = next((step.before for step in later if isinstance(step, BattleStep)), turn.moves[-1].before)
    left = after.position.armies_on(battle.source) + after.position.armies_on(battle.target)
    return not battle.was_won or left < 0.75 * (usual[battle.source] + usual[battle.target])
