"""What is true of a store that is not damaged."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from warlog.log.codec import DecodeError
from warlog.log.decoder import TOLERANT
from warlog.protocol.summary import Summary
from warlog.rules.state import Stage
from warlog.server.storage.migrations import OLDEST_REPAIR_VERSION, STORE_VERSION, version_of
from warlog.server.storage.store import GROUP_LOG, Store, is_damage

# One step through the index for each game, however many records it has.
_LOGGED_GAMES = """
WITH RECURSIVE found(id) AS (
    SELECT min(game) FROM records
    UNION ALL SELECT (SELECT min(game) FROM records WHERE game > id) FROM found WHERE id IS NOT NULL
) SELECT id FROM found WHERE id IS NOT NULL
"""


@contextmanager
def unless_damaged() -> Iterator[None]:
    """Gives up the block at damage."""
    try:
        yield
    except Exception as error:
        if not is_damage(error):
            raise


def is_whole(store: Store) -> bool:
    """Whether the store shows no damage. This reads the whole file."""
    stated, shown = version_of(store.db), version_by_schema(store.db)
    return (
        0 < stated <= shown <= max(stated, OLDEST_REPAIR_VERSION)
        and store.db.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
        and not lacking_summaries(store)
    )


def lacking_summaries(store: Store) -> list[str]:
    """The games that have a log, and no sound row in the table of games."""
    logged = [game for (game,) in store.db.execute(_LOGGED_GAMES) if game != GROUP_LOG]
    sound = set()
    for game, finished, packed in store.db.execute("SELECT id, finished, CAST(summary AS BLOB) FROM games"):
        with suppress(DecodeError):
            summary: Summary = TOLERANT.decode(packed or b"", Summary)
            if summary.is_sound and (summary.game, summary.stage is Stage.OVER) == (game, finished):
                sound.add(game)
    return [game for game in logged if game not in sound]


def version_by_schema(db: sqlite3.Connection) -> int:
    """The latest store version whose tables and triggers it has, or 0."""
    with unless_damaged():
        found = _schema(db).keys()
        return max((v for v in range(1, STORE_VERSION + 1) if _new_schema(v).keys() <= found), default=0)
    return 0


def has_tables_in_place(db: sqlite3.Connection) -> bool:
    """Whether the tables of version 1 are declared as in a new store, and start on the same pages."""
    with unless_damaged():
        return _new_schema(1).items() <= _schema(db).items()
    return False


def _schema(db: sqlite3.Connection) -> dict[str, int]:
    """Each declaration, with its first page. Releases have indented them differently."""
    rows = db.execute("SELECT type, name, tbl_name, sql, rootpage FROM sqlite_master")
    return {"".join("".join(map(str, declared)).split()): page for *declared, page in rows}


@cache
def _new_schema(version: int) -> dict[str, int]:
    with Store(":memory:", up_to=version) as store:
        return _schema(store.db)
