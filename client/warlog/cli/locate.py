"""Finds a game on this machine: a file, a store, or a copy kept after playing."""

import sqlite3
from pathlib import Path

from attrs import evolve

from warlog.cli.printing import warn
from warlog.client.home import Home
from warlog.client.receipt_book import stored_receipts
from warlog.client.seating import by_prefix
from warlog.log.chain import Log, read_chain
from warlog.log.receipts import Receipts
from warlog.log.replay_file import read_replay
from warlog.log.timeline import playable_prefix
from warlog.protocol.summary import Summary, is_game_id, summarize
from warlog.rules.errors import InputError, WarlogError
from warlog.rules.events import GameCreated
from warlog.rules.fold import fold
from warlog.server.store import Store


def stored_games(home: Home) -> dict[str, tuple[Path, Summary]]:
    """By id, with the store that each is in. A damaged store does not hide the others."""
    found: dict[str, tuple[Path, Summary]] = {}
    for path in home.stores():
        try:
            with Store(path, read_only=True) as store:
                found |= {summary.game: (path, summary) for summary in store.summaries()}
        except (WarlogError, sqlite3.Error) as error:
            warn(f"skipped {path.name}: {error}")
    return found


def all_games(home: Home) -> list[Summary]:
    """Newest first."""
    games = {game: summary for game, (_, summary) in stored_games(home).items()}
    for path in home.replays.glob("*.warlog"):
        if path.stem not in games and (summary := _summary_of(path)):
            games[path.stem] = summary
    return sorted(games.values(), key=lambda summary: -summary.updated)


def _summary_of(path: Path) -> Summary | None:
    try:
        log = playable_prefix(read_replay(path))
    except InputError:
        return None
    if not log.records:
        return None
    summary = summarize(fold(sealed.record.events for sealed in log.records), log.records[-1].record.time)
    return evolve(summary, game=path.stem, damaged=not log.finished)


def open_game(game: str, data: Path | None) -> Log:
    return find_game(game, Home(data))[0]


def find_game(game: str, home: Home) -> tuple[Log, bool]:
    """The log, and whether it is of a stored game that is still being played."""
    if Path(game).is_file() or not is_game_id(game.lower()):
        return read_replay(Path(game)), False
    stored = stored_games(home)
    copies = [path.stem for path in home.replays.glob("*.warlog")]
    game = by_prefix(
        [*stored, *copies], game, f'"{game}" is neither a file nor a stored game. See `warlog games`.'
    )
    if game not in stored:
        return read_replay(home.replay_of(game)), False
    try:
        with Store(stored[game][0], read_only=True) as store:
            return read_chain(store.records(game)), not store.is_finished(game)
    except sqlite3.Error as error:
        raise InputError(f"{stored[game][0]} is damaged: {error}. Restore it from a backup.") from error


def receipts_for(log: Log, data: Path | None) -> list[Receipts]:
    first = log.records[0].record.events if log.records else ()
    games = [event.game for event in first if isinstance(event, GameCreated) and is_game_id(event.game)]
    return stored_receipts(Home(data), games[0]) if games else []
