"""Shows a live log no faster than a person can follow."""

import time

from warlog.client.net.link import Link
from warlog.client.presentation.core.feed import Feed
from warlog.rules.state import State

LONGEST_HOLD = 0.4
CATCH_UP_SECONDS = 3.0
LONG_BACKLOG = 40
HURRIED_GAP = 0.05  # moves that came closer together than this were hurried


class Pacer:
    """One link's records, and how far into them the screen has got."""

    def __init__(self, link: Link, me: int | None) -> None:
        self.link = link
        self.feed = Feed(link.session.timeline, me, covers_mission=True)
        # With the seat's private talk, for while a shared screen is theirs.
        self.private_feed = Feed(link.session.timeline, None, covers_mission=True, reader=link.seat)
        self.at = self.last
        self._shown_at = self._held_for = 0.0

    @property
    def last(self) -> int:
        return self.feed.timeline.last

    @property
    def state(self) -> State:
        return self.feed.timeline.state_at(self.at)

    def call_you(self, me: int | None) -> None:
        self.feed = Feed(self.link.session.timeline, me, covers_mission=True)

    def skip(self) -> None:
        self.at = self.last

    def advance(self) -> None:
        """Go on to the next move of another player, once the last has been on show long enough."""
        timeline, now = self.feed.timeline, time.monotonic()
        while self.at < self.last and (now >= self._held_until() or self._is_own(self.at + 1)):
            self.at += 1
            if not self._is_own(self.at) and timeline.state_at(self.at).moved_at == self.at:
                self._shown_at, self._held_for = now, self._hold()

    def _held_until(self) -> float:
        """A bot's move waits no longer here than it did at the server, whose pace may have been changed."""
        shown, coming = self.feed.timeline.records[self.at : self.at + 2]
        if coming.seat is None or not self.state.seats[coming.seat].bot:
            return self._shown_at + self._held_for
        gap = (coming.time - shown.time) / 1000
        return self._shown_at + (min(self._held_for, gap) if gap >= HURRIED_GAP else 0)

    def _is_own(self, seq: int) -> bool:
        return self.link.seat is not None and self.feed.timeline.records[seq].seat == self.link.seat

    def _hold(self) -> float:
        """How long a move stays on show: less than a bot takes, so that the screen keeps up."""
        state, backlog = self.link.state, self.last - self.at
        hold = min(LONGEST_HOLD, state.settings.bot_delay_ms / 1000 * 0.5)
        if backlog > LONG_BACKLOG:
            return 0.0 if backlog > 10 * LONG_BACKLOG else hold / 4
        if backlog and state.settings.turn_seconds and state.to_move() == self.link.seat:
            return min(hold, CATCH_UP_SECONDS / LONG_BACKLOG)  # the player's clock is already running
        return hold
