"""Puts each record of one game on disk, and tries again until it is there."""

import structlog

from warlog.protocol.summary import summarize
from warlog.rules.state import State
from warlog.server.game.audience import Audience
from warlog.server.game.clock import TurnClock
from warlog.server.game.journal import Entry, Journal
from warlog.server.game.runtime import Runtime
from warlog.server.storage.async_store import AsyncStore
from warlog.server.storage.store import Write

CLOCK_SAVE_SECONDS = 2.0  # the most that a crash can give back to the player to move
SUMMARY_SAVE_SECONDS = 30.0  # the most by which a stored game's time of last play is behind

logger = structlog.get_logger()


class Saver:
    def __init__(
        self, runtime: Runtime, store: AsyncStore, journal: Journal, clock: TurnClock, audience: Audience
    ) -> None:
        self.trouble: str | None = None  # for the players, while commits fail
        self._runtime, self._store = runtime, store
        self._journal, self._clock, self._audience = journal, clock, audience
        self._saved_at, self._summarized_at = runtime.now(), float("-inf")

    async def commit(self, entry: Entry, token: tuple[int, bytes] | None) -> None:
        before, after, now = self._journal.state, entry.state, self._runtime.now()
        # Most moves change nothing that a list of games shows, so they leave the stored summary alone.
        is_news = after.position.round != before.position.round or after.stage is not before.stage
        summary = None
        if is_news or not after.turns or now - self._summarized_at >= SUMMARY_SAVE_SECONDS:
            summary, self._summarized_at = summarize(after, entry.sealed.record.time), now
        self._saved_at = now
        await self._store_until_done(Write(after.game, entry.sealed, summary, self._used_ms(after), token))

    def is_clock_due(self) -> bool:
        return self._clock.running and self._runtime.now() - self._saved_at >= CLOCK_SAVE_SECONDS

    async def commit_clock(self) -> None:
        state, self._saved_at = self._journal.state, self._runtime.now()
        await self._store_until_done(Write(state.game, clock_used_ms=self._used_ms(state)))

    def _used_ms(self, state: State) -> int | None:
        return round(self._clock.used(state, self._saved_at) * 1000) if state.settings.turn_seconds else None

    async def _store_until_done(self, write: Write) -> None:
        await self._store.commit_until_done(write, self._set_trouble)

    def _set_trouble(self, failure: str | None) -> None:
        trouble = failure and f"The server cannot save the game ({failure}). Play resumes when it can."
        if trouble != self.trouble:
            state, self.trouble = self._journal.state, trouble
            logger.warning(
                "commit failed" if failure else "commits work again", game=state.game, cause=failure
            )
            self._clock.set(state, False, self._runtime.now())  # the referee starts it again
            self._audience.announce()
