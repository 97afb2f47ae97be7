"""Games in SQLite. Records can be added and read, and the database itself refuses anything else."""

import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Protocol, Self, get_args

from attrs import frozen

from warlog.log.codec import DecodeError, pack
from warlog.log.decoder import TOLERANT
from warlog.log.files import can_open_store_in
from warlog.protocol.summary import Summary
from warlog.rules.errors import WarlogError
from warlog.rules.events import PrivateTalk
from warlog.rules.state import Stage
from warlog.server.storage.migrations import STORE_VERSION, migrate, version_of

GROUP_LOG = "+group"  # the id of the group's own log among the records, which no game can have

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_MOST_VERSIONS = 100  # a higher one is damage, not a later release
_LONG = 2**20  # bytes in a record
_ROWS_PER_INSERT = 100
_PRIVATE_TALK = [pack("type") + pack(kind.tag) for kind in get_args(PrivateTalk)]


class SealedRecord(Protocol):
    @property
    def seq(self) -> int: ...

    @property
    def body(self) -> bytes: ...

    @property
    def hash(self) -> bytes: ...


@frozen
class Keys:
    """What a game keeps outside its log."""

    secret: bytes
    host_hash: bytes
    origin: bytes  # names the request that made the game, so that repeating it makes no second one


@frozen
class Write:
    """Everything that one step of one log stores. It lands whole or not at all."""

    game: str
    record: SealedRecord | None = None
    summary: Summary | None = None  # None leaves the stored one, here and below
    clock_used_ms: int | None = None
    token: tuple[int, bytes] | None = None  # a player, and the hash of their token from now on
    keys: Keys | None = None


class StoreDamaged(WarlogError):
    pass


def is_damage(error: Exception) -> bool:
    """A locked or failing disk is no damage: its rows are still there."""
    if isinstance(error, sqlite3.DatabaseError):
        return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE
    return isinstance(error, StoreDamaged | UnicodeDecodeError)  # SQLite's message may quote damaged text


def readable_version(db: sqlite3.Connection, path: Path | str) -> int:
    """0 if it is damaged. Raises for that of a later release."""
    if STORE_VERSION < (found := version_of(db)) < _MOST_VERSIONS:
        raise WarlogError(
            f"{path} has store format {found}, and this warlog reads format {STORE_VERSION}. "
            "Upgrade warlog to open it."
        )
    return found if 0 < found <= STORE_VERSION else 0


def _connect(path: Path | str, read_only: bool) -> sqlite3.Connection:
    # Even a reader makes files beside a WAL database. Where it cannot, and no writer has, nothing can change.
    is_immutable = read_only and not can_open_store_in(Path(path).parent) and not Path(f"{path}-wal").exists()
    place = f"{Path(path).resolve().as_uri()}?immutable=1" if is_immutable else path
    return sqlite3.connect(place, isolation_level=None, check_same_thread=False, timeout=2, uri=is_immutable)


