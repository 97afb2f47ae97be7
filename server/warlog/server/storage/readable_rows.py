"""Copies every row that can still be read from a damaged store."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from warlog.protocol.summary import is_game_id
from warlog.server.storage.soundness import (
    unless_damaged,
)
from warlog.server.storage.store import GROUP_LOG

_BATCH = 500
_LONGEST_GAP = 50_000  # rows: more than one lost page can hide, unless it is a table's first
_MOST_ROWS_IN_PAGE = 100
_TYPES = {"TEXT": str, "INTEGER": int, "BLOB": bytes}
INSERT_HOLE = "INSERT INTO records VALUES (?, ?, x'', x'')"  # stands for a record that is lost


def copy_rows(sources: Sequence[sqlite3.Connection], new: sqlite3.Connection) -> None:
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
                        new.execute(INSERT_HOLE, (game, seq))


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
