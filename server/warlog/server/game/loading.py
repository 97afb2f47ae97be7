"""Folds a stored game: off the event loop, and a page at a time, so that other reads get their turn."""

import gc
import sqlite3
from functools import partial

import structlog
from attrs import frozen

from warlog.log.chain import read_chain
from warlog.protocol import limits
from warlog.rules.dice import commit
from warlog.rules.errors import Refusal
from warlog.rules.invariants import broken_invariants
from warlog.server.game.huge_records import huge_battle
from warlog.server.game.journal import Journal
from warlog.server.game.tokens import Tokens
from warlog.server.storage.async_store import AsyncStore
from warlog.server.storage.store import Keys, Store

_LONG_LOG = 5_000  # records

logger = structlog.get_logger()


@frozen
class StoredGame:
    journal: Journal
    keys: Keys
    tokens: Tokens
    clock_used_ms: int = 0
    rematch: str | None = None


def is_finished(store: Store, game: str) -> bool:
    if (finished := store.is_finished(game)) is None:
        raise unknown_game()
    return finished


def unknown_game() -> Refusal:
    """A game that the asker may not see is refused in the same words."""
    return Refusal("unknown_game", "The server has no such game. `warlog games ADDR` lists them.")


def damaged() -> Refusal:
    return Refusal("damaged", "That game's log is damaged. On its computer, `warlog audit` says where.")


async def load(store: AsyncStore, game: str) -> StoredGame:
    try:
        journal = await store.read(partial(_empty_journal, game))
        while await store.read(partial(_fold_next_page, game, journal)):
            pass
        return await store.read(partial(_finish, game, journal))
    except (Refusal, sqlite3.OperationalError):
        raise
    except Exception as error:
        # Only the kind of error is logged: its text might quote a record.
        logger.error("game is damaged", game=game, error=type(error).__name__)
        raise damaged() from None


def _empty_journal(game: str, store: Store) -> Journal:
    is_finished(store, game)  # refuses an unknown game
    return Journal(store.keys(game)[0].secret)


def _fold_next_page(game: str, journal: Journal, store: Store) -> bool:
    """False once there is none."""
    page = store.records(game, len(journal.hashes), limits.PAGE_BYTES)
    for body, kept_hash in page:
        if len(body) > limits.PAGE_BYTES and (entry := huge_battle(journal.head, body, kept_hash)):
            journal.add(entry)
            continue
        log = read_chain([(body, kept_hash)], len(journal.hashes), journal.head.hash)
        if log.fault:
            raise ValueError(f"record {log.fault.seq} is bad or missing")
        journal.add_stored(log.records[0])
    if len(journal.hashes) >= _LONG_LOG > len(journal.hashes) - len(page):
        gc.collect(1)  # while the journal's lists are young, every small collection would walk them
    return bool(page)


def _finish(game: str, journal: Journal, store: Store) -> StoredGame:
    keys, clock_used_ms = store.keys(game)
    if broken_invariants(journal.state):
        raise ValueError("its position is impossible")
    if commit(keys.secret) != journal.state.commitment:
        logger.error("game has lost its secret", game=game)
        raise Refusal(
            "damaged", "The secret of that game's dice is lost, so it cannot go on. Its log is kept."
        )
    tokens, rematch = Tokens(store.tokens(game), store.old_tokens(game)), store.made_by(journal.head.hash)
    return StoredGame(journal, keys, tokens, int(clock_used_ms), rematch)
