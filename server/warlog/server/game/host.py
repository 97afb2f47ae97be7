"""Who has the host's powers in one game, and whether the others may act without the host."""

from collections.abc import Iterator

from warlog.protocol import limits
from warlog.protocol.messages import HostVacancy
from warlog.rules.errors import Refusal
from warlog.rules.state import Host, Stage
from warlog.server.game.audience import Audience, Follower
from warlog.server.game.journal import Journal
from warlog.server.game.runtime import Runtime


class HostRole:
    def __init__(self, runtime: Runtime, journal: Journal, audience: Audience) -> None:
        self._runtime, self._journal, self._audience = runtime, journal, audience
        self._seen_at = runtime.now()
        self._announced: HostVacancy | None = None

    def is_held_by(self, follower: Follower) -> bool:
        return self._is_full_host(follower) or _is(follower, self._journal.state.acting_host)

    def check(self, follower: Follower) -> None:
        if not self.is_held_by(follower):
            raise Refusal("not_host", "Only the host can do that.")

    def check_may_abandon(self, follower: Follower) -> None:
        hours = (self._runtime.unix_ms() - self._journal.milestones.acting_host_since) / 3_600_000
        is_early = hours < limits.ACTING_HOST_HOURS and self._journal.state.stage is Stage.PLAYING
        if is_early and not self._is_full_host(follower):
            raise Refusal(
                "too_soon",
                "A stand-in cannot abandon the game in the first day. "
                "Let a bot play for those who are away, or call the last round.",
            )

    def check_may_take(self, standing_in: bool) -> None:
        if standing_in and self.vacancy() is None:
            raise Refusal("host_present", "The host is here, or has been away for only a moment.")

    @property
    def is_present(self) -> bool:
        """A stand-in counts. An owner who only looks on does not."""
        acting = self._journal.state.acting_host
        return any(self._hosts()) or any(_is(follower, acting) for follower in self._audience.known)

    def has_returned(self) -> bool:
        """One who has left is still connected for a moment, so only what they do afterwards counts."""
        state, left_at = self._journal.state, self._journal.milestones.host_left_at
        if state.host and state.host.has_left:
            return any(_is(each, state.host) and each.active_at >= left_at for each in self._audience.known)
        return state.acting_host is not None and any(self._hosts())

    def vacancy(self) -> HostVacancy | None:
        state, now = self._journal.state, self._runtime.now()
        if self.is_present:
            self._seen_at = now
        if state.stage is Stage.OVER:
            return None
        if state.host and state.host.has_left:
            return HostVacancy.TAKE_OVER
        clock = state.settings.turn_seconds if state.stage is Stage.PLAYING else None
        return (
            HostVacancy.STAND_IN if now - self._seen_at >= max(limits.HOST_AWAY_SECONDS, clock or 0) else None
        )

    def tick(self) -> None:
        if (vacancy := self.vacancy()) is not self._announced:
            self._announced = vacancy
            self._audience.announce()

    def _hosts(self) -> Iterator[Follower]:
        host = self._journal.state.host
        return (each for each in self._audience.known if each.has_host_token or _is(each, host))

    def _is_full_host(self, follower: Follower) -> bool:
        return follower.is_owner or follower.has_host_token or _is(follower, self._journal.state.host)


def _is(follower: Follower, host: Host | None) -> bool:
    return host is not None and host.person in follower.people
