"""Keeps the standings in step with a data folder's finished games. Its file may be deleted at any time."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from attrs import Factory, define

from warlog.cli.locate import local_games
from warlog.client.data.folder import Home, write_private
from warlog.log.chain import Log, read_chain
from warlog.log.replay_file import read_replay
from warlog.log.timeline import playable
from warlog.projections.standings.results import Result, result_of
from warlog.projections.standings.table import Standings, folded
from warlog.protocol.standings import Table
from warlog.rules.errors import InputError, WarlogError
from warlog.rules.state import Stage
from warlog.server.storage.repair import read_store
from warlog.server.storage.store import Store

REVISION = 1  # raise it whenever the same games would give other standings


@define
class _Kept:
    revision: int = REVISION
    results: dict[str, Result | None] = Factory(dict)  # by where the game was read from
    standings: Standings = Factory(Standings)


class Projection:
    """For one thread at a time."""

    def __init__(self, home: Home) -> None:
        self._home, self._path = home, home.cache / "standings"
        self._kept: _Kept | None = None

    def table(self) -> Table:
        kept = self._kept = self._kept or self._load()
        sources, same = self._sources(), spellings(self._home)
        if sources.keys() != kept.results.keys() or same != kept.standings.same:
            before = _by_game(kept.results)
            kept.results = {
                key: kept.results[key] if key in kept.results else _result(read)
                for key, read in sources.items()
            }
            now = _by_game(kept.results)
            fresh = sorted(
                (now[game] for game in now.keys() - before.keys()), key=lambda each: (each.time, each.game)
            )
            only_adds = before.keys() <= now.keys() and all(
                each.time > kept.standings.latest for each in fresh
            )
            if only_adds and same == kept.standings.same:
                for result in fresh:
                    kept.standings.add(result)
            else:
                kept.standings = folded(now, same)
            with suppress(OSError):
                write_private(self._path, msgspec.msgpack.encode(kept))
        return kept.standings.table(time.time_ns() // 1_000_000)

    def _load(self) -> _Kept:
        with suppress(OSError, msgspec.DecodeError):
            if (kept := msgspec.msgpack.decode(self._path.read_bytes(), type=_Kept)).revision == REVISION:
                return kept
        return _Kept()

    def _sources(self) -> dict[str, Callable[[], Log]]:
        """A copy is known by its size too, so that a damaged one is read again once it has been replaced."""
        home = self._home
        stores = {game.game: path for path, game in local_games(home) if game.stage is Stage.OVER}
        if home.server_store.exists():
            with suppress(WarlogError):
                stores |= dict.fromkeys(
                    read_store(home.server_store, Store.finished, _say_nothing), home.server_store
                )
        copies = (
            path for path in home.replays.glob("*.warlog") if path.stem not in stores and path.is_file()
        )
        sources: dict[str, Callable[[], Log]] = {
            game: partial(_stored, path, game) for game, path in stores.items()
        }
        return sources | {
            f"{path.name!a} {path.stat().st_size}": partial(read_replay, path) for path in copies
        }


def _say_nothing(_: str) -> None:
    """`warlog games` tells of a damaged store."""


def _stored(path: Path, game: str) -> Log:
    return read_store(path, lambda store: read_chain(store.records(game)), _say_nothing)


def _result(read: Callable[[], Log]) -> Result | None:
    try:
        log, timeline = playable(read())
    except WarlogError:
        return None
    return result_of(timeline) if log.finished and not log.fault else None


def _by_game(results: dict[str, Result | None]) -> dict[str, Result]:
    return {result.game: result for result in results.values() if result}


def spellings(home: Home) -> dict[str, str]:
    try:
        return msgspec.json.decode(home.spellings.read_bytes(), type=dict[str, str])
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError as error:
        raise InputError(f"{home.spellings} cannot be read: {error}. Mend it, or delete it.") from None


def merge(home: Home, spelling: str, name: str) -> None:
    """To merge a spelling with itself parts it again."""
    same = spellings(home)
    same.pop(spelling.casefold(), None)
    if spelling != name:
        name = same.get(name.casefold(), name)
        same = {old: name if new.casefold() == spelling.casefold() else new for old, new in same.items()}
        same[spelling.casefold()] = name
    write_private(home.spellings, msgspec.json.format(msgspec.json.encode(same)))
