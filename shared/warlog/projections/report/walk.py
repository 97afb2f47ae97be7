"""The fold, with the state on both sides of each record."""

from collections.abc import Iterable, Iterator, Sequence

from warlog.log.timeline import Entry
from warlog.rules.events import Event
from warlog.rules.fold import apply
from warlog.rules.state import State


def walk(records: Iterable[Entry]) -> Iterator[tuple[State, Sequence[Event], State]]:
    """The record that creates the game has no state before it, so the state after it is given twice."""
    before = None
    for record in records:
        after = apply(before, record.events)
        yield before or after, record.events, after
        before = after
