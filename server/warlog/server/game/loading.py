"""Folds a stored game: off the loop, and a page at a time, so that other reads get their turn."""

import sqlite3
from collections.abc import Callable
from functools import partial

import structlog

from warlog.log.chain import read_chain
from warlog.log.record import Sealed
from warlog.protocol import limits
from warlog.rules.dice import commit
from warlog.rules.errors import Refusal
from warlog.rules.invariants import broken_invariants
from warlog.server.game.huge_records import huge_battle
from warlog.server.game.journal import Journal
from warlog.server.game.table import Table
from warlog.server.game.tokens import Tokens
from warlog.server.holds import Holds
from warlog.server.storage.store import Store
from warlog.server.world import Done, Result, World, failed

_Loaded = Callable[[World], Table]  # a table is made on the loop, since it reads the world's clock

logger = structlog.get_logger()


def is_finished(store: Store, game: str) -> bool:
    if (finished := store.is_finished(game)) is None:
        raise Refusal("unknown_game", "The server has no such game. `warlog games ADDR` lists them.")
    return finished


def damaged() -> Refusal:
    return Refusal("damaged", "That game's log is damaged. `warlog audit` on the server says where.")


def load(world: World, game: str, done: Done[Table], journal: Journal | None = None) -> None:
    def page_read(result: Result[Journal | _Loaded]) -> None:
        try:
            so_far = result()
            if isinstance(so_far, Journal):
                return load(world, game, done, so_far)
            table = so_far(world)
        except (Refusal, sqlite3.OperationalError) as error:
            return done(failed(error))
        except Exception as error:
            # Only the kind of error is logged: its text might quote a record.
            logger.error("game is damaged", game=game, error=type(error).__name__)
            return done(failed(damaged()))
        return done(lambda: table)

    world.read(partial(_read_page, game, journal), page_read)


def _read_page(game: str, journal: Journal | None, store: Store) -> Journal | _Loaded:
    """The journal with one more page in it, as long as there is one."""
    if journal is None:
        is_finished(store, game)
        journal = Journal(store.keys(game)[0].secret)
    page = store.records(game, len(journal.hashes), limits.PAGE_BYTES)
    for body, kept_hash in page:
        if len(body) > limits.PAGE_BYTES and (entry := huge_battle(journal.head, body, kept_hash)):
            journal.add(entry)
        else:
            journal.add_stored(_next_record(journal, body, kept_hash))
    return journal if page else _finish(game, journal, store)


def _next_record(journal: Journal, body: bytes, kept_hash: bytes) -> Sealed:
    log = read_chain([(body, kept_hash)], len(journal.hashes), journal.head.hash)
    if log.fault and log.fault.is_too_new:
        reason = log.fault.reason
        raise Refusal("upgrade_needed", f"The server cannot open that game: {reason}. Upgrade the server.")
    if log.fault:
        raise ValueError(f"record {log.fault.seq} is bad or missing")
    return log.records[0]


def _finish(game: str, journal: Journal, store: Store) -> _Loaded:
    keys, clock_used_ms = store.keys(game)
    if broken_invariants(journal.state):
        raise ValueError("its position is impossible")
    if commit(keys.secret) != journal.state.commitment:
        logger.error("game has lost its secret", game=game)
        raise Refusal(
            "damaged", "The secret of that game's dice is lost, so it cannot go on. Its log is kept."
        )
    tokens = Tokens(store.tokens(game), store.clients(game))
    holds, rematch = Holds(store.holds(game)), store.made_by(journal.head.hash)
    return lambda world: Table(world, journal, keys, tokens, holds, clock_used_ms, rematch)