class Store:
    def __init__(self, path: Path | str, *, read_only: bool = False, up_to: int = STORE_VERSION) -> None:
        """Opening a store for writing migrates it. What a reader needs is the same in every version."""
        try:
            with ExitStack() as on_failure:
                self.db = on_failure.enter_context(closing(_connect(path, read_only)))
                readable_version(self.db, path)
                if read_only:
                    self.db.execute("PRAGMA query_only = ON")
                else:
                    self.db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
                    self.db.execute("PRAGMA fullfsync = ON")  # on macOS, a plain sync stops short of the disk
                    migrate(self.db, up_to)
                on_failure.pop_all()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            failure = StoreDamaged if is_damage(error) else WarlogError
            raise failure(f"{path} cannot be opened: {error}. Use another folder with --data.") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()

    def commit(self, writes: Sequence[Write]) -> None:
        """One transaction. Repeating a write that did land, though it seemed to fail, is harmless."""
        try:
            with self.db:
                self.db.execute("BEGIN IMMEDIATE")
                self._insert_records(writes)
                for write in writes:
                    self._write_beside_log(write)
        except sqlite3.IntegrityError:
            fresh = [write for write in writes if not self._has_landed(write)]
            if len(fresh) == len(writes):
                raise
            self.commit(fresh)

    def _insert_records(self, writes: Sequence[Write]) -> None:
        """Many rows in each statement, since every statement gives up the GIL and waits to get it back."""
        rows = [(w.game, w.record.seq, w.record.body, w.record.hash) for w in writes if w.record]
        for start in range(0, len(rows), _ROWS_PER_INSERT):
            some = rows[start : start + _ROWS_PER_INSERT]
            self.db.execute(
                f"INSERT INTO records VALUES {', '.join(['(?, ?, ?, ?)'] * len(some))}", [*chain(*some)]
            )

    def _write_beside_log(self, write: Write) -> None:
        game, execute = write.game, self.db.execute
        if keys := write.keys:
            row = (game, keys.secret, keys.host_hash, keys.origin)
            execute("INSERT INTO games (id, secret, host_hash, origin) VALUES (?, ?, ?, ?)", row)
        if write.token:
            execute("INSERT OR REPLACE INTO tokens VALUES (?, ?, ?)", (game, *write.token))
        if write.summary:
            progress = (write.summary.stage is Stage.OVER, pack(write.summary), game)
            execute("UPDATE games SET finished = ?, summary = ? WHERE id = ?", progress)
        if write.clock_used_ms is not None:
            execute("UPDATE games SET clock_used_ms = ? WHERE id = ?", (write.clock_used_ms, game))

    def _has_landed(self, write: Write) -> bool:
        if (sealed := write.record) is None:
            return False
        query = "SELECT 1 FROM records WHERE game = ? AND seq = ? AND hash = ?"
        return self.db.execute(query, (write.game, sealed.seq, sealed.hash)).fetchone() is not None

    def unfinished(self) -> list[str]:
        return [game for (game,) in self.db.execute("SELECT id FROM games WHERE NOT finished ORDER BY rowid")]

    def finished(self) -> dict[str, bytes]:
        """Each finished game, with the hash of its last record."""
        last = "SELECT CAST(hash AS BLOB) FROM records WHERE game = id ORDER BY seq DESC LIMIT 1"
        return dict(self.db.execute(f"SELECT id, ({last}) FROM games WHERE finished"))

    def summaries(self, limit: int = -1, prefix: str = "") -> list[Summary]:
        """Unfinished games first, then the newest. One that cannot be read does not hide the others."""
        found: list[Summary] = []
        for (packed,) in self.db.execute(
            "SELECT summary FROM games WHERE substr(id, 1, ?) = ? ORDER BY finished, rowid DESC LIMIT ?",
            (len(prefix), prefix, limit),
        ):
            with suppress(DecodeError):
                found.append(_summary_in(packed))
        return found

    def summary(self, game: str) -> Summary | None:
        query = "SELECT CAST(summary AS BLOB) FROM games WHERE id = ?"
        for (packed,) in self.db.execute(query, (game,)).fetchall():
            with suppress(DecodeError):
                return _summary_in(packed or b"")
        return None

    def is_finished(self, game: str) -> bool | None:
        """None for a game that is not here."""
        row = self.db.execute("SELECT finished FROM games WHERE id = ?", (game,)).fetchone()
        return bool(row[0]) if row else None

    def made_by(self, origin: bytes) -> str | None:
        row = self.db.execute("SELECT id FROM games WHERE origin = ?", (origin,)).fetchone()
        return row[0] if row else None

    def keys(self, game: str) -> tuple[Keys, int]:
        """With the milliseconds of the current turn that had gone by at the last write."""
        query = "SELECT secret, host_hash, origin, clock_used_ms FROM games WHERE id = ?"
        secret, host_hash, origin, clock_used_ms = self.db.execute(query, (game,)).fetchone()
        return Keys(secret, host_hash, origin), clock_used_ms

    def tokens(self, game: str) -> dict[int, bytes]:
        return dict(self.db.execute("SELECT player, hash FROM tokens WHERE game = ?", (game,)))

    def old_tokens(self, game: str) -> set[bytes]:
        query = "SELECT hash FROM tokens JOIN old_tickets USING (hash) WHERE game = ?"
        return {token for (token,) in self.db.execute(query, (game,))}

    def game_with(self, token: bytes) -> str | None:
        """The unfinished game that knows this token."""
        query = "SELECT game FROM tokens JOIN games ON id = game WHERE hash = ? AND NOT finished"
        row = self.db.execute(query, (token,)).fetchone()
        return row[0] if row else None

    def old_tickets(self) -> set[bytes]:
        """The hashes of the seats' and hosts' tokens from before the store had a group."""
        return {token for (token,) in self.db.execute("SELECT hash FROM old_tickets")}

    def holds_private_talk(self, game: str) -> bool:
        """It looks for the events' tags in the stored bytes, which is far quicker than reading them."""
        query = "SELECT 1 FROM records WHERE game = ? AND instr(CAST(body AS BLOB), ?) LIMIT 1"
        return any(self.db.execute(query, (game, tag)).fetchall() for tag in _PRIVATE_TALK)

    def last_seq(self, game: str) -> int:
        """-1 for a log that is empty."""
        (seq,) = self.db.execute("SELECT max(seq) FROM records WHERE game = ?", (game,)).fetchone()
        return -1 if seq is None else int(seq)

    def records(self, game: str, start: int = 0, max_bytes: int | None = None) -> list[tuple[bytes, bytes]]:
        """Stored bytes and hashes, up to the record that takes them past `max_bytes`."""
        query = f"""SELECT CASE WHEN length(body) < {_LONG} THEN CAST(body AS BLOB) END,
                    CAST(hash AS BLOB), rowid FROM records WHERE game = ? AND seq >= ? ORDER BY seq"""
        found = []
        with closing(self.db.execute(query, (game, start))) as rows:
            for body, kept_hash, row in rows:
                if body is None:  # read this way, it does not hold the interpreter
                    with self.db.blobopen("records", "body", row, readonly=True) as blob:
                        body = blob.read()
                found.append((body, kept_hash))
                if max_bytes is not None and (max_bytes := max_bytes - len(body)) < 0:
                    break
        return found


@lru_cache(maxsize=1024)  # pages list the same games again and again
def _summary_in(packed: bytes) -> Summary:
    return TOLERANT.decode(packed, Summary)
