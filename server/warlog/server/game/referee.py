"""The commands that the server gives by itself: starting, timing out, giving up, and the bots' moves."""

from collections.abc import Callable, Collection, Iterable

from warlog.protocol import limits
from warlog.rules import commands as c
from warlog.rules.lobby import ready_to_start
from warlog.rules.state import Stage
from warlog.server.game.audience import Audience
from warlog.server.game.bot_seats import BotSeats
from warlog.server.game.clock import TurnClock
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
        self.bots = BotSeats(runtime, journal.head.secret)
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
            # After a restart the clock waits for someone to come back, or a saved game would play itself.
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
        if self._journal.is_full:
            return c.Abandon()
        if state.stage is Stage.LOBBY:
            return self._due_in_lobby()
        for seat in self._audience.seated:
            if state.seats[seat].bot:
                return c.TakeBack(seat)
        return c.TimeOut() if self.is_time_up() else None

    def _due_in_lobby(self) -> c.Command | None:
        state, untouched_ms = self._journal.state, self._runtime.unix_ms() - self._journal.updated
        if not self._audience.followers and untouched_ms > limits.LOBBY_DAYS * 864e5:
            return c.Abandon()
        for seat, name in state.held_seats:
            if name in self.not_coming:
                return c.ReleaseSeat(seat)
        return c.Start() if ready_to_start(state) else None
