"""The `World` of a running server: real clocks, and a thread for each kind of slow work."""

import asyncio
import secrets
import sqlite3
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import structlog

from warlog.rules.commands import Move
from warlog.server.storage.store import Store, Write
from warlog.server.world import Done, Result

LONGEST_STEP = 0.25  # the service ticks far more often, so in a longer gap it did not run

T = TypeVar("T")

logger = structlog.get_logger()


class RealWorld:
    def __init__(self, store: Store, for_reading: Store) -> None:
        self._store, self._for_reading = store, for_reading
        self._reader = ThreadPoolExecutor(1, "warlog-reader")
        self._worker = ThreadPoolExecutor(1, "warlog-worker")
        self._writer = ThreadPoolExecutor(1, "warlog-writer")
        self._thinker = ThreadPoolExecutor(1, "warlog-bots")
        self._counter = ThreadPoolExecutor(1, "warlog-standings")
        self._waiting: list[tuple[Write, Callable[[str | None], None]]] = []
        self._committing = False
        self._closed = False
        self._has_run, self._asked_at = 0.0, time.monotonic()

    def now(self) -> float:
        before, self._asked_at = self._asked_at, time.monotonic()
        if self._asked_at - before <= LONGEST_STEP:
            self._has_run += self._asked_at - before
        return self._has_run

    def unix_ms(self) -> int:
        return time.time_ns() // 1_000_000

    def entropy(self, size: int) -> bytes:
        return secrets.token_bytes(size)

    def think(self, choose: Callable[[], Move], done: Callable[[Move], None]) -> None:
        self._run(self._thinker, choose, lambda move: done(move()))

    def work(self, task: Callable[[], T], done: Done[T]) -> None:
        self._run(self._worker, task, done)

    def read(self, task: Callable[[Store], T], done: Done[T]) -> None:
        self._run(self._reader, partial(task, self._for_reading), done)

    def count(self, task: Callable[[], T], done: Done[T]) -> None:
        """For the standings, which may have every stored game to read."""
        self._run(self._counter, task, done)

    def commit(self, write: Write, done: Callable[[str | None], None]) -> None:
        self._waiting.append((write, done))
        if not self._committing:
            self._committing = True
            asyncio.get_running_loop().call_soon(self._commit_waiting)  # with all that this wake-up brings

    def close(self) -> None:
        """Lets a commit in flight finish. Nothing after it is stored or acknowledged."""
        self._closed = True
        self._thinker.shutdown(wait=False, cancel_futures=True)
        self._counter.shutdown(wait=False, cancel_futures=True)
        self._worker.shutdown(wait=False, cancel_futures=True)
        self._reader.shutdown(cancel_futures=True)
        self._writer.shutdown()

    def _commit_waiting(self) -> None:
        """No timer: whatever gathered during one commit shares the next."""
        batch, self._waiting = self._waiting, []
        self._committing = bool(batch)

        def committed(failures: Result[list[str | None]]) -> None:
            for (_, done), failure in zip(batch, failures(), strict=True):
                try:
                    done(failure)
                except Exception:  # a fault in one game spares the others
                    logger.exception("publishing failed")
            asyncio.get_running_loop().call_soon(self._commit_waiting)

        if batch:
            self._run(self._writer, partial(self._store_all, [write for write, _ in batch]), committed)

    def _store_all(self, writes: Sequence[Write]) -> list[str | None]:
        try:
            self._store.commit(writes)
        except sqlite3.Error as error:
            if len(writes) == 1 or isinstance(error, sqlite3.OperationalError):
                return [str(error)] * len(writes)
            return [self._store_all([write])[0] for write in writes]  # only one game may be at fault
        return [None] * len(writes)

    def _run(self, executor: ThreadPoolExecutor, work: Callable[[], T], done: Done[T]) -> None:
        def finished(future: asyncio.Future[T]) -> None:
            if not self._closed:
                done(future.result)

        if not self._closed:
            asyncio.get_running_loop().run_in_executor(executor, work).add_done_callback(finished)
