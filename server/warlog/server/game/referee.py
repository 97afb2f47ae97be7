"""The commands that the server gives by itself: to start, time out, pause or give up, and bots' moves."""

from collections.abc import Callable, Collection, Iterable

from warlog.protocol import limits
from warlog.rules import commands as c
from warlog.rules.lobby import ready_to_start
from warlog.rules.state import Stage
from warlog.server.game.audience import Audience
from warlog.server.game.bot_seats import BotSeats
from warlog.server.game.clock import TurnClock
from warlog.server.game.host import HostRole
from warlog.server.game.journal import Journal
from warlog.server.game.runtime import Runtime
from warlog.server.game.saver import Saver
from warlog.server.game.submission import Submission


class Referee:
    def __init__(
        self, runtime: Runtime, journal: Journal, clock: TurnClock, saver: Saver, audience: Audience
    ) -> None:
        self._runtime, self._journal, self._clock = runtime, journal, clock
        self._saver, self._audience = saver, audience
        self._woke_at = float("-inf")
        self.bots = BotSeats(runtime, journal.head.secret, lambda: bool(audience.followers))
        self.host = HostRole(runtime, journal, audience)
        self.not_coming: Collection[str] = ()  # those whose held seats should be released

    def urgent_command(self, queued_in_time: Iterable[bool]) -> Submission | None:
        """What must happen before anyone is heard. Only a move that came in time goes before a time-out."""
        self._set_clock()
        command = self._due_command()
        if command is None or (isinstance(command, c.TimeOut) and any(queued_in_time)):
            return None
        return Submission(command)

    def idle_command(self, ask_again: Callable[[], None]) -> Submission | None:
        """A bot's move, when nobody is waiting."""
        state = self._journal.state
        move = self.bots.due_move(state, ask_again)
        return Submission(move, bot_seat=state.position.turn) if move else None

    def is_time_up(self) -> bool:
        return self._clock.running and not self._clock.left(self._journal.state, self._runtime.now())

    def wait_for_return(self) -> None:
        """The server was away for so long that clients may have hung up. They get time to come back."""
        self._woke_at = self._runtime.now()
        self._set_clock()

    def _set_clock(self) -> None:
        state, was_running = self._journal.state, self._clock.running
        if state.settings.turn_seconds:
            # After a restart the clock waits for a player to come back, or a saved game would play itself.
            now, mover = self._runtime.now(), self._audience.seated.get(state.position.turn)
            mover_is_back = mover is not None and mover.opened_at >= self._woke_at
            is_awake = mover_is_back or now - self._woke_at > limits.SILENCE_SECONDS
            self._clock.set(state, self._audience.has_come and is_awake and not self._saver.trouble, now)
            if self._clock.running != was_running:
                self._audience.announce()

    def _due_command(self) -> c.Command | None:
        state = self._journal.state
        if state.stage is Stage.OVER:
            return None
        if self._journal.is_full or self._is_forgotten():
            return c.Abandon()
        if self.host.has_returned():
            return c.NoteHost(is_here=True)
        return self._due_in_lobby() if state.stage is Stage.LOBBY else self._due_in_play()

    def _is_forgotten(self) -> bool:
        state = self._journal.state
        if self._audience.followers or not (state.is_private or state.stage is Stage.LOBBY):
            return False
        days = limits.PRIVATE_GAME_DAYS if state.is_private else limits.LOBBY_DAYS
        return self._runtime.unix_ms() - self._journal.updated > days * 864e5

    def _due_in_lobby(self) -> c.Command | None:
        state = self._journal.state
        for seat, name in state.held_seats:
            if name in self.not_coming:
                return c.ReleaseSeat(seat)
        if self._is_deserted_rematch():
            return c.Abandon()
        return c.Start() if ready_to_start(state) else None

    def _is_deserted_rematch(self) -> bool:
        """Everyone who sat down has left, and the last hold has run out."""
        is_empty = not any(seat.player is not None or seat.held for seat in self._journal.state.seats)
        return is_empty and self._audience.has_come and isinstance(self._journal.last_command, c.ReleaseSeat)

    def _due_in_play(self) -> c.Command | None:
        state, past = self._journal.state, self._journal.milestones
        for seat, follower in self._audience.seated.items():
            if state.seats[seat].bot:
                return c.TakeBack(seat)
            if state.is_unattended and follower.active_at >= past.paused_at and seat in state.people_seats():
                return c.Pause(False)
        if past.timed_out and not state.paused:
            people = {
                seat for seat in state.people_seats() if state.is_active(seat) and not state.seats[seat].bot
            }
            if people and people <= past.timed_out:
                return c.PauseUnattended()
        return c.TimeOut() if self.is_time_up() else None
