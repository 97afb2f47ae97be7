"""What games need from the process: clocks, entropy, tasks, a thread and worker processes.

All games share one event loop. Whatever could take more than a few milliseconds goes to `work` or `workers`,
and may then use only values that nothing else changes.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from warlog.workers.pool import Pool

LONGEST_STEP = 0.25  # the server ticks far more often, so in a longer gap it did not run

T = TypeVar("T")


class Runtime:
    tick_seconds = 0.05

    def __init__(self, workers: Pool | None = None) -> None:
        self.workers = workers or Pool()
        self._thread = ThreadPoolExecutor(1, "warlog-games")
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

    async def see_through(self, coroutine: Coroutine[Any, Any, T]) -> T:
        """Waits for work that must go on if the waiter is cancelled."""
        task = self.spawn(coroutine)
        task.add_done_callback(lambda done: done.cancelled() or done.exception())  # it may have no waiter
        return await asyncio.shield(task)

    def work(self, task: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, task)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._thread.shutdown(wait=False, cancel_futures=True)
        await self.workers.close()
