"""Brings a store up to date. Its `user_version` counts the migrations that it has had.

Add a migration at the end, and never change one that has been released.
"""

import sqlite3
from collections.abc import Callable, Iterator

from warlog.log.chain import read_chain
from warlog.log.record import Head, Sealed
from warlog.log.timeline import playable
from warlog.rules.commands import HoldSeat
from warlog.rules.dice import commit
from warlog.rules.state import Stage, State


def _create_tables(db: sqlite3.Connection) -> None:
    db.execute(
        """CREATE TABLE games (
            id TEXT PRIMARY KEY,
            secret BLOB NOT NULL,
            host_hash BLOB NOT NULL,
            origin BLOB NOT NULL UNIQUE,
            finished INTEGER NOT NULL DEFAULT 0,
            clock_used_ms INTEGER NOT NULL DEFAULT 0,
            summary BLOB
        )"""
    )
    db.execute(
        """CREATE TABLE records (
            game TEXT NOT NULL, seq INTEGER NOT NULL, body BLOB NOT NULL, hash BLOB NOT NULL,
            PRIMARY KEY (game, seq)
        )"""
    )
    db.execute(
        """CREATE TABLE tokens (
            game TEXT NOT NULL, player INTEGER NOT NULL, hash BLOB NOT NULL,
            PRIMARY KEY (game, player)
        )"""
    )
    db.execute(
        """CREATE TRIGGER records_never_change BEFORE UPDATE ON records
        BEGIN SELECT RAISE(ABORT, 'records are never changed'); END"""
    )
    db.execute(
        """CREATE TRIGGER records_never_go BEFORE DELETE ON records
        BEGIN SELECT RAISE(ABORT, 'records are never deleted'); END"""
    )
    # INSERT OR REPLACE slips past the other two triggers.
    db.execute(
        """CREATE TRIGGER records_are_never_replaced BEFORE INSERT ON records
        WHEN EXISTS (SELECT 1 FROM records WHERE game = NEW.game AND seq = NEW.seq)
        BEGIN SELECT RAISE(ABORT, 'records are never replaced'); END"""
    )


def _add_holds(db: sqlite3.Connection) -> None:
    """Release 1.1 added this table to stores of version 1 too, so it may exist."""
    db.execute(
        """CREATE TABLE IF NOT EXISTS holds (
            game TEXT NOT NULL, name TEXT NOT NULL, colour INTEGER NOT NULL, ended_by TEXT,
            PRIMARY KEY (game, name)
        )"""
    )


def _make_room_for_people(db: sqlite3.Connection) -> None:
    """The tokens that exist so far let their devices into the group. No later token does."""
    db.execute("CREATE TABLE old_tickets (hash BLOB NOT NULL UNIQUE)")
    db.execute(
        """INSERT INTO old_tickets SELECT hash FROM tokens
        UNION SELECT host_hash FROM games WHERE length(host_hash) > 0"""
    )
    _move_holds_into_logs(db)


def _move_holds_into_logs(db: sqlite3.Connection) -> None:
    """Held seats become events, and the lists of features go."""
    _add_holds(db)
    games = "SELECT id FROM games WHERE NOT finished AND id IN (SELECT game FROM holds)"
    for (game,) in db.execute(games).fetchall():
        try:
            records = list(_hold_records(db, game))
        except Exception:  # damage in one lobby costs its holds, and must not close the whole store
            continue
        rows = [(game, sealed.record.seq, sealed.body, sealed.hash) for sealed in records]
        db.executemany("INSERT INTO records VALUES (?, ?, ?, ?)", rows)
    for table in ("holds", "features", "clients"):
        db.execute(f"DROP TABLE IF EXISTS {table}")


def _hold_records(db: sqlite3.Connection, game: str) -> Iterator[Sealed]:
    (secret,) = db.execute("SELECT secret FROM games WHERE id = ?", (game,)).fetchone()
    stored = db.execute("SELECT body, hash FROM records WHERE game = ? ORDER BY seq", (game,)).fetchall()
    holds = "SELECT colour, name FROM holds WHERE game = ? AND ended_by IS NULL ORDER BY colour"
    log, timeline = playable(read_chain(stored))
    state = timeline.state
    if log.fault or state is None or state.stage is not Stage.LOBBY or commit(secret) != state.commitment:
        return
    head, time = Head(secret, state, log.records[-1].hash), log.records[-1].record.time
    for seat, name in _held_seats(state, dict(db.execute(holds, (game,)).fetchall())).items():
        sealed, head = head.append(None, HoldSeat(seat, name), "", time)
        yield sealed


def _held_seats(state: State, names_by_colour: dict[int, str]) -> dict[int, str]:
    """Each name had the open seat of its old colour, or else any open seat that was left."""
    seats = {seat.colour: index for index, seat in enumerate(state.seats) if seat.is_open}
    held = {seats[colour]: name for colour, name in names_by_colour.items() if colour in seats}
    others = [name for colour, name in names_by_colour.items() if colour not in seats]
    return held | dict(zip([seat for seat in seats.values() if seat not in held], others, strict=False))


MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [_create_tables, _add_holds, _make_room_for_people]
STORE_VERSION = len(MIGRATIONS)
# A repair copies a store into at least this version. One of version 1 may have holds, which would be lost.
OLDEST_REPAIR_VERSION = 2


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection, up_to: int) -> None:
    """One transaction, so a crash leaves the store as it was."""
    if version_of(db) >= up_to:
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        for migration in MIGRATIONS[version_of(db) : up_to]:
            migration(db)
        db.execute(f"PRAGMA user_version = {up_to}")
