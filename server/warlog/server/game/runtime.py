"""What games need from the process: clocks, entropy, tasks and threads. Tests replace the first two.

All games share one event loop. Whatever could take more than a few milliseconds goes to `work` or `think`,
and may then use only values that nothing else changes.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

LONGEST_STEP = 0.25  # the server ticks far more often, so in a longer gap it did not run

T = TypeVar("T")


class Runtime:
    tick_seconds = 0.05

    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "warlog-worker")
        self._thinker = ThreadPoolExecutor(1, "warlog-bots")
        self._tasks: set[asyncio.Task[Any]] = set()
        self._seconds_run, self._asked_at = 0.0, time.monotonic()

    def now(self) -> float:
        """Seconds for which the server has run. They stand still while it is stopped or asleep."""
        before, self._asked_at = self._asked_at, time.monotonic()
        if self._asked_at - before <= LONGEST_STEP:
            self._seconds_run += self._asked_at - before
        return self._seconds_run

    def unix_ms(self) -> int:
        return time.time_ns() // 1_000_000

    def entropy(self, size: int) -> bytes:
        return secrets.token_bytes(size)

    def spawn(self, coroutine: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """A task that belongs to the server, so that no lost connection can cancel it."""
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def work(self, task: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._worker, task)

    def think(self, task: Callable[[], T]) -> asyncio.Future[T]:
        """Bots have a thread of their own, so they delay only other bots."""
        return asyncio.get_running_loop().run_in_executor(self._thinker, task)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._thinker.shutdown(wait=False, cancel_futures=True)
        self._worker.shutdown(wait=False, cancel_futures=True)
