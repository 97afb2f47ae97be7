"""Finds the lesson in a turn that seems to have lost something: the one change that recovers most of it."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from warlog.projections.review import changes
from warlog.projections.review.advice import advice_for, route_of
from warlog.projections.review.chance import side_chance
from warlog.projections.review.changes import Change
from warlog.projections.review.choice_points import (
    CLOSER_PLAYOUTS,
    FIRST_PLAYOUTS,
    ChoicePoint,
    Comparison,
)
from warlog.projections.review.findings import Lesson, Reason, Verdict
from warlog.projections.review.inquiry import Cause
from warlog.projections.review.luck import luck_of
from warlog.projections.review.plans import battles_of
from warlog.projections.review.reasons import cause_of
from warlog.projections.review.turns import Turn

MODEL_NOISE = 0.04
MOST_PLAYED_OUT, MOST_LOOKED_AT = 5, 3  # of the changes to a turn: with few dice, and then with many
NEARLY_HALF = 0.45  # with few dice, a change that recovers this much may yet recover most
VAGUE = (Reason.MISSED_ATTACK, Reason.NEEDLESS_ATTACK, Reason.MISPLACED_ARMIES)
VAGUE_DISCOUNT, BATTLE_DISCOUNT = 0.75, 0.97
_VERDICTS = ((0.15, Verdict.BLUNDER), (0.10, Verdict.MISTAKE), (0.05, Verdict.INACCURACY))


class Trial(NamedTuple):
    change: Change
    compared: Comparison

    @property
    def gain(self) -> float:
        return self.compared.gain


def tried(found: Iterable[Change], count: int) -> list[Trial]:
    trials: list[Trial] = []
    for moment, group in groupby(found, lambda change: change.moment):
        alike = list(group)
        trials += map(Trial, alike, moment.compare([change.plan for change in alike], count))
    return trials


def closer_look(moments: list[ChoicePoint], trials: list[Trial]) -> tuple[float, Lesson | None]:
    """The best of many plans looks better than it is, so the few best are tried again with other dice.

    It searches for more changes only if those at hand leave the loss without a sharp reason.
    """
    first = max(trials, key=lambda trial: trial.gain)
    [best] = closer = tried([first.change], CLOSER_PLAYOUTS)
    if not _verdict(best):
        return max(0.0, best.gain), None
    explained = _explained(closer, best.gain)
    if not explained or _is_vague(*explained[0]) or _merit(explained[0]) < VAGUE_DISCOUNT * best.gain:
        trials = trials + tried(_promising(moments, best.gain / 2), FIRST_PLAYOUTS)
        single = {trial.change: trial.gain for trial in trials if type(trial.change) is not Change}
        likely = {
            each: gain
            for each, gain in single.items()
            if gain > NEARLY_HALF * best.gain and each != first.change
        }
        closer = tried(_varied(likely)[:MOST_LOOKED_AT], CLOSER_PLAYOUTS)
        best = max([best, *closer], key=lambda trial: trial.gain)
        explained = [each for each in explained if each[0].gain > best.gain / 2] + _explained(
            closer, best.gain
        )
    shown, fault = max(explained, key=_merit, default=(best, None))
    change, error = shown.change, max(0.0, min(shown.gain, at_stake(shown.change.moment), _shortfall(shown)))
    if (verdict := _verdict(shown, error)) is None or (fault is None and _repeats_the_turn(change)):
        return error, None
    reason, words = fault or (None, "")
    return error, Lesson(
        verdict, change.moment.state.seq, reason, words, advice_for(change, reason, words), route_of(change)
    )


def _repeats_the_turn(change: Change) -> bool:
    """Then only the moves after its battles differ, and the player fitted those to the dice that fell."""
    own, other = (
        (changes.placed(plan), [(battle.source, battle.target) for battle in battles_of(plan)])
        for plan in (change.moment.own, change.plan)
    )
    return own == other and bool(own[1])


def _explained(trials: list[Trial], loss: float) -> list[tuple[Trial, Cause]]:
    """Those that recover most of the loss, and whose reason passes its test."""
    worthy = (trial for trial in trials if trial.gain > loss / 2 and _verdict(trial))
    return [(trial, fault) for trial in worthy if (fault := cause_of(trial.change, trial.gain))]


def at_stake(moment: ChoicePoint) -> float:
    """A choice cannot cost more than the graph gives, or than the turn's dice have brought by then."""
    states = {state.seq: state for state in (moment.turn.start, moment.state)}.values()
    if moment.state.settings.has_fog:  # the graph knows more than the player did
        return 1.0
    return max(side_chance(each, moment.turn.seat) for each in states)


def _shortfall(trial: Trial) -> float:
    """How far the turn's real result, less its luck, stayed below the better plan.

    It limits the blame, since a plan is replayed rigidly while a player would have adapted to other dice.
    """
    moment = trial.change.moment
    if moment.state.settings.has_fog:
        return 1.0
    turn = Turn(moment.state, tuple(moment.moves), moment.turn.end)
    if (result := side_chance(turn.end, turn.seat)) <= trial.compared.own:
        return 1.0
    return trial.compared.other - (result - luck_of(turn).by_seat[turn.seat]) + MODEL_NOISE


def _promising(moments: list[ChoicePoint], least_gain: float) -> list[Change]:
    """The single changes that gain most if every battle goes as usual."""
    gains: dict[Change, float] = {}
    for moment in moments:
        found = [*changes.other_trades(moment), *changes.rearrangements(moment), *changes.other_goals(moment)]
        is_punished = moment.playouts.is_punished(moment.own)
        worth = moment.playouts.roughly([change.plan for change in found], with_attempts=is_punished)
        own = float(moment.own_values(FIRST_PLAYOUTS).mean())
        gains |= {
            each: value - own for each, value in zip(found, worth, strict=True) if value - own > least_gain
        }
    return _varied(gains)[:MOST_PLAYED_OUT]


def _varied(gains: dict[Change, float]) -> list[Change]:
    """The best of each kind first, so that one kind cannot crowd out the others."""
    ranked = sorted(gains, key=lambda change: -gains[change])
    best = {changes.kind_of(change): change for change in reversed(ranked)}.values()
    return sorted(ranked, key=lambda change: change not in best)


def _is_vague(trial: Trial, cause: Cause) -> bool:
    """A wasted stack is better shown by stopping than by a plan for something else."""
    is_roundabout = cause.reason is Reason.WASTED_STACK and isinstance(trial.change, changes.OtherGoal)
    return cause.reason in VAGUE or is_roundabout


def _merit(explained: tuple[Trial, Cause]) -> float:
    """A sharp reason and a short plan teach more, so they may recover a little less."""
    trial, fault = explained
    battles = len(battles_of(trial.change.plan)) if isinstance(trial.change, changes.OtherGoal) else 0
    return (
        trial.gain * (VAGUE_DISCOUNT if _is_vague(trial, fault) else 1) * BATTLE_DISCOUNT ** min(battles, 12)
    )


def _verdict(trial: Trial, at_most: float = 1.0) -> Verdict | None:
    error = min(trial.gain, at_most) if trial.gain > 2 * trial.compared.noise else 0
    return next((verdict for least, verdict in _VERDICTS if error >= least), None)
