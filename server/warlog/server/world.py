"""All that the server's core needs from outside. The service gives the real one, the simulation its own.

The core runs on one thread, which every game shares. Whatever could take more than a few milliseconds is
handed to `work`, `read` or `think`, and must then use only values that nothing else changes.
"""

from collections.abc import Callable
from typing import NoReturn, Protocol, TypeVar

from warlog.rules.commands import Move
from warlog.server.storage.store import Store, Write

T = TypeVar("T")

Result = Callable[[], T]  # returns what a task returned, or raises what it raised
Done = Callable[[Result[T]], None]


def failed(error: Exception) -> Result[NoReturn]:
    def result() -> NoReturn:
        raise error

    return result


class World(Protocol):
    def now(self) -> float:
        """Seconds for which the server has run. They stand still while it is stopped or asleep."""

    def unix_ms(self) -> int: ...

    def entropy(self, size: int) -> bytes: ...

    def commit(self, write: Write, done: Callable[[str | None], None]) -> None:
        """Store the write. Later, call `done` with None, or with the reason why it failed."""

    def work(self, task: Callable[[], T], done: Done[T]) -> None:
        """Run the task where it delays no other game. Later, call `done`."""

    def read(self, task: Callable[[Store], T], done: Done[T]) -> None:
        """The same for a task that reads the store. These take turns, and hold up no game in play."""

    def think(self, choose: Callable[[], Move], done: Callable[[Move], None]) -> None:
        """The same for a bot, which holds up nobody but other bots."""
