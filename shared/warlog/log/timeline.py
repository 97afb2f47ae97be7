"""Any moment of a game on demand, and the steps that lead from one moment to another."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Generic, Literal, Protocol, TypeVar

from warlog.log.chain import Fault, Log
from warlog.rules.events import Event
from warlog.rules.fold import apply, apply_untrusted
from warlog.rules.state import Stage, State

# A seek folds fewer records than this, however long the game is.
SNAPSHOT_EVERY = 32

Unit = Literal["move", "turn", "round"]


class Entry(Protocol):
    """A `Record`, or a `Shown`."""

    @property
    def seq(self) -> int: ...

    @property
    def events(self) -> Sequence[Event]: ...


E = TypeVar("E", bound=Entry)


def playable_prefix(log: Log) -> Log:
    """The log as far as it can be folded and shown, with the reason why it goes no further."""
    state = None
    for seq, sealed in enumerate(log.records):
        try:
            state = apply_untrusted(state, sealed.record.events)
        except ValueError as error:
            return Log(log.records[:seq], Fault(seq, str(error)))
    return log


class Timeline(Generic[E]):
    """It trusts its records: pass those of a file through `playable_prefix` first."""

    def __init__(self, records: Iterable[E] = ()) -> None:
        self.records: list[E] = []
        self._last: State | None = None
        self._snapshots: list[State] = []
        self._stops: dict[Unit, list[int]] = {"move": [], "turn": [], "round": []}
        self._strength: list[tuple[int, tuple[int, ...]]] = []
        for record in records:
            self.append(record)

    def __len__(self) -> int:
        return len(self.records)

    def append(self, record: E) -> None:
        if record.seq != len(self):
            raise ValueError(f"record {record.seq} came where record {len(self)} was due")
        before, state = self._last, apply(self._last, record.events)
        self.records.append(record)
        self._last = state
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
            self._strength.append((seq, tuple(map(position.armies_of, range(len(state.seats))))))

    @property
    def first_move(self) -> int:
        """The record that starts the game; the last one, as long as none has."""
        return next(iter(self._stops["turn"]), len(self) - 1)

    def state_at(self, seq: int) -> State:
        if not 0 <= seq < len(self):
            raise IndexError(f"there is no record {seq}")
        if self._last and seq == self._last.seq:
            return self._last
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
            return stops[index] if index < len(stops) else len(self) - 1
        if direction < 0:
            index = bisect_left(stops, seq) + direction
            return stops[index] if index >= 0 else min(seq, self.first_move)
        return seq

    def strength(self) -> Sequence[tuple[int, tuple[int, ...]]]:
        """(seq, armies on the board by seat) at the start of each turn, and at the end of the game."""
        return self._strength
