"""Input is meant for the situation in which it was given, and must not act in a later one."""

import time
from collections.abc import Sequence

from warlog.log.timeline import Entry
from warlog.rules import events as e
from warlog.rules.state import State


class StaleInputGuard:
    """When the game last did something that a player who types ahead could not count on."""

    def __init__(self) -> None:
        self.changed_at = self.turn_ended_at = float("-inf")
        self._seen: object = None
        self._own_turn: int | None = None

    def follow(self, state: State, seats: Sequence[int | None]) -> None:
        """`seats` are those played from here."""
        seen = state.turns, state.stage, state.paused, state.rewind_votes
        if self._seen is not None and seen != self._seen:
            self.change()
        if self._own_turn not in (None, state.turns):
            self.turn_ended_at = self.changed_at
        self._seen, self._own_turn = seen, state.turns if state.position.turn in seats else None

    def change(self) -> None:
        self.changed_at = time.perf_counter()


def is_surprise(record: Entry, *, blitz: bool) -> bool:
    """Whoever blitzes counts on moving in next, and whoever rolls once on rolling again."""
    conquered = any(isinstance(event, e.Conquered) for event in record.events)
    return conquered != blitz
