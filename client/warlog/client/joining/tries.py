"""What came of playing on from a position. A first try and a second are measured alike."""

from warlog.log.timeline import History
from warlog.projections.standings.places import exits
from warlog.rules.state import Fate, TryResult


def result_from(timeline: History, seq: int) -> TryResult:
    """In a finished game. It is as slow as `worth_from`."""
    seat = timeline.state_at(seq).position.turn
    return TryResult(worth_from(timeline, seq), *fate_of(timeline, seat))


def worth_from(timeline: History, seq: int) -> int | None:
    """In thousandths. It is too slow for an event loop."""
    from warlog.projections.review.second_try import worth_of_turn  # it loads numpy and the bots

    worth = worth_of_turn(timeline, seq)
    return None if worth is None else round(1000 * worth)


def fate_of(timeline: History, seat: int) -> tuple[Fate, int]:
    """How a finished game ended for a seat that was in it, and in which round."""
    end = timeline.state_at(timeline.last)
    if seat in end.winners:
        return Fate.WON, end.position.round
    if end.is_active(seat):
        return Fate.LOST if end.winners else Fate.UNDECIDED, end.position.round
    before = timeline.state_at(exits(end, timeline.records)[seat] - 1)
    return Fate.RESIGNED if end.seats[seat].resigned else Fate.OUT, before.position.round
