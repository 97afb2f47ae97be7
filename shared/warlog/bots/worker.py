"""The arena's worker process. It runs the bots' code, so that nothing they do can stop the run."""

import ctypes
import multiprocessing
import os
import random
import signal
import sys
import threading
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection
from pathlib import Path

from attrs import frozen

from warlog.bots.api import Bot, View
from warlog.bots.match import Foul, ask, derive_seed, play_match
from warlog.bots.roster import describe_error, load_bot
from warlog.log.replay_file import write_replay
from warlog.rules.board import Board
from warlog.rules.commands import Move
from warlog.rules.errors import WarlogError
from warlog.rules.settings import Settings

NO_BOT = -1


@frozen
class Contest:
    """A bot is known by its place in `bots`, whichever seat it has."""

    bots: tuple[str, ...]
    board: Board
    settings: Settings
    seed: int
    save: Path | None = None


@frozen
class Disqualified:
    bot: int
    round: int
    reason: str


@frozen
class Task:
    game: int
    disqualified: tuple[Disqualified, ...] = ()  # bots that hung or died in an earlier try at this game


@frozen
class GameResult:
    game: int
    winners: tuple[int, ...]
    rounds: int
    forfeits: tuple[Disqualified, ...]


class Heartbeat(ctypes.Structure):
    """Shared memory that tells the arena whose code is running, even if that code never returns."""

    _fields_ = [(name, ctypes.c_int) for name in ("beat", "bot", "round", "loading")]
    beat: int

    def enter(self, bot: int, round_: int = 0, loading: bool = False) -> None:
        self.beat = (self.beat + 1) % 2**30
        self.round, self.loading, self.bot = round_, loading, bot


def work(pipe: Connection, heartbeat: Heartbeat, contest: Contest) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the arena handles Ctrl-C, and ends its workers
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what bots print stays out of the results
    sys.stdout = sys.stderr
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    while True:
        try:
            task = pipe.recv()
        except EOFError:
            return
        try:
            pipe.send(_play(contest, task, heartbeat))
        except (WarlogError, OSError) as error:
            pipe.send(error)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _play(contest: Contest, task: Task, heartbeat: Heartbeat) -> GameResult:
    seed = derive_seed("arena", contest.seed, task.game)
    seating = [(seat + task.game) % len(contest.bots) for seat in range(len(contest.bots))]
    disqualified = {entry.bot: entry for entry in task.disqualified}
    # Files are loaded afresh and the global generator is seeded, so no game depends on the one before.
    random.seed(derive_seed("global", seed))
    seated = []
    for bot in seating:
        heartbeat.enter(bot, loading=True)
        seated.append(_MonitoredBot(load_bot(contest.bots[bot]), bot, heartbeat, disqualified))
    heartbeat.enter(NO_BOT)
    names = [contest.bots[bot].rpartition(":")[2] for bot in seating]
    result = play_match(
        contest.board, contest.settings, seated, seed, record=contest.save is not None, names=names
    )
    if contest.save:
        write_replay(contest.save / f"{task.game + 1:04}-{result.state.game}.warlog", result.records)
    forfeits = {seating[f.seat]: Disqualified(seating[f.seat], f.round, f.reason) for f in result.forfeits}
    winners = tuple(seating[seat] for seat in result.state.winners)
    if set(winners) <= set(disqualified):  # everyone else resigned before their turn came
        winners = ()
    return GameResult(
        task.game, winners, result.state.position.round, tuple((forfeits | disqualified).values())
    )


class _MonitoredBot(Bot):
    def __init__(
        self,
        make: Callable[[], Bot],
        index: int,
        heartbeat: Heartbeat,
        disqualified: Mapping[int, Disqualified],
    ) -> None:
        self._make, self._index, self._heartbeat, self._disqualified = (
            make,
            index,
            heartbeat,
            disqualified.get(index),
        )
        self._bot: Bot | None = None

    def choose(self, view: View) -> Move:
        if self._disqualified:
            raise Foul(self._disqualified.reason)
        self._heartbeat.enter(self._index, view.round)
        try:
            if self._bot is None:
                self._bot = self._make()
            return ask(self._bot, view)
        except KeyboardInterrupt as error:  # no key reaches this process, so the bot raised it
            raise Foul(f"raised {describe_error(error)}") from error
        finally:
            self._heartbeat.enter(NO_BOT)
