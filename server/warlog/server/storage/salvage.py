"""Makes a new store from a damaged one's readable rows, and rebuilds the rest from the logs."""

import sqlite3
from contextlib import ExitStack, suppress
from pathlib import Path

from attrs import evolve as replace

from warlog.log.chain import Log, read_chain
from warlog.log.codec import DecodeError
from warlog.log.record import Sealed, digest
from warlog.log.timeline import playable
from warlog.log.upgrade import decode_record
from warlog.protocol.summary import Summary, summarize
from warlog.rules.dice import commit, secret_from_seed
from warlog.rules.settings import Mode
from warlog.rules.state import Stage
from warlog.server.storage.damaged_file import patched_copy
from warlog.server.storage.migrations import OLDEST_REPAIR_VERSION, STORE_VERSION
from warlog.server.storage.readable_rows import INSERT_HOLE, copy_rows
from warlog.server.storage.soundness import (
    has_tables_in_place,
    lacking_summaries,
    version_by_schema,
)
from warlog.server.storage.store import GROUP_LOG, Keys, Store, Write, readable_version


def salvaged(path: Path, *, is_served: bool = False) -> Store:
    """The new store is a temporary file, which is deleted when it is closed."""
    with ExitStack() as stack, ExitStack() as on_failure:
        old = stack.enter_context(Store(path, read_only=True)).db if is_served else None
        sources = [old := old or stack.enter_context(patched_copy(path))]
        if not is_served and not has_tables_in_place(old):
            sources.append(stack.enter_context(patched_copy(path, with_new_schema=True)))
        version = max(readable_version(old, path), version_by_schema(old)) or STORE_VERSION
        new = on_failure.enter_context(Store("", up_to=max(version, OLDEST_REPAIR_VERSION)))
        with new.db:
            new.db.execute("BEGIN")
            copy_rows(sources, new.db)
            _mark_lost_ends(new)
        for game in dict.fromkeys([*lacking_summaries(new), *_broken_logs(new.db)]):
            _rebuild(new, game)
        on_failure.pop_all()
    return new


def _mark_lost_ends(store: Store) -> None:
    """Where the index is lost too, a game's summary may still tell of a later record than its log has."""
    for (game,) in store.db.execute("SELECT id FROM games").fetchall():
        seq, summary = store.last_seq(game), store.summary(game)
        ends = [(body, kept) for body, kept in store.records(game, seq) if kept]
        if seq < 0 or (ends and summary and _is_ahead(summary, *ends[0]) and not _has_time(store, summary)):
            store.db.execute(INSERT_HOLE, (game, seq + 1))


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
