"""Puts each step of one game on disk, and tries again until it is there."""

from collections.abc import Callable
from functools import partial

import structlog

from warlog.protocol.summary import summarize
from warlog.server.game.audience import Audience
from warlog.server.game.clock import TurnClock
from warlog.server.game.journal import Entry, Journal
from warlog.server.job import Job
from warlog.server.storage.store import Write
from warlog.server.world import World

RETRY_SECONDS = 1.0
SUMMARY_SAVE_SECONDS = 30.0  # the most by which a stored game's time of last play is behind

logger = structlog.get_logger()


class Saver:
    def __init__(self, world: World, journal: Journal, clock: TurnClock, audience: Audience) -> None:
        self.trouble: str | None = None
        self.saved_at = world.now()
        self._world, self._journal, self._clock, self._audience = world, journal, clock, audience
        self._summarized_at = float("-inf")
        self._retry: tuple[float, Callable[[], None]] | None = None

    def commit(self, job: Job, entry: Entry | None, then: Callable[[], None]) -> None:
        before, now = self._journal.state, self._world.now()
        sealed, after = (entry.sealed, entry.head.state) if entry else (None, before)
        assert after is not None
        # Most moves change nothing that a list of games shows, and then the record is all there is to store.
        is_news = after.position.round != before.position.round or after.stage is not before.stage
        features = self._journal.features.union(sealed.record.features if sealed else ())
        is_news = is_news or features != self._journal.features
        summary = None
        if is_news or not after.turns or now - self._summarized_at >= SUMMARY_SAVE_SECONDS:
            summary = summarize(after, sealed.record.time if sealed else self._journal.updated, features)
            self._summarized_at = now
        used_ms = round(self._clock.used(after, now) * 1000) if after.settings.turn_seconds else None
        self.saved_at = now
        write = Write(
            after.game,
            sealed,
            summary,
            used_ms,
            job.new_token(after),
            client=job.new_client(after),
            holds=job.holds,
        )
        self._attempt(write, then)

    def tick(self) -> None:
        if self._retry and self._world.now() >= self._retry[0]:
            (_, again), self._retry = self._retry, None
            again()

    def _attempt(self, write: Write, then: Callable[[], None]) -> None:
        def done(failure: str | None) -> None:
            self._set_trouble(write.game, failure)
            if failure is not None:
                # The very same record is tried again, so it may have landed or not, and no die is rerolled.
                self._retry = (self._world.now() + RETRY_SECONDS, partial(self._attempt, write, then))
                return
            then()

        self._world.commit(write, done)

    def _set_trouble(self, game: str, failure: str | None) -> None:
        trouble = failure and f"The server cannot save the game ({failure}). Play resumes when it can."
        if trouble != self.trouble:
            logger.warning("commit failed" if failure else "commits work again", game=game, cause=failure)
            self.trouble = trouble
            self._clock.set(self._journal.state, False, self._world.now())  # the referee starts it again
            self._audience.announce()
