"""Many games on many cores. A game depends only on the seed and its number, not on the process."""

import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from functools import partial
from math import sqrt

from warlog.bots.arena_game import ArenaResult, Contest, Disqualified, GameTask, Running, play
from warlog.rules.errors import InputError, WarlogError
from warlog.workers.every_core import usable_cores
from warlog.workers.pickled import PickledOnce
from warlog.workers.process import Worker, WorkerDied

LOAD_SECONDS = 30.0
MAX_JOBS = 60
_POLL_SECONDS = 0.1
_Z_95 = 1.959964


def cores() -> int:
    return min(usable_cores(), MAX_JOBS)


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share, which stays accurate near 0 and 1."""
    pull = _Z_95**2
    centre = (wins + pull / 2) / (games + pull)
    spread = _Z_95 * sqrt(wins * (games - wins) / games + pull / 4) / (games + pull)
    return centre - spread if wins else 0.0, centre + spread if wins < games else 1.0


def play_games(contest: Contest, games: int, jobs: int, move_seconds: float) -> Iterator[ArenaResult]:
    """Yields each game's result as it ends, in no fixed order."""
    tasks, shared = map(GameTask, range(games)), PickledOnce(contest)
    runners: list[_Runner] = []
    try:
        for _ in range(min(jobs, games)):
            runners.append(_Runner(shared, next(tasks), move_seconds))
        while runners:
            wait([runner.result for runner in runners], _POLL_SECONDS, FIRST_COMPLETED)
            for runner in list(runners):
                if result := runner.poll():
                    if task := next(tasks, None):
                        runner.give(task)
                    else:
                        runners.remove(runner)
                        runner.stop()
                    yield result
    finally:
        for runner in runners:
            runner.stop()


class _Runner:
    """Plays one game at a time in a worker. If a bot hangs or ends that process, another takes its place."""

    def __init__(self, contest: PickledOnce[Contest], task: GameTask, move_seconds: float) -> None:
        self._contest, self._move_seconds = contest, move_seconds
        self._worker = Worker(in_background=False)
        self.give(task)

    def give(self, task: GameTask) -> None:
        self._task = task
        self._note(None)
        self.result = self._worker.submit(partial(play, self._contest, task), self._note)

    def poll(self) -> ArenaResult | None:
        if self.result.done():
            try:
                return self.result.result()
            except WorkerDied as died:
                self._replay_without(self._latest[0], f"ended its process with status {died.status}")
                return None
        running, since = self._latest
        limit = LOAD_SECONDS if running and running.is_loading else self._move_seconds
        if running and time.monotonic() - since > limit:
            self._replay_without(running, f"hung: no answer within {limit:g} s")
        return None

    def stop(self) -> None:
        self._worker.stop().result()

    def _note(self, running: Running | None) -> None:
        self._latest = running, time.monotonic()

    def _replay_without(self, running: Running | None, reason: str) -> None:
        """The game was lost with the process, so it is played again, with that bot resigning at once."""
        self.stop()
        self._worker = Worker(in_background=False)
        if running is None:
            raise WarlogError(f"A worker {reason} in game {self._task.game + 1}. Try fewer --jobs.")
        if running.is_loading:
            raise InputError(f"While it was loading, {self._contest.value.bots[running.bot]} {reason}.")
        disqualified = (*self._task.disqualified, Disqualified(running.bot, running.round, reason))
        self.give(GameTask(self._task.game, disqualified))
