"""Many games on many cores. A game depends only on the seed and its number, not on the process."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import sqrt
from multiprocessing.connection import wait

from warlog.bots.worker import NO_BOT, Contest, Disqualified, GameResult, Heartbeat, Task, work
from warlog.rules.errors import InputError, WarlogError
from warlog.rules.settings import BotLevel

LOAD_SECONDS = 30.0
MAX_JOBS = 60  # Windows cannot wait on many more at once
_POLL_SECONDS = 0.1
_Z_95 = 1.959964

# Sets of strings must iterate alike in every worker. Each worker fills a core, so numpy gets one thread.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_JOBS)


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share, which stays accurate near 0 and 1."""
    pull = _Z_95**2
    centre = (wins + pull / 2) / (games + pull)
    spread = _Z_95 * sqrt(wins * (games - wins) / games + pull / 4) / (games + pull)
    return centre - spread if wins else 0.0, centre + spread if wins < games else 1.0


def play_games(contest: Contest, games: int, jobs: int, move_seconds: float) -> Iterator[GameResult]:
    """Report each game as it ends, in no fixed order."""
    tasks = map(Task, range(games))
    workers: list[_Worker] = []
    try:
        for _ in range(min(jobs, games)):
            workers.append(_Worker(contest, next(tasks), move_seconds))
        while workers:
            wait([worker.pipe for worker in workers], _POLL_SECONDS)
            for worker in list(workers):
                if report := worker.poll():
                    if task := next(tasks, None):
                        worker.give(task)
                    else:
                        worker.stop()
                        workers.remove(worker)
                    yield report
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    """A process that plays one game at a time. If a bot hangs or ends it, another takes its place."""

    def __init__(self, contest: Contest, task: Task, move_seconds: float) -> None:
        self._contest, self._move_seconds = contest, move_seconds
        self._start(task)

    def _start(self, task: Task) -> None:
        context = multiprocessing.get_context("spawn")
        self._heartbeat = context.RawValue(Heartbeat, 0, NO_BOT)
        self._beat, self._since = 0, time.monotonic()
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=work, args=(theirs, self._heartbeat, self._contest), daemon=True
        )
        with _worker_environment(), _ctrl_c_ignored():
            self._process.start()
        theirs.close()
        self.give(task)

    def give(self, task: Task) -> None:
        self._task = task
        with suppress(OSError):  # the process has died, which the next poll finds out
            self.pipe.send(task)

    def poll(self) -> GameResult | None:
        if wait([self.pipe], 0) or not self._process.is_alive():
            return self._receive()
        heartbeat, now = self._heartbeat, time.monotonic()
        bot, limit = heartbeat.bot, LOAD_SECONDS if heartbeat.loading else self._move_seconds
        # The built-in bots bound their own work, so a busy machine cannot change their results.
        if heartbeat.beat != self._beat or bot == NO_BOT or self._contest.bots[bot] in list(BotLevel):
            self._beat, self._since = heartbeat.beat, now
        elif now - self._since > limit:
            self._replay_without(bot, f"hung: no answer within {limit:g} s")
        return None

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def _receive(self) -> GameResult | None:
        try:
            answer: GameResult | Exception | None = self.pipe.recv() if self.pipe.poll() else None
        except (EOFError, OSError):  # on Windows, even `poll` fails once the other end is gone
            answer = None
        if isinstance(answer, Exception):
            raise answer
        if answer is None:
            self._process.join(1)
            self._replay_without(
                self._heartbeat.bot, f"ended its process with status {self._process.exitcode}"
            )
        return answer

    def _replay_without(self, bot: int, reason: str) -> None:
        """The game was lost with the process, so it is played again, with that bot resigning at once."""
        self.stop()
        if bot == NO_BOT:
            raise WarlogError(f"A worker {reason} in game {self._task.game + 1}. Try fewer --jobs.")
        if self._heartbeat.loading:
            raise InputError(f"While it was loading, {self._contest.bots[bot]} {reason}.")
        disqualified = (*self._task.disqualified, Disqualified(bot, self._heartbeat.round, reason))
        self._start(Task(self._task.game, disqualified))


@contextmanager
def _ctrl_c_ignored() -> Iterator[None]:
    """A new process inherits this, so Ctrl-C cannot catch one that is still starting."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)


@contextmanager
def _worker_environment() -> Iterator[None]:
    added = {name: value for name, value in _ENVIRONMENT.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]
