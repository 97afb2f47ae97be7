"""Judges the choices of one turn. Each plan is played out with many dice, and never with the real ones."""

from warlog.projections.review import changes
from warlog.projections.review.accuracy import turn_score, turn_weight
from warlog.projections.review.choice_points import (
    FIRST_PLAYOUTS,
    ChoicePoint,
    Comparison,
    after_attacks,
    before_battles,
)
from warlog.projections.review.closer_look import at_stake, closer_look, tried
from warlog.projections.review.findings import Judgement
from warlog.projections.review.plans import battles_of
from warlog.projections.review.turns import Turn

WORTH_A_CLOSER_LOOK = 0.04
GOOD_BET = 0.75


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
    plans = tried([changes.bots_plan(start), *decisive], FIRST_PLAYOUTS)
    attacks = [tried(changes.fewer_attacks(each), FIRST_PLAYOUTS) for each in before_battles(start)]
    trials = plans + [trial for each in attacks for trial in each]
    worst = max(trials, key=lambda trial: trial.gain).compared
    attack_errors = sum(each[0].compared.in_log_odds for each in attacks)
    plan_error, error, lesson = max(trial.compared.in_log_odds for trial in plans), max(0.0, worst.gain), None
    if error > WORTH_A_CLOSER_LOOK:
        error, lesson = closer_look(moments, trials)
        # The score follows the closer look, and a turn that threw an open game away weighs as much as any.
        confirmed = Comparison(worst.own, min(1.0, worst.own + error), 0).in_log_odds
        attack_errors, plan_error = attack_errors if lesson else min(attack_errors, confirmed), confirmed
        weight = max(weight, turn_weight(min(worst.own + error, 0.5)) if worst.own < 0.5 else 0)
    return Judgement(error, lesson, turn_score(attack_errors, plan_error), weight, is_idle)


def _is_settled(moment: ChoicePoint) -> bool:
    """Whether the game is so nearly won or lost that no other plan could gain enough to mention."""
    own = float(moment.own_values(FIRST_PLAYOUTS).mean())
    return own > 1 - WORTH_A_CLOSER_LOOK or (
        own < WORTH_A_CLOSER_LOOK and at_stake(moment) < WORTH_A_CLOSER_LOOK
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
