"""Who follows one game, in which seats, and when they are due a fresh status."""

from collections.abc import Callable

from attrs import define

from warlog.protocol import limits
from warlog.rules.commands import Command, Leave, MoveSeat
from warlog.rules.state import State

# Spectators come in crowds. Telling everyone of each one at once would cost the square of their number.
SPECTATOR_NEWS_SECONDS = 0.5


@define(eq=False)
class Follower:
    """One connection in one game: who it is, and its cursor over the committed log."""

    player: int | None
    is_host: bool
    cursor: int  # the next record to send
    opened_at: float
    wake: Callable[[], None]  # makes the connection pull what is new
    close: Callable[[str, str], None]  # ends the connection, with a code and a sentence
    seat: int | None = None
    needs_status: bool = True
    has_copy: bool = False  # of the finished log


class Audience:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self.followers: list[Follower] = []
        self.seated: dict[int, Follower] = {}  # by seat
        self.has_come = False  # whether anyone has, since the server started
        self.left_at = self._now()
        self._announce_at = self._now() + limits.HEARTBEAT_SECONDS

    def admit(self, follower: Follower, state: State) -> None:
        self.followers.append(follower)
        self.has_come = True
        follower.wake()
        follower.seat = state.seat_of(follower.player)
        if follower.seat is not None:
            # The newer connection wins, even if a dead one's request arrives after it.
            rival = self.seated.get(follower.seat)
            if rival is None or rival.opened_at <= follower.opened_at:
                self.seated[follower.seat] = follower
            if rival:
                loser = rival if self.seated[follower.seat] is follower else follower
                loser.close("replaced", "Your seat was opened in another window.")
        self._announce_change(follower)

    def leave(self, follower: Follower) -> None:
        self.followers.remove(follower)
        if follower.seat is not None and self.seated.get(follower.seat) is follower:
            del self.seated[follower.seat]
        self.left_at = self._now()
        self._announce_change(follower)

    def show(self, before: State, after: State, command: Command) -> None:
        """A new record has been committed."""
        for follower in self.followers:
            follower.wake()
        if isinstance(command, MoveSeat):
            self.unseat(command.player)
        elif after.seats != before.seats:
            for follower in self._reseat(after):
                if not isinstance(command, Leave):  # whoever leaves stays to see that it is done
                    follower.close("removed", "The host has removed you from this game.")
            self.announce()
        elif after.settings.turn_seconds and after.turns != before.turns:
            self.announce()

    def unseat(self, player: int) -> None:
        for follower in [each for each in self.seated.values() if each.player == player]:
            follower.close("seat_moved", "Your seat was moved to another computer.")

    def announce(self) -> None:
        """Everyone is sent a fresh status."""
        self._announce_at = self._now() + limits.HEARTBEAT_SECONDS
        for follower in self.followers:
            follower.needs_status = True
            follower.wake()

    def tick(self) -> None:
        if self._now() >= self._announce_at:
            self.announce()

    def _reseat(self, state: State) -> list[Follower]:
        """Seats shift in the lobby. Returns those who have lost theirs, and are spectators from now on."""
        players, self.seated = self.seated.values(), {}
        for follower in players:
            follower.seat = state.seat_of(follower.player)
            if follower.seat is None:
                follower.player = None
            else:
                self.seated[follower.seat] = follower
        return [follower for follower in players if follower.seat is None]

    def _announce_change(self, follower: Follower) -> None:
        if follower.seat is None:
            self._announce_at = min(self._announce_at, self._now() + SPECTATOR_NEWS_SECONDS)
        else:
            self.announce()
