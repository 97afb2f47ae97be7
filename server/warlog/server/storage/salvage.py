"""Copies what can be read of a damaged store to a new one, and rebuilds the rest from the logs."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from attrs import evolve as replace

from warlog.log.chain import Log, read_chain
from warlog.log.codec import DecodeError
from warlog.log.record import Sealed, digest
from warlog.log.timeline import playable
from warlog.log.upgrade import decode_record
from warlog.protocol.summary import Summary, is_game_id, summarize
from warlog.rules.dice import commit, secret_from_seed
from warlog.rules.settings import Mode
from warlog.rules.state import Stage
from warlog.server.storage.damaged_file import patched_copy
from warlog.server.storage.migrations import OLDEST_REPAIR_VERSION, STORE_VERSION
from warlog.server.storage.soundness import (
    has_tables_in_place,
    lacking_summaries,
    unless_damaged,
    version_by_schema,
)
from warlog.server.storage.store import GROUP_LOG, Keys, Store, Write, readable_version

_BATCH = 500
_LONGEST_GAP = 50_000  # rows: more than one lost page can hide, unless it is a table's first
_MOST_ROWS_IN_PAGE = 100
_TYPES = {"TEXT": str, "INTEGER": int, "BLOB": bytes}
_HOLE = "INSERT INTO records VALUES (?, ?, x'', x'')"  # stands for a record that is lost


def salvaged(path: Path, *, is_served: bool = False) -> Store:
    """In a private file, which goes when it is closed."""
    with ExitStack() as stack, ExitStack() as on_failure:
        old = stack.enter_context(Store(path, read_only=True)).db if is_served else None
        sources = [old := old or stack.enter_context(patched_copy(path))]
        if not is_served and not has_tables_in_place(old):
            sources.append(stack.enter_context(patched_copy(path, with_new_schema=True)))
        version = max(readable_version(old, path), version_by_schema(old)) or STORE_VERSION
        new = on_failure.enter_context(Store("", up_to=max(version, OLDEST_REPAIR_VERSION)))
        with new.db:
            new.db.execute("BEGIN")
            _copy_rows(sources, new.db)
            _mark_lost_ends(new)
        for game in dict.fromkeys([*lacking_summaries(new), *_broken_logs(new.db)]):
            _rebuild(new, game)
        on_failure.pop_all()
    return new


def _copy_rows(sources: Sequence[sqlite3.Connection], new: sqlite3.Connection) -> None:
    records = set()  # the old numbers of their rows
    for (table,) in new.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        columns = new.execute(
            'SELECT name, type, "notnull" OR pk FROM pragma_table_info(?)', (table,)
        ).fetchall()
        for old in sources:
            for rowid, *row in _readable_rows(old, table, [name for name, *_ in columns]):
                if _fits(row, columns):
                    with suppress(sqlite3.IntegrityError):
                        new.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
                        if table == "records":
                            records.add(rowid)
    # A log that has lost its end must not pass for whole, or its game would go back in time.
    for old in sources:
        with unless_damaged():
            for rowid, game, seq in old.execute("SELECT rowid, game, seq FROM records"):  # from the index
                if rowid not in records and _is_log(game) and isinstance(seq, int):
                    with suppress(sqlite3.IntegrityError):
                        new.execute(_HOLE, (game, seq))


def _fits(row: list[Any], columns: list[tuple[str, str, bool]]) -> bool:
    """Damage can give a value of any type, or the row of another table."""
    return all(
        _is_log(value) if name in ("id", "game") else isinstance(value, _TYPES[kind]) or not is_required
        for value, (name, kind, is_required) in zip(row, columns, strict=True)
    )


def _is_log(name: object) -> bool:
    return isinstance(name, str) and (name == GROUP_LOG or is_game_id(name))


def _readable_rows(db: sqlite3.Connection, table: str, columns: list[str]) -> Iterator[tuple[Any, ...]]:
    """A batch at a time, and row by row where a batch runs into damage."""
    select = f"SELECT rowid, {', '.join(columns)} FROM {table}"
    with unless_damaged():
        db.execute(f"{select} LIMIT 0")  # the table may be gone
        (pages,) = db.execute("PRAGMA page_count").fetchone()
        start = good = 1
        while start - good < min(_LONGEST_GAP, pages * _MOST_ROWS_IN_PAGE):
            rows = None
            with unless_damaged():
                rows = db.execute(
                    f"{select} WHERE rowid >= ? ORDER BY rowid LIMIT {_BATCH}", (start,)
                ).fetchall()
            if rows == []:
                return
            # A damaged row number is out of order, and would make the next batch skip sound rows.
            if rows and start <= (last := rows[-1][0]) < start + _LONGEST_GAP:
                start = last + 1
            else:
                rows = rows or []
                for rowid in range(start, start := start + _BATCH):
                    with unless_damaged():
                        rows += db.execute(f"{select} WHERE rowid = ?", (rowid,))
                rows = [row for row in rows if 0 < row[0] < start]
            if rows:
                good = start
            yield from rows


def _mark_lost_ends(store: Store) -> None:
    """Where the index is lost too, a game's summary may still tell of a later record than its log has."""
    for (game,) in store.db.execute("SELECT id FROM games").fetchall():
        seq, summary = store.last_seq(game), store.summary(game)
        ends = [(body, kept) for body, kept in store.records(game, seq) if kept]
        if seq < 0 or (ends and summary and _is_ahead(summary, *ends[0]) and not _has_time(store, summary)):
            store.db.execute(_HOLE, (game, seq + 1))


def _is_ahead(summary: Summary, body: bytes, kept_hash: bytes) -> bool:
    with suppress(DecodeError):
        last = Log((Sealed(decode_record(body), body, kept_hash),))
        return not last.finished and (
            summary.stage is Stage.OVER or summary.updated > last.records[0].record.time
        )
    return False


def _has_time(store: Store, summary: Summary) -> bool:
    """If the clock was set back, the latest time is not that of the last record."""
    return any(
        each.record.time >= summary.updated for each in read_chain(store.records(summary.game)).records
    )


def _broken_logs(db: sqlite3.Connection) -> list[str]:
    db.create_function("digest", 1, digest)
    query = """SELECT game FROM records WHERE game != ? GROUP BY game
               HAVING count(*) != max(seq) + 1 OR max(digest(body) != hash)"""
    return [game for (game,) in db.execute(query, (GROUP_LOG,))]


def _rebuild(store: Store, game: str) -> None:
    """The log gives the summary, and the secret too once the game is over. The host's token is not in it."""
    log, timeline = playable(read_chain(store.records(game)))
    summary, secret = Summary(game, Stage.LOBBY, "?", Mode.WORLD, (), 0, 0, None, None, 0, b""), b""
    if state := timeline.state:
        summary = summarize(state, log.records[-1].record.time)
        if state.outcome or state.seed is not None:
            secret = state.outcome.secret if state.outcome else secret_from_seed(state.seed or 0)
    if log.fault and (known := store.summary(game)) and known.is_sound:
        summary = known  # it knows more than a part of the log does
    keys = Keys(secret, b"", game.encode()) if store.is_finished(game) is None else None
    is_lost = log.fault or commit(secret if keys else store.keys(game)[0].secret) != summary.commitment
    store.commit([Write(game, summary=replace(summary, game=game, damaged=bool(is_lost)), keys=keys)])
