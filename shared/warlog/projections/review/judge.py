"""Judges the choices of one turn. Each plan is played out with many dice, and never with the real ones."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from warlog.projections.review import changes
from warlog.projections.review.accuracy import turn_score, turn_weight
from warlog.projections.review.advice import advice_for, route_of
from warlog.projections.review.chance import side_chance
from warlog.projections.review.changes import Change
from warlog.projections.review.findings import Judgement, Lesson, Reason, Verdict
from warlog.projections.review.inquiry import Cause
from warlog.projections.review.luck import luck_of
from warlog.projections.review.moments import (
    CLOSER_PLAYOUTS,
    FIRST_PLAYOUTS,
    ChoicePoint,
    Comparison,
    after_attacks,
    before_battles,
)
from warlog.projections.review.plans import battles_of
from warlog.projections.review.reasons import cause_of
from warlog.projections.review.turns import Turn

WORTH_A_CLOSER_LOOK = 0.04
MODEL_NOISE = 0.04
GOOD_BET = 0.75
MOST_PLAYED_OUT, MOST_LOOKED_AT = 5, 3  # of the changes to a turn: with few dice, and then with many
VAGUE = (Reason.MISSED_ATTACK, Reason.NEEDLESS_ATTACK, Reason.MISPLACED_ARMIES)
VAGUE_DISCOUNT, BATTLE_DISCOUNT = 0.75, 0.97
_VERDICTS = ((0.15, Verdict.BLUNDER), (0.10, Verdict.MISTAKE), (0.05, Verdict.INACCURACY))


class Trial(NamedTuple):
    change: Change
    compared: Comparison

    @property
    def gain(self) -> float:
        return self.compared.gain


def judge(turn: Turn) -> Judgement:
    """A quick look at the bot's plan and at each doubtful attack, and a closer one if any of them gains."""
    if not turn.was_played_out:
        return Judgement()
    start = ChoicePoint(turn, turn.start)
    moments = list(filter(None, [start, after_attacks(turn)]))
    weight, is_idle = turn_weight(start.own_values(FIRST_PLAYOUTS).mean()), _is_idle(start)
    if all(map(_is_settled, moments)):
        return Judgement(0.0, None, 1.0, weight if is_idle else 0.0, is_idle)
    decisive = (change for moment in moments for change in changes.decisive_attacks(moment))
    plans = _tried([changes.bots_plan(start), *decisive], FIRST_PLAYOUTS)
    attacks = [_tried(changes.fewer_attacks(each), FIRST_PLAYOUTS) for each in before_battles(start)]
    trials = plans + [trial for each in attacks for trial in each]
    worst = max(trials, key=lambda trial: trial.gain).compared
    attack_errors = sum(each[0].compared.in_log_odds for each in attacks)
    plan_error, error, lesson = max(trial.compared.in_log_odds for trial in plans), max(0.0, worst.gain), None
    if error > WORTH_A_CLOSER_LOOK:
        error, lesson = _closer_look(moments, trials)
        confirmed = Comparison(worst.own, min(1.0, worst.own + error), 0).in_log_odds
        attack_errors, plan_error = attack_errors if lesson else min(attack_errors, confirmed), confirmed
        weight = max(weight, turn_weight(min(worst.own + error, 0.5)) if worst.own < 0.5 else 0)
    return Judgement(error, lesson, turn_score(attack_errors, plan_error), weight, is_idle)


def _is_settled(moment: ChoicePoint) -> bool:
    """Whether the game is so nearly won or lost that no other plan could gain enough to mention."""
    own = float(moment.own_values(FIRST_PLAYOUTS).mean())
    return own > 1 - WORTH_A_CLOSER_LOOK or (
        own < WORTH_A_CLOSER_LOOK and _at_stake(moment) < WORTH_A_CLOSER_LOOK
    )


def _is_idle(start: ChoicePoint) -> bool:
    """Whether the turn made no attack, though its reinforcements would have made one a good bet."""
    turn, tables = start.playouts.start, start.playouts.simulator.tables
    return not (turn.has_attacked or battles_of(start.own)) and any(
        tables.path_odds(round(turn.armies[source]) - 1 + turn.reserve, (round(turn.armies[target]),)).chance
        > GOOD_BET
        for source, owner in enumerate(turn.owners)
        if owner == turn.seat
        for target in tables.neighbours[source]
        if turn.owners[target] not in turn.simulator.sides.own
    )


def _tried(found: Iterable[Change], count: int) -> list[Trial]:
    trials: list[Trial] = []
    for moment, group in groupby(found, lambda change: change.moment):
        alike = list(group)
        trials += map(Trial, alike, moment.compare([change.plan for change in alike], count))
    return trials


def _closer_look(moments: list[ChoicePoint], trials: list[Trial]) -> tuple[float, Lesson | None]:
    """The best of many plans looks better than it is, so the few best are tried again with other dice.

    It searches for more changes only if those at hand leave the loss without a sharp reason.
    """
    first = max(trials, key=lambda trial: trial.gain)
    [best] = closer = _tried([first.change], CLOSER_PLAYOUTS)
    if not _verdict(best):
        return max(0.0, best.gain), None
    explained = _explained(closer, best.gain)
    if not explained or explained[0][1].reason in VAGUE or _merit(explained[0]) < VAGUE_DISCOUNT * best.gain:
        trials = trials + _tried(_promising(moments, best.gain / 2), FIRST_PLAYOUTS)
        single = {trial.change: trial.gain for trial in trials if type(trial.change) is not Change}
        likely = {
            each: gain for each, gain in single.items() if gain > 0.45 * best.gain and each != first.change
        }
        closer = _tried(_varied(likely)[:MOST_LOOKED_AT], CLOSER_PLAYOUTS)
        best = max([best, *closer], key=lambda trial: trial.gain)
        explained = [each for each in explained if each[0].gain > best.gain / 2] + _explained(
            closer, best.gain
        )
    shown, fault = max(explained, key=_merit, default=(best, None))
    change, error = shown.change, max(0.0, min(shown.gain, _at_stake(shown.change.moment), _shortfall(shown)))
    if (verdict := _verdict(shown, error)) is None:
        return error, None
    reason, words = fault or (None, "")
    return error, Lesson(
        verdict, change.moment.state.seq, reason, words, advice_for(change, reason, words), route_of(change)
    )


def _explained(trials: list[Trial], loss: float) -> list[tuple[Trial, Cause]]:
    """Those that recover most of the loss, and whose reason passes its test."""
    worthy = (trial for trial in trials if trial.gain > loss / 2 and _verdict(trial))
    return [(trial, fault) for trial in worthy if (fault := cause_of(trial.change, trial.gain))]


def _at_stake(moment: ChoicePoint) -> float:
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
    result = side_chance(turn.end, turn.seat) - luck_of(turn).by_seat[turn.seat]
    return trial.compared.other - result + MODEL_NOISE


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


def _merit(explained: tuple[Trial, Cause]) -> float:
    """A sharp reason and a short plan teach more, so they may recover a little less."""
    trial, fault = explained
    battles = len(battles_of(trial.change.plan)) if isinstance(trial.change, changes.OtherGoal) else 0
    return trial.gain * (VAGUE_DISCOUNT if fault.reason in VAGUE else 1) * BATTLE_DISCOUNT ** min(battles, 12)


def _verdict(trial: Trial, at_most: float = 1.0) -> Verdict | None:
    error = min(trial.gain, at_most) if trial.gain > 2 * trial.compared.noise else 0
    return next((verdict for least, verdict in _VERDICTS if error >= least), None)
