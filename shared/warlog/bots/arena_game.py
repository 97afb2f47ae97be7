"""One game of the arena. It runs in a worker process, so that nothing a bot does can stop the run."""

import random
from collections.abc import Callable, Mapping
from pathlib import Path

from attrs import frozen

from warlog.bots.api import Bot, View
from warlog.bots.match import Foul, ask, derive_seed, play_match
from warlog.bots.roster import builtin, describe_error, load_bot
from warlog.log.replay_file import write_replay
from warlog.rules.board import Board
from warlog.rules.commands import Move
from warlog.rules.settings import BotLevel, Settings
from warlog.workers.child import report_progress
from warlog.workers.pickled import PickledOnce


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
class GameTask:
    game: int
    disqualified: tuple[Disqualified, ...] = ()  # bots that hung or died in an earlier try at this game


@frozen
class ArenaResult:
    game: int
    winners: tuple[int, ...]
    rounds: int
    forfeits: tuple[Disqualified, ...]


@frozen
class Running:
    """Tells the arena whose code is about to run, in case it never returns. None follows when it has."""

    bot: int
    round: int = 0
    is_loading: bool = False


def play(given: PickledOnce[Contest], task: GameTask) -> ArenaResult:
    contest = given.value
    seed = derive_seed("arena", contest.seed, task.game)
    seating = [(seat + task.game) % len(contest.bots) for seat in range(len(contest.bots))]
    disqualified = {entry.bot: entry for entry in task.disqualified}
    # Files are loaded afresh and the global generator is seeded, so no game depends on the one before.
    random.seed(derive_seed("global", seed))
    seated = []
    for bot in seating:
        if (spec := contest.bots[bot]) in list(BotLevel):
            seated.append(builtin(BotLevel(spec)))
        else:
            report_progress(Running(bot, is_loading=True))
            seated.append(_MonitoredBot(load_bot(spec), bot, disqualified))
            report_progress(None)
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
    return ArenaResult(
        task.game, winners, result.state.position.round, tuple((forfeits | disqualified).values())
    )


class _MonitoredBot(Bot):
    """A bot from a file. Built-in bots are not timed, so a busy machine cannot change their results."""

    def __init__(self, make: Callable[[], Bot], index: int, disqualified: Mapping[int, Disqualified]) -> None:
        self._make, self._index, self._disqualified = make, index, disqualified.get(index)
        self._bot: Bot | None = None

    def choose(self, view: View) -> Move:
        if self._disqualified:
            raise Foul(self._disqualified.reason)
        report_progress(Running(self._index, view.round))
        try:
            if self._bot is None:
                self._bot = self._make()
            return ask(self._bot, view)
        except KeyboardInterrupt as error:  # no key reaches this process, so the bot raised it
            raise Foul(f"raised {describe_error(error)}") from error
        finally:
            report_progress(None)
