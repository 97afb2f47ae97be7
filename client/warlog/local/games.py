"""Finds a game on this machine: a file, a store, or a copy kept after playing."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from warlog.client.console.printing import warn
from warlog.client.data.folder import Home
from warlog.client.data.receipts import stored_receipts
from warlog.client.joining.seating import by_prefix
from warlog.log.chain import Log, read_chain
from warlog.log.receipts import Receipts
from warlog.log.replay_file import read_replay
from warlog.projections.summaries import cached_summaries, summaries_in_replay
from warlog.protocol.summary import Summary, is_game_id
from warlog.rules.errors import InputError, WarlogError
from warlog.rules.events import GameCreated
from warlog.rules.state import Stage
from warlog.server.group.reading import read_group
from warlog.server.group.state import Group
from warlog.server.storage.repair import read_store
from warlog.server.storage.store import Store

_warn_once = cache(warn)


def read_own_group(home: Home, warn_of_damage: Callable[[str], None] = _warn_once) -> Group:
    """That of this folder's server, as far as it can be read. It is empty if there is none."""
    path = home.server_store
    if not _has_content(path):
        return Group()
    return read_store(path, read_group, warn_of_damage, checks_games=False)


def removed_games(home: Home, warn_of_damage: Callable[[str], None] = _warn_once) -> frozenset[str]:
    with suppress(WarlogError):  # a store that cannot be read does not hide the other games
        return read_own_group(home, warn_of_damage).removed_games
    return frozenset()


def stored_games(home: Home, *, with_removed: bool = False) -> dict[str, tuple[Path, Summary]]:
    """By id, with the store that each is in."""
    found = [*_read_uncached([home.server_store]), *local_games(home)]
    hidden = frozenset() if with_removed else removed_games(home)
    return {game.game: (path, game) for path, game in found if game.game not in hidden}


def local_games(home: Home) -> list[tuple[Path, Summary]]:
    """The games of `warlog play`, with the store that each is in."""
    stores = home.local_stores()
    # An open store's newest moves are in a second file, so its own size and time say nothing.
    still_open = [path for path in stores if Path(f"{path}-wal").exists()]
    closed = [path for path in stores if path not in still_open]
    return [*cached_summaries(home.cache / "local", closed, _summaries_in_store), *_read_uncached(still_open)]


def check_keys(home: Home, typed: str) -> None:
    """Raises if a `play` game whose id begins so is unfinished, and only its key keeps it from going on."""
    for _, game in local_games(home):
        if game.game.startswith(typed) and game.stage is Stage.PLAYING and not home.host_key(game.game):
            raise WarlogError(
                f"Game {game.game} is unfinished, but its key in {home.folder / 'tickets'} is missing or "
                "damaged. It can be resumed once that folder is restored from a backup."
            )


def all_games(home: Home, *, removed: bool = False) -> list[Summary]:
    """Newest first: those that the owner has not removed, or else only the `removed` ones."""
    stored, hidden = stored_games(home, with_removed=True), removed_games(home)
    copies = [path for path in home.replays.glob("*.warlog") if path.stem not in stored]
    found = [*stored.values(), *cached_summaries(home.cache / "replays", copies, summaries_in_replay)]
    games = (game for _, game in found if (game.game in hidden) == removed)
    return sorted(games, key=lambda game: -game.updated)


def _has_content(store: Path) -> bool:
    """A server that could not start leaves an empty file."""
    return store.exists() and (store.stat().st_size > 0 or Path(f"{store}-wal").exists())


def _read_uncached(stores: list[Path]) -> list[tuple[Path, Summary]]:
    found: list[tuple[Path, Summary]] = []
    for path in stores:
        with suppress(WarlogError):  # a damaged store does not hide the others
            found += ((path, game) for game in _summaries_in_store(path))
    return found


def _summaries_in_store(path: Path) -> list[Summary]:
    if not _has_content(path):
        return []
    try:
        return read_store(path, Store.summaries, _warn_once)
    except WarlogError as error:
        warn(f"skipped {path.name}: {error}")
        raise


def find_game(game: str, home: Home) -> tuple[Log, bool]:
    """The log, and whether it is of a stored game that is still being played."""
    if not is_game_id(game.lower()) or Path(game).is_file():
        return read_replay(Path(game)), False
    stored = stored_games(home, with_removed=True)
    copies = [path.stem for path in home.replays.glob("*.warlog")]
    game = by_prefix(
        [*stored, *copies], game, f'"{game}" is neither a file nor a stored game. See `warlog games`.'
    )
    if game not in stored:
        return read_replay(home.replay_of(game)), False

    def read(store: Store) -> tuple[Log, bool]:
        return read_chain(store.records(game)), not store.is_finished(game)

    try:
        return read_store(stored[game][0], read, _warn_once)
    except WarlogError as error:
        raise InputError(str(error)) from error


def receipts_for(log: Log, home: Home) -> list[Receipts]:
    first = log.records[0].record.events if log.records else ()
    games = [event.game for event in first if isinstance(event, GameCreated) and is_game_id(event.game)]
    return stored_receipts(home, games[0]) if games else []
