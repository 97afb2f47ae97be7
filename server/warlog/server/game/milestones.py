"""What the server needs to know of a game's past, beyond its state. It is folded from the same records."""

from warlog.log.record import Record
from warlog.rules import events as e
from warlog.rules.state import State


class Milestones:
    def __init__(self) -> None:
        self.host_left_at = self.paused_at = 0  # record numbers
        self.acting_host_since = 0  # a time
        self.timed_out: set[int] = set()  # seats that have timed out since a person last did anything
        # By player: the last record that moved the seat without their own consent.
        self.moved_at: dict[int | None, int] = {}
        self.moved_unbound_at: dict[int | None, int] = {}  # the same, before the seat was a person's

    def note(self, record: Record, after: State) -> None:
        if self.timed_out and record.seat is not None and _is_played_by_a_person(after, record.seat):
            self.timed_out.clear()
        match record.events[0]:  # each of these comes first in its record
            case e.TimedOut(seat):
                self.timed_out.add(seat)
            case e.PauseChanged():
                self.paused_at = record.seq
                self.timed_out.clear()
            case e.HostLeft():
                self.host_left_at = record.seq
            case e.ActingHostNamed():
                self.acting_host_since = record.time
            case e.SeatMoved(seat, by_own_choice=False):
                self.moved_at[after.seats[seat].player] = record.seq
                if after.seats[seat].person is None:
                    self.moved_unbound_at[after.seats[seat].player] = record.seq


def _is_played_by_a_person(state: State, seat: int) -> bool:
    return not state.seats[seat].bot and seat in state.people_seats()
