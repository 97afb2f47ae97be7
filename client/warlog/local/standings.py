"""The standings of the finished games in a data folder."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from warlog.client.data.folder import Home
from warlog.client.data.spellings import merge_spelling, read_spellings
from warlog.local.games import local_games, removed_games
from warlog.log.chain import Log, read_chain
from warlog.log.replay_file import read_replay
from warlog.projections.cache import file_key
from warlog.protocol.standings import Table
from warlog.rules.errors import InputError, WarlogError
from warlog.rules.state import Stage
from warlog.server.storage.repair import read_store
from warlog.server.storage.store import Store

if TYPE_CHECKING:
    from warlog.projections.standings.cached import CachedStandings


class LocalStandings:
    def __init__(self, home: Home) -> None:
        self._home, self._lock = home, Lock()

    def table(self) -> Table:
        """It may have every game to read, so servers and screens call it in a thread."""
        home, spellings = self._home, read_spellings(self._home)
        removed = removed_games(home, _ignore_warning)
        finished_logs = partial(_finished_logs, home, removed)

        def count(logs: dict[str, Callable[[], Log]]) -> Table:
            return self._cached.table(logs, spellings, time.time_ns() // 1_000_000, removed)

        def count_if_unchanged(store: Store) -> Table | None:
            return count(logs) if (logs := finished_logs(store)) and self._cached.is_current(logs) else None

        with self._lock:
            if (path := home.server_store).exists():
                with suppress(WarlogError):  # a store that cannot be read does not hide the other games
                    # Checking every game for damage is slow, so it waits for a change.
                    table = read_store(path, count_if_unchanged, _ignore_warning, checks_games=False)
                    return table or read_store(
                        path, lambda store: count(finished_logs(store)), _ignore_warning
                    )
            return count(finished_logs(None))

    def merge(self, spelling: str, name: str) -> None:
        people = (player.name.casefold() for player in self.table().players if not player.is_bot)
        if spelling.casefold() not in {*read_spellings(self._home), *people}:
            raise InputError(f'Nobody in the standings is called "{spelling}".')
        merge_spelling(self._home, spelling, name)

    @cached_property
    def _cached(self) -> "CachedStandings":
        import warlog.odds  # noqa: F401 (on a thread the package comes first, as in `in_odds_thread`)
        from warlog.projections.standings.cached import CachedStandings  # it loads numpy and openskill

        return CachedStandings(self._home.cache)


def _finished_logs(
    home: Home, removed: frozenset[str], server_store: Store | None
) -> dict[str, Callable[[], Log]]:
    """A cache key for each finished game, and a way to read its log."""
    logs: dict[str, Callable[[], Log]] = {}
    stored = set()
    for path, game in local_games(home):
        if game.stage is Stage.OVER:
            key = f"{game.game} {game.commitment.hex()} {game.updated}"
            logs[key] = partial(_open_and_read, path, game.game)
            stored.add(game.game)
    if server_store:
        for game_id, last_hash in server_store.finished().items():
            # A damaged store may have lost all the records of a game.
            logs[f"{game_id} {(last_hash or b'').hex()}"] = partial(_read, game_id, server_store)
            stored.add(game_id)
    for path in home.replays.glob("*.warlog"):
        if path.stem not in stored and path.stem not in removed and path.is_file():
            logs[file_key(path)] = partial(read_replay, path)
    return logs


def _read(game: str, store: Store) -> Log:
    log = read_chain(store.records(game))
    if log.fault:  # not cached, because a backup would restore the game under the same key
        raise WarlogError(f"Game {game} is damaged at record {log.fault.seq}.")
    return log


def _open_and_read(store_path: Path, game: str) -> Log:
    return read_store(store_path, partial(_read, game), _ignore_warning)


def _ignore_warning(_: str) -> None:
    """`warlog games` reports a damaged store. Here the warning could land on a full screen."""
