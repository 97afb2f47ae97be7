"""All that the server's core needs from outside. The service gives the real one, the simulation its own."""

from collections.abc import Callable
from typing import Protocol

from warlog.rules.commands import Move
from warlog.server.store import Write


class World(Protocol):
    def now(self) -> float:
        """Seconds on a clock that never goes back."""

    def unix_ms(self) -> int: ...

    def entropy(self, size: int) -> bytes: ...

    def commit(self, write: Write, done: Callable[[str | None], None]) -> None:
        """Store the write. Later, call `done` with None, or with the reason why it failed."""

    def think(self, choose: Callable[[], Move], done: Callable[[Move], None]) -> None:
        """Run a bot where it delays nobody. Later, call `done` with its move."""
