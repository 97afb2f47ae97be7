"""A server's worker processes, and whose job runs next.

Jobs of like length share a lane, and no lane waits for another. Within a lane, games take turns: each has one
job running at most, and those that somebody is waiting for go first.
"""

import asyncio
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import Any, TypeVar

from attrs import define

from warlog.workers.process import OnProgress, Worker, WorkerDied

JOBS_PER_LANE = 2  # of which one at most has nobody waiting for it
LARGE_MAP = 150  # territories; with more, a bot's move or a picture takes long
LONG_LOG_BYTES = 2**19  # about 1,500 moves; with more, reading a log takes long
CANCEL_SECONDS = 0.3  # a cancelled job may run on for this long, since replacing its process costs more
IDLE_SECONDS = 60.0  # after this long without a job, a worker is stopped, unless it is the last

T = TypeVar("T")


class Lane(Enum):
    MOVE = auto()  # a bot's move: milliseconds
    LARGE_MOVE = auto()  # the same on a large map: up to a second
    PAGE = auto()  # a picture or a part of a replay: about a second
    LONG = auto()  # the same for a large map or a long game: many seconds
    PREVIEW = auto()  # the picture of a map in a lobby, which no game may have to wait for
    REVIEW = auto()  # from seconds to minutes


@define(eq=False)
class _Job:
    work: Callable[[], Any]
    lane: Lane
    game: str
    is_awaited: Callable[[], bool]
    on_progress: OnProgress | None
    result: asyncio.Future[Any]
    may_retry: bool = True

    def report(self, progress: object) -> None:
        """Called on the worker's thread."""
        if self.on_progress:
            self.result.get_loop().call_soon_threadsafe(self.on_progress, progress)


@define
class _Idle:
    last_game: str
    timer: asyncio.TimerHandle


_started_early: list[Worker] = []


def start_early(warm_up: Callable[[], None]) -> None:
    """Start a worker for the next pool that needs one, so that it loads while this process does."""
    worker = Worker()
    worker.submit(warm_up)
    _started_early.append(worker)


class Pool:
    """No process is started until a job needs one."""

    def __init__(self) -> None:
        self._waiting: dict[Lane, list[_Job]] = {lane: [] for lane in Lane}
        self._running: dict[_Job, Worker] = {}
        self._idle: dict[Worker, _Idle] = {}  # the most recently used comes last

    def submit(
        self,
        work: Callable[[], T],
        lane: Lane,
        game: str,
        *,
        is_awaited: Callable[[], bool] = lambda: True,
        on_progress: OnProgress | None = None,
    ) -> asyncio.Future[T]:
        """`work` is pickled, and may run twice if a worker dies. Cancelling the future stops it."""
        job = _Job(work, lane, game, is_awaited, on_progress, asyncio.get_running_loop().create_future())
        job.result.add_done_callback(partial(self._drop_if_cancelled, job))
        self._waiting[lane].append(job)
        self._start_jobs(lane)
        return job.result

    async def close(self) -> None:
        """Returns when every process has gone."""
        for jobs in (self._running, *self._waiting.values()):
            for job in jobs:
                job.result.cancel()
        workers = [*self._running.values(), *map(self._take, list(self._idle))]
        self._running.clear()
        await asyncio.gather(*(asyncio.wrap_future(worker.stop()) for worker in workers))

    def _start_jobs(self, lane: Lane) -> None:
        while job := self._next_job(lane):
            self._waiting[lane].remove(job)
            worker = self._running[job] = self._worker_for(job.game)
            outcome = asyncio.wrap_future(worker.submit(job.work, job.report))
            outcome.add_done_callback(partial(self._finish, job))

    def _next_job(self, lane: Lane) -> _Job | None:
        running = [job for job in self._running if job.lane is lane]
        if len(running) >= JOBS_PER_LANE:
            return None
        busy_games = {job.game for job in running}
        ready = [job for job in self._waiting[lane] if job.game not in busy_games and not job.result.done()]
        if awaited := next((job for job in ready if job.is_awaited()), None):
            return awaited
        return ready[0] if ready and all(job.is_awaited() for job in running) else None

    def _worker_for(self, game: str) -> Worker:
        """One that last worked for this game is best, since it has the map or the replay in memory."""
        if not self._idle:
            return _started_early.pop() if _started_early else Worker()
        return self._take(max(reversed(self._idle), key=lambda worker: self._idle[worker].last_game == game))

    def _take(self, worker: Worker) -> Worker:
        self._idle.pop(worker).timer.cancel()
        return worker

    def _finish(self, job: _Job, outcome: asyncio.Future[Any]) -> None:
        error = outcome.exception()
        if worker := self._running.pop(job, None):
            timer = outcome.get_loop().call_later(IDLE_SECONDS, self._retire, worker)
            self._idle[worker] = _Idle(job.game, timer)
        self._waiting[job.lane].sort(key=lambda other: other.game == job.game)  # its game has had a turn
        if job.result.cancelled():
            pass
        elif isinstance(error, WorkerDied) and job.may_retry:
            job.may_retry = False
            self._waiting[job.lane].insert(0, job)
        elif error:
            job.result.set_exception(error)
        else:
            job.result.set_result(outcome.result())
        self._start_jobs(job.lane)

    def _drop_if_cancelled(self, job: _Job, result: asyncio.Future[Any]) -> None:
        if job in self._running:
            result.get_loop().call_later(CANCEL_SECONDS, self._kill_if_running, job)
        elif result.cancelled() and job in self._waiting[job.lane]:
            self._waiting[job.lane].remove(job)

    def _kill_if_running(self, job: _Job) -> None:
        if worker := self._running.pop(job, None):
            worker.stop()

    def _retire(self, worker: Worker) -> None:
        if len(self._idle) > 1:
            self._take(worker).stop()
