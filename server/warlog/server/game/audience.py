"""Who follows one game, in which seats, and when they are due a fresh status."""

from collections.abc import Callable

from attrs import define

from warlog.protocol import limits
from warlog.rules.commands import Leave, MoveSeat
from warlog.rules.state import State
from warlog.server.game.submission import Submission

# Spectators come in crowds. Telling everyone of each one at once would cost the square of their number.
SPECTATOR_NEWS_SECONDS = 0.5


@define(eq=False)
class Follower:
    """One connection in one game: who it is, and its cursor over the committed log."""

    player: int | None
    cursor: int  # the next record to send
    opened_at: float
    wake: Callable[[], None]  # makes the connection pull what is new
    close: Callable[[str, str], None]  # ends the connection, with a code and a sentence
    can_rematch: Callable[[], bool]  # a callback, since it depends on the group and on other games
    is_left_out: Callable[[], bool]  # of a rematch that has started
    has_host_token: bool = False
    is_owner: bool = False
    is_shared_screen: bool = False
    is_television: bool = False
    people: frozenset[int] = frozenset()  # those whom its device serves
    person: int | None = None  # the one of them by whose right it has its seat
    talk_from: int = 0  # the first record whose private talk it may read
    active_at: int = 0  # the last record there was when it came, or last sent a command
    seat: int | None = None
    needs_status: bool = True
    has_copy: bool = False  # of the finished log


class Audience:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self.followers: list[Follower] = []
        self.seated: dict[int, Follower] = {}  # by seat
        self.known: set[Follower] = set()  # those that could be a host: a crowd of spectators is not
        self._onlookers = 0  # spectators who see the game on a shared screen
        self._shared_screens = 0
        self.has_come = False  # whether a person with a seat has connected since the server started
        self.left_at = self._now()
        self._announce_at = self._now() + limits.HEARTBEAT_SECONDS

    @property
    def spectators(self) -> int:
        return len(self.followers) - len(self.seated) - self._shared_screens + self._onlookers

    def count_onlooker(self, change: int) -> None:
        self._onlookers += change
        self._announce_soon()

    def admit(self, follower: Follower, state: State) -> None:
        self.followers.append(follower)
        self._shared_screens += follower.is_shared_screen
        if follower.people or follower.has_host_token:
            self.known.add(follower)
        follower.wake()
        follower.seat, follower.active_at = state.seat_of(follower.player), state.seq
        if follower.seat is not None:
            self.has_come |= follower.seat in state.people_seats()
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
        self.known.discard(follower)
        self._shared_screens -= follower.is_shared_screen
        if follower.seat is not None and self.seated.get(follower.seat) is follower:
            del self.seated[follower.seat]
        self.left_at = self._now()
        self._announce_change(follower)

    def show(self, before: State, after: State, submission: Submission) -> None:
        """A new record has been committed."""
        for follower in self.followers:
            follower.wake()
        command = submission.command
        is_new_clock = after.settings.turn_seconds and after.turns != before.turns
        if isinstance(command, MoveSeat) and submission.token:
            self.unseat(command.player)
        elif after.seats != before.seats:
            for follower in self._reseat(after):
                if not isinstance(command, Leave):  # whoever leaves stays to see that it is done
                    follower.close("removed", "The host has removed you from this game.")
            self.announce()
        elif after.host is not before.host or after.acting_host is not before.acting_host or is_new_clock:
            self.announce()

    def unseat(self, player: int) -> None:
        for follower in [each for each in self.seated.values() if each.player == player]:
            follower.close("seat_moved", "Your seat was moved to another device.")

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
                follower.player = follower.person = None
            else:
                self.seated[follower.seat] = follower
        return [follower for follower in players if follower.seat is None]

    def _announce_change(self, follower: Follower) -> None:
        if follower.seat is None:
            self._announce_soon()
        else:
            self.announce()

    def _announce_soon(self) -> None:
        self._announce_at = min(self._announce_at, self._now() + SPECTATOR_NEWS_SECONDS)
