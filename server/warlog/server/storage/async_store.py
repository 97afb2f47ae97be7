"""The store for coroutines: one thread writes, another reads, and games share their commits."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from warlog.rules.errors import Refusal
from warlog.server.storage.store import Store, Write

RETRY_SECONDS = 1.0

T = TypeVar("T")


class AsyncStore:
    def __init__(self, for_writing: Store, for_reading: Store) -> None:
        self._for_writing, self._for_reading = for_writing, for_reading
        self._writer = ThreadPoolExecutor(1, "warlog-writer")
        self._reader = ThreadPoolExecutor(1, "warlog-reader")
        self._waiting: list[tuple[Sequence[Write], asyncio.Future[Exception | None]]] = []
        self._has_writes = asyncio.Event()

    async def read(self, task: Callable[[Store], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._reader, task, self._for_reading)

    async def commit(self, *writes: Write) -> None:
        """Returns once all of them are on disk. After a `sqlite3.Error`, all or none of them are."""
        committed: asyncio.Future[Exception | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((writes, committed))
        self._has_writes.set()
        if error := await committed:
            raise error

    async def commit_until_done(self, write: Write, report: Callable[[str | None], object]) -> None:
        """The very same write is repeated, so it does not matter if it landed, and no die is rerolled.

        `report` is told why each try failed, and then None.
        """
        while True:
            try:
                await self.commit(write)
            except sqlite3.Error as error:
                report(str(error))
                await asyncio.sleep(RETRY_SECONDS)
            else:
                report(None)
                return

    async def run(self) -> None:
        """Group commit, with no timer: whatever arrives during one transaction shares the next."""
        while await self._has_writes.wait():
            await asyncio.sleep(0)  # for the other games that are about to commit
            self._has_writes.clear()
            await self._commit_waiting()

    async def _commit_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        batch = [writes for writes, _ in waiting]
        errors = await asyncio.get_running_loop().run_in_executor(self._writer, self._commit_all, batch)
        for (_, committed), error in zip(waiting, errors, strict=True):
            if not committed.cancelled():
                committed.set_result(error)

    def close(self) -> None:
        """Waits for a transaction that is under way."""
        self._reader.shutdown(cancel_futures=True)
        self._writer.shutdown()

    def _commit_all(self, batch: Sequence[Sequence[Write]]) -> list[Exception | None]:
        try:
            self._for_writing.commit([write for writes in batch for write in writes])
        except Exception as error:
            if len(batch) == 1 or isinstance(error, sqlite3.OperationalError):
                return [error] * len(batch)
            return [self._commit_all([writes])[0] for writes in batch]  # only one game may be at fault
        return [None] * len(batch)


def cannot_save(cause: object) -> Refusal:
    return Refusal(
        "storage_failed", f"The server cannot save ({cause}). Free some space on its disk, and try again."
    )
