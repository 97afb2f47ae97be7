"""From logs to the table, reading each log once and rating each game once."""

from collections.abc import Callable, Container, Mapping
from functools import partial
from hashlib import sha256
from pathlib import Path

import msgspec

from warlog.log.chain import Log
from warlog.projections.cache import Cache
from warlog.projections.standings.results import GameResult, result_of
from warlog.projections.standings.table import Standings
from warlog.protocol.standings import Table

VERSION = "standings 3"  # raise it whenever the same games would give other results or ratings


class CachedStandings:
    """For one thread at a time."""

    def __init__(self, cache_folder: Path) -> None:
        self._results: Cache[GameResult | None] = Cache(cache_folder / "results", GameResult | None, VERSION)
        self._snapshot: Cache[Standings] = Cache(cache_folder / "standings", Standings, VERSION)

    def is_current(self, logs: Mapping[str, object]) -> bool:
        return logs.keys() == self._results.entries.keys()

    def table(
        self,
        logs: Mapping[str, Callable[[], Log]],
        spellings: dict[str, str],
        now: int,
        removed: Container[str] = (),
    ) -> Table:
        """`logs` has a cache key for each finished game, and a way to read its log."""
        results = self._results.get_all({key: partial(_read_result, read) for key, read in logs.items()})
        # By game, so that a second copy of one does not count.
        by_game = {result.game: (result.time, result.game, key) for key, result in results.items() if result}
        keys = [key for _, game, key in sorted(by_game.values()) if game not in removed]

        def fold() -> Standings:
            standings = self._resume(keys, spellings) or Standings(spellings)
            for result in filter(None, map(results.get, keys[standings.games :])):
                standings.add(result)
            return standings

        return self._snapshot.get(_snapshot_key(keys, spellings), fold).table(now)

    def _resume(self, keys: list[str], spellings: dict[str, str]) -> Standings | None:
        """The last snapshot, if games have only been added after it."""
        for key, standings in self._snapshot.entries.items():
            if key == _snapshot_key(keys[: standings.games], spellings):
                return standings
        return None


def _read_result(read: Callable[[], Log]) -> GameResult | None:
    return result_of(read())


def _snapshot_key(keys: list[str], spellings: dict[str, str]) -> str:
    return sha256(msgspec.msgpack.encode((keys, spellings))).hexdigest()
