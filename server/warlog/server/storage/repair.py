"""A damaged store: what can still be read is copied to a new one, and the rest is rebuilt from the logs."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from attrs import evolve as replace

from warlog.log.chain import read_chain
from warlog.log.codec import DecodeError
from warlog.log.decoder import TOLERANT
from warlog.log.timeline import playable
from warlog.protocol.summary import Summary, summarize
from warlog.rules.dice import commit, secret_from_seed
from warlog.rules.errors import WarlogError
from warlog.rules.settings import Mode
from warlog.rules.state import Stage
from warlog.server.storage.migrations import OLDEST_REPAIR_VERSION, version_of
from warlog.server.storage.store import GROUP_LOG, Keys, Store, Write

T = TypeVar("T")

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_BATCH = 500
_LONGEST_GAP = 50_000  # rows: more than one lost page can hide, unless it is a table's first
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table'"
# One step through the index for each game, however many records it has.
_LOGGED_GAMES = """
WITH RECURSIVE found(id) AS (
    SELECT min(game) FROM records
    UNION ALL SELECT (SELECT min(game) FROM records WHERE game > id) FROM found WHERE id IS NOT NULL
) SELECT id FROM found WHERE id IS NOT NULL
"""


def read_store(path: Path, task: Callable[[Store], T], warn: Callable[[str], None]) -> T:
    """For a command that only reads. It works on a mended copy if it must, and leaves the store as it is."""
    try:
        with Store(path, read_only=True) as store:
            with _unless_damaged():
                if not _lacking_summaries(store):
                    return task(store)
            with _salvaged(store) as mended:
                warn(f"{path} is damaged. This is what can be rebuilt from its logs.")
                return task(mended)
    except sqlite3.Error as error:
        raise WarlogError(f"{path} cannot be read: {error}. Restore it from a backup.") from error


def repair(path: Path) -> str | None:
    """For a server that is about to start. If the store had to be mended, a few sentences that say so."""
    try:
        with Store(path, up_to=1) as store:  # damage could stop a migration, so that comes afterwards
            with _unless_damaged():
                is_whole = store.db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
                if is_whole and not _lacking_summaries(store):
                    return None
            with _salvaged(store) as mended:
                kept = _keep_copy(path)
                mended.db.backup(store.db)  # one transaction, so a crash leaves the old store or the new
                lost = sum(summary.damaged for summary in mended.summaries())
    except (sqlite3.Error, OSError) as error:
        raise WarlogError(
            f"{path} is damaged and cannot be mended: {error}. Use another folder with --data."
        ) from error
    losses = f" {lost:,} of its games cannot go on; `warlog games` marks them." if lost else ""
    return f"{path} was damaged, and has been rebuilt from its logs.{losses} The old file is {kept.name}."


def _keep_copy(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    kept = next(name for name in names if not name.exists())
    for ending in ("", "-wal"):
        with suppress(FileNotFoundError):
            shutil.copy(f"{path}{ending}", f"{kept}{ending}")
    return kept


@contextmanager
def _unless_damaged() -> Iterator[None]:
    """Gives up the block at damage. A locked or failing disk is no damage: its rows are still there."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGE:
            raise


def _lacking_summaries(store: Store) -> list[str]:
    """The games that have a log, and no sound row in the table of games."""
    logged = [game for (game,) in store.db.execute(_LOGGED_GAMES) if game != GROUP_LOG]
    sound = set()
    for game, finished, packed in store.db.execute("SELECT id, finished, CAST(summary AS BLOB) FROM games"):
        with suppress(DecodeError):
            summary: Summary = TOLERANT.decode(packed or b"", Summary)
            if summary.is_sound and (summary.game, summary.stage is Stage.OVER) == (game, finished):
                sound.add(game)
    return [game for game in logged if game not in sound]


def _salvaged(old: Store) -> Store:
    """In a private file, which goes when it is closed."""
    new = Store("", up_to=max(version_of(old.db), OLDEST_REPAIR_VERSION))
    try:
        _copy_rows(old.db, new.db)
        holed = [game for (game,) in new.db.execute("SELECT DISTINCT game FROM records WHERE hash = x''")]
        for game in dict.fromkeys([*_lacking_summaries(new), *holed]):
            if game != GROUP_LOG:
                _rebuild(new, game)
    except BaseException:
        new.close()
        raise
    return new


def _copy_rows(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    with new:
        new.execute("BEGIN")
        for (table,) in {*new.execute(_TABLES)} & {*old.execute(_TABLES)}:
            for row in _readable_rows(old, table):
                with suppress(sqlite3.IntegrityError):
                    new.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        # A log that has lost its end must not pass for whole, or its game would go back in time.
        with _unless_damaged():
            for key in old.execute("SELECT game, seq FROM records"):  # from the index alone
                with suppress(sqlite3.IntegrityError):
                    new.execute("INSERT INTO records VALUES (?, ?, x'', x'')", key)


def _readable_rows(db: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    """A batch at a time, and row by row where a batch runs into damage."""
    start = good = 1
    while start - good < _LONGEST_GAP:
        rows = None
        with _unless_damaged():
            query = f"SELECT rowid, * FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT {_BATCH}"
            rows = db.execute(query, (start,)).fetchall()
        if rows is None:
            rows = []
            for rowid in range(start, start := start + _BATCH):
                with _unless_damaged():
                    rows += db.execute(f"SELECT rowid, * FROM {table} WHERE rowid = ?", (rowid,))
        elif not rows:
            return
        if rows:
            start = good = max(start, rows[-1][0] + 1)
        yield from (row[1:] for row in rows)


def _rebuild(store: Store, game: str) -> None:
    """The log gives the summary, and the secret too once the game is over. The host's token is not in it."""
    log, timeline = playable(read_chain(store.records(game)))
    summary, secret = Summary(game, Stage.LOBBY, "?", Mode.WORLD, (), 0, 0, None, None, 0, b""), b""
    if state := timeline.state:
        summary = summarize(state, log.records[-1].record.time)
        if state.outcome or state.seed is not None:
            secret = state.outcome.secret if state.outcome else secret_from_seed(state.seed or 0)
    if log.fault and (known := [old for old in store.summaries(1, game) if old.game == game]):
        summary = known[0]  # it knows more than a part of the log does
    keys = Keys(secret, b"", game.encode()) if store.is_finished(game) is None else None
    is_lost = log.fault or commit(secret if keys else store.keys(game)[0].secret) != summary.commitment
    store.commit([Write(game, summary=replace(summary, game=game, damaged=bool(is_lost)), keys=keys)])
