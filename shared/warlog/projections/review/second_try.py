"""What a turn was worth with the dice left out, so that two tries at it can be compared."""

from warlog.log.timeline import History
from warlog.projections.review.choice_points import CLOSER_PLAYOUTS, ChoicePoint
from warlog.projections.review.forecast import short_of_certain
from warlog.projections.review.turns import turns_of


def worth_of_turn(timeline: History, seq: int) -> float | None:
    """The win chance that the moves from record `seq` to the end of its turn give, by what the mover saw.

    It is None during the setup, for a turn that is not over or was cut short, and after a move
    that was taken back later.
    """
    turn = next((turn for turn in turns_of(timeline) if turn.start.seq <= seq < turn.end.seq), None)
    if turn is None or not turn.was_played_out:
        return None
    state = next(move.before for move in turn.moves if move.after.seq > seq)
    if state.position != timeline.state_at(seq).position:
        return None
    worth = float(ChoicePoint(turn, state).own_values(CLOSER_PLAYOUTS).mean())
    return worth if turn.end.outcome else short_of_certain(worth)
