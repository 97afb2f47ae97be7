"""The commands that the server gives by itself: starting, timing out, giving up, and the bots' moves."""

from collections.abc import Callable, Iterable

from warlog.protocol import limits
from warlog.rules import commands as c
from warlog.rules.lobby import ready_to_start
from warlog.rules.state import Stage
from warlog.server.game.audience import Audience
from warlog.server.game.bot_seats import BotSeats
from warlog.server.game.clock import TurnClock
from warlog.server.game.journal import Journal
from warlog.server.holds import Holds
from warlog.server.job import Job
from warlog.server.saver import Saver
from warlog.server.world import World

CLOCK_SAVE_SECONDS = 2.0  # the most that a crash can give back to the player to move


class Referee:
    def __init__(
        self, world: World, journal: Journal, clock: TurnClock, saver: Saver, audience: Audience, holds: Holds
    ) -> None:
        self._world, self._journal, self._clock = world, journal, clock
        self._saver, self._audience, self._holds = saver, audience, holds
        self._woke_at = float("-inf")
        self.bots = BotSeats(world, journal.head.secret)

    def duty(self, waiting: Iterable[Job]) -> Job | None:
        """What the server owes the game before anyone else is heard."""
        self._set_clock()
        state = self._journal.state
        if swap := self._holds.colour_swap(state):
            return Job(swap, player=state.seq)
        command = self._owed()
        if isinstance(command, c.TimeOut) and any(job.is_in_time for job in waiting):
            return None
        return Job(command) if command else None

    def is_time_up(self) -> bool:
        return self._clock.running and not self._clock.left(self._journal.state, self._world.now())

    def wait_for_return(self) -> None:
        """The server was away for so long that clients may have hung up. They get time to come back."""
        self._woke_at = self._world.now()
        self._set_clock()

    def chore(self, ask_again: Callable[[], None]) -> Job | None:
        """What it does when nobody is waiting."""
        if self._clock.running and self._world.now() - self._saver.saved_at >= CLOCK_SAVE_SECONDS:
            return Job(None)
        state = self._journal.state
        move = self.bots.due_move(state, ask_again)
        return Job(move, bot_seat=state.position.turn) if move else None

    def _set_clock(self) -> None:
        state, was_running = self._journal.state, self._clock.running
        if state.settings.turn_seconds:
            # After a restart the clock waits for someone to come back, or a saved game would play itself.
            now, mover = self._world.now(), self._audience.seated.get(state.position.turn)
            is_back = now - self._woke_at > limits.SILENCE_SECONDS or (
                mover and mover.opened_at >= self._woke_at
            )
            self._clock.set(state, bool(self._audience.has_come and is_back and not self._saver.trouble), now)
            if self._clock.running != was_running:
                self._audience.announce()

    def _owed(self) -> c.Command | None:
        state = self._journal.state
        if state.stage is Stage.OVER:
            return None
        if self._journal.is_full:
            return c.Abandon()
        if state.stage is Stage.LOBBY:
            return c.Abandon() if self._is_forgotten() else c.Start() if ready_to_start(state) else None
        for seat in self._audience.seated:
            if state.seats[seat].bot:
                return c.TakeBack(seat)
        return c.TimeOut() if self.is_time_up() else None

    def _is_forgotten(self) -> bool:
        untouched_ms = self._world.unix_ms() - self._journal.updated
        return not self._audience.peers and untouched_ms > limits.LOBBY_DAYS * 864e5
