"""Which game the front page, the QR code and the television follow."""

from attrs import define

from warlog.protocol import limits
from warlog.rules.state import Stage
from warlog.server.game.games import Games
from warlog.server.game.runtime import Runtime
from warlog.server.game.table import Table
from warlog.server.group.commands import ChangeTonight
from warlog.server.group.log import GroupLog

EMPTY_SECONDS = 5.0  # so that a reload or a short drop does not count as leaving
RESULT_SECONDS = 60.0  # the most that an older game waits behind a result that people are still reading


_NEVER = float("-inf")


@define
class _Choice:
    """A game, and what has been seen of it since it became tonight's."""

    game: str | None
    player_seen_at: float = _NEVER  # by `Runtime.now`, when anyone was last in it
    person_seen_at: float = _NEVER  # the same, leaving out programs
    restarted_ms: int | None = None  # if it is from before a restart, and nobody is back yet
    ended_ms: int | None = None  # if it is over, and has a result to show


class Tonight:
    def __init__(self, runtime: Runtime, games: Games, log: GroupLog) -> None:
        self._runtime, self._games, self._log = runtime, games, log
        self._choice = _Choice(None, runtime.now(), runtime.now(), restarted_ms=runtime.unix_ms())
        self._logged: str | None = None

    def restore(self) -> None:
        """Call this once the group's log is loaded."""
        self._choice.game = self._logged = self._log.state.tonight

    def game(self) -> str | None:
        if not self._games.is_starting and (chosen := self._choose()) != self._choice.game:
            self._choice = _Choice(chosen)
        if self._choice.game != self._logged:
            self._logged = self._choice.game
            self._log.submit(ChangeTonight(self._logged))
        return self._choice.game

    def note_rematch(self, old: str, new: str) -> None:
        if old == self.game():
            now = self._runtime.now()
            self._choice = _Choice(new, player_seen_at=now, person_seen_at=now)  # they are on their way

    def _choose(self) -> str | None:
        """Keeps the current game while it has a reason to stay, or else picks the best unfinished one."""
        game = self._choice.game
        table = self._games.tables.get(game or "")  # a finished game leaves memory after a while
        best = max(
            (each for each in self._games.unfinished() if not each.state.is_private), key=_rank, default=None
        )
        if game not in self._log.state.removed_games:
            if table:
                self._observe(table)
            is_on = table is not None and table.state.stage is not Stage.OVER
            if self._game_stays(best) if is_on else self._result_stays(best):
                return game
        return best.state.game if best else None

    def _observe(self, table: Table) -> None:
        choice, now = self._choice, self._runtime.now()
        if _players(table):
            choice.player_seen_at, choice.restarted_ms = now, None
        if _persons(table):
            choice.person_seen_at = now
        if table.state.stage is Stage.OVER and table.state.turns:
            choice.ended_ms = table.journal.updated

    def _game_stays(self, best: Table | None) -> bool:
        choice = self._choice
        if not self._is_recent(choice.player_seen_at):
            return False
        if choice.restarted_ms is not None:  # its players get a moment to come back, unless a game is made
            return best is not None and best.journal.created < choice.restarted_ms
        if self._is_recent(choice.person_seen_at):
            return True
        return best is None or not _persons(best)  # programs give way to people

    def _result_stays(self, best: Table | None) -> bool:
        if (ended_ms := self._choice.ended_ms) is None:
            return False
        is_being_read = self._is_recent(self._choice.player_seen_at)
        age = (self._runtime.unix_ms() - ended_ms) / 1000
        is_newer = best is not None and best.journal.created >= ended_ms
        if best and _players(best):  # another game is being played
            return not is_newer and is_being_read and age < RESULT_SECONDS
        if is_newer and not is_being_read:
            return False
        return age < limits.INVITATION_HOURS * 3600

    def _is_recent(self, moment: float) -> bool:
        return self._runtime.now() - moment < EMPTY_SECONDS


def _rank(table: Table) -> tuple[int, int, int]:
    return _persons(table), _players(table), table.journal.created


def _persons(table: Table) -> int:
    return sum(table.state.seats[seat].person is not None for seat in table.audience.seated)


def _players(table: Table) -> int:
    """Programs count here, and so does a host who has no seat, while nobody else is there."""
    return len(table.audience.seated) or int(table.host.is_present)
