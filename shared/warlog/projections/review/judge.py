"""Judges the choices of one turn. Each plan is played out with many dice, and never with the real ones."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from warlog.projections.review import changes
from warlog.projections.review.accuracy import turn_score, turn_weight
from warlog.projections.review.advice import advice_for, route_of
from warlog.projections.review.changes import Change
from warlog.projections.review.findings import Judgement, Lesson, Reason, Verdict
from warlog.projections.review.moments import Comparison, Moment, after_attacks, before_battles
from warlog.projections.review.plans import battles_of
from warlog.projections.review.reasons import CLOSER_PLAYOUTS, Fault, fault_of
from warlog.projections.review.turns import Turn

FIRST_PLAYOUTS = 12
WORTH_A_CLOSER_LOOK = 0.035
MOST_PLAYED_OUT, MOST_LOOKED_AT = 6, 4  # of the changes to a turn: with few dice, and then with many
VAGUE = (Reason.MISSED_ATTACK, Reason.NEEDLESS_ATTACK, Reason.MISPLACED_ARMIES)
VAGUE_DISCOUNT = 0.75  # a vague reason gives way to a sharper one that recovers this share as much
_VERDICTS = ((0.15, Verdict.BLUNDER), (0.10, Verdict.MISTAKE), (0.05, Verdict.INACCURACY))


class Trial(NamedTuple):
    change: Change
    compared: Comparison

    @property
    def gain(self) -> float:
        return self.compared.gain


def judge(turn: Turn) -> Judgement:
    if not turn.was_played_out:
        return Judgement()
    start = Moment(turn, turn.start)
    moments = list(filter(None, [start, after_attacks(turn)]))
    bots = _tried((Change(each, each.adviser.best_plan()) for each in moments), FIRST_PLAYOUTS)
    plans = bots + _tried(
        (change for each in moments for change in changes.decisive_attacks(each)), FIRST_PLAYOUTS
    )
    attacks = [_tried(changes.fewer_attacks(each), FIRST_PLAYOUTS) for each in before_battles(start)]
    trials = plans + [trial for each in attacks for trial in each]
    error, lesson = max(0.0, *(trial.gain for trial in trials)), None
    if error > WORTH_A_CLOSER_LOOK:
        error, lesson = _closer_look(moments, trials)
    score = turn_score(
        sum(each[0].compared.in_log_odds for each in attacks),
        max(trial.compared.in_log_odds for trial in plans),
    )
    is_idle = not battles_of(start.own) and any(battles_of(trial.change.plan) for trial in plans)
    return Judgement(error, lesson, score, turn_weight(bots[0].compared.own), is_idle)


def _tried(found: Iterable[Change], count: int) -> list[Trial]:
    trials = []
    for moment, group in groupby(found, lambda change: change.moment):
        alike = list(group)
        trials += map(Trial, alike, moment.compare([change.plan for change in alike], count))
    return trials


def _closer_look(moments: list[Moment], trials: list[Trial]) -> tuple[float, Lesson | None]:
    """The best of many plans looks better than it is, so the few best are tried again with other dice."""
    trials = sorted(trials + _tried(_promising(moments), FIRST_PLAYOUTS), key=lambda trial: -trial.gain)
    single = [
        trial for trial in trials if type(trial.change) is not Change and trial.gain > 0.4 * trials[0].gain
    ]
    chosen = dict.fromkeys(trial.change for trial in [trials[0], *_varied(single)[:MOST_LOOKED_AT]])
    closer = _tried(chosen, CLOSER_PLAYOUTS)
    best = max(closer, key=lambda trial: trial.gain)
    explained = [
        (trial, fault)
        for trial in closer
        if trial.gain > best.gain / 2 and _verdict(trial) and (fault := fault_of(trial.change, trial.gain))
    ]
    shown, fault = max(explained, key=_merit, default=(best, None))
    if (verdict := _verdict(shown)) is None:
        return max(0.0, shown.gain), None
    change, (reason, words) = shown.change, fault or (None, "")
    lesson = Lesson(verdict, change.moment.state.seq, reason, words, advice_for(change), route_of(change))
    return shown.gain, lesson


def _promising(moments: list[Moment]) -> list[Change]:
    """The single changes that gain most if every battle goes as usual."""
    gains: dict[Change, float] = {}
    for moment in moments:
        found = [*changes.other_trades(moment), *changes.rearrangements(moment), *changes.other_goals(moment)]
        own = float(moment.own_values(FIRST_PLAYOUTS).mean())
        worth = moment.playouts.worth([moment.playouts.typical(change.plan) for change in found])
        gains |= {change: value - own for change, value in zip(found, worth, strict=True) if value > own}
    trials = [
        Trial(change, Comparison(0, gains[change], 0)) for change in sorted(gains, key=lambda c: -gains[c])
    ]
    return [trial.change for trial in _varied(trials)[:MOST_PLAYED_OUT]]


def _varied(ranked: list[Trial]) -> list[Trial]:
    """The best of each kind first, so that one kind cannot crowd out the others."""
    best = {changes.kind_of(trial.change): trial for trial in reversed(ranked)}.values()
    return sorted(ranked, key=lambda trial: trial not in best)


def _merit(explained: tuple[Trial, Fault]) -> float:
    trial, fault = explained
    return trial.gain * (VAGUE_DISCOUNT if fault.reason in VAGUE else 1)


def _verdict(trial: Trial) -> Verdict | None:
    is_clear = trial.gain > 2 * trial.compared.noise
    return next((verdict for least, verdict in _VERDICTS if trial.gain >= least and is_clear), None)
