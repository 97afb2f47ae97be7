"""Any moment of a game on demand, and the steps that lead from one moment to another."""

import sys
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Generic, Literal, TypeVar

from warlog.log.chain import Fault, Log
from warlog.log.record import Record, RedactedRecord, Sealed, shown_to
from warlog.rules.fold import apply, apply_stored, apply_untrusted
from warlog.rules.sight import Viewer
from warlog.rules.state import Stage, State

# A seek folds fewer records than this, however long the game is.
SNAPSHOT_EVERY = 32
# Following a live game folds nothing again, unless the screen is further behind than this.
RECENT_STATES = 512

Unit = Literal["move", "turn", "round"]


Entry = Record | RedactedRecord
E = TypeVar("E", bound=Entry)


class Timeline(Generic[E]):
    """It folds each record once, as it comes, and trusts none."""

    def __init__(self, records: Iterable[E] = ()) -> None:
        self.records: list[E] = []
        self._recent: deque[State] = deque(maxlen=RECENT_STATES)
        self._snapshots: list[State] = []
        self._stops: dict[Unit, list[int]] = {"move": [], "turn": [], "round": []}
        self.turn_starts: list[State] = []  # and the end of the game
        for record in records:
            self.append(record)

    def __len__(self) -> int:
        return len(self.records)

    @property
    def state(self) -> State | None:
        return self._recent[-1] if self._recent else None

    @property
    def last(self) -> int:
        return len(self) - 1

    def append(self, record: E) -> None:
        """A record that cannot follow the others raises ValueError, and changes nothing."""
        if record.seq != len(self):
            raise ValueError(f"record {record.seq} came where record {len(self)} was due")
        before = self.state
        state = (apply_stored if isinstance(record, Record) else apply_untrusted)(before, record.events)
        self.records.append(record)
        self._recent.append(state)
        if state.seq % SNAPSHOT_EVERY == 0:
            self._snapshots.append(state)
        if before and state.turns:
            self._mark(before, state)

    def _mark(self, before: State, state: State) -> None:
        seq, position = state.seq, state.position
        if state.moved_at == seq or state.active_seats() != before.active_seats():
            self._stops["move"].append(seq)
        if state.turns != before.turns:
            self._stops["turn"].append(seq)
        if position.round != before.position.round or not before.turns:
            self._stops["round"].append(seq)
        if state.turns != before.turns or state.stage is Stage.OVER:
            self.turn_starts.append(state)

    @property
    def first_move(self) -> int:
        """The record that starts the game; the last one, as long as none has."""
        return next(iter(self._stops["turn"]), self.last)

    def state_at(self, seq: int) -> State:
        if not 0 <= seq < len(self):
            raise IndexError(f"there is no record {seq}")
        if len(self) - seq <= len(self._recent):
            return self._recent[seq - len(self)]
        state = self._snapshots[seq // SNAPSHOT_EVERY]
        for record in self.records[state.seq + 1 : seq + 1]:
            state = apply(state, record.events)
        return state

    def step(self, seq: int, unit: Unit, direction: int) -> int:
        """The record `direction` units on, or back if negative, as far as `first_move` and the last one.

        Talk is no move. From inside a turn or a round, the first step back goes to its start.
        """
        stops = self._stops[unit]
        if direction > 0:
            index = bisect_right(stops, seq) + direction - 1
            return stops[index] if index < len(stops) else self.last
        if direction < 0:
            index = bisect_left(stops, seq) + direction
            return stops[index] if index >= 0 else min(seq, self.first_move)
        return seq


History = Timeline[Any]  # of whole records or of redacted ones, for those who need not know


class Folding:
    """A log on its way into a timeline. It is cut short, with the reason, at a record that does not fold."""

    def __init__(self, log: Log) -> None:
        self.log, self.timeline = log, History()

    @property
    def is_done(self) -> bool:
        return len(self.timeline) == len(self.log.records)

    def fold(self, most: int = sys.maxsize) -> None:
        for sealed in self.log.records[len(self.timeline) : len(self.timeline) + most]:
            try:
                self.timeline.append(sealed.record)
            except ValueError as error:
                self.log = Log(self.log.records[: len(self.timeline)], Fault(len(self.timeline), str(error)))
                break


def playable(log: Log, *, live: bool = False) -> tuple[Log, History]:
    """The log as far as it folds, with the reason why it goes no further. A live one keeps its secrets."""
    folding = Folding(log)
    folding.fold()
    return folding.log, seen_by(folding.log, None) if live else folding.timeline


def seen_by(log: Log, viewer: Viewer) -> History:
    """The game as a seat saw it, or a spectator, record for record. The log is one that `playable` gave."""
    return _as_far_as_it_folds(shown_to(viewer, log.records))


def through_fog(whole: History, viewer: Viewer) -> History:
    """`seen_by` for a timeline, whose records have no hashes."""
    return _as_far_as_it_folds(shown_to(viewer, (Sealed(record, b"", b"") for record in whole.records)))


def _as_far_as_it_folds(records: Iterable[RedactedRecord]) -> History:
    timeline = History()
    with suppress(ValueError):  # a forged log can fold as a whole, and yet show someone the impossible
        for record in records:
            timeline.append(record)
    return timeline
