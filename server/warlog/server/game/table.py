"""One live game: its parts put together, and what those who follow it are sent."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Container

from attrs import evolve as replace

from warlog.log.codec import pack
from warlog.protocol import limits
from warlog.protocol.messages import Status
from warlog.protocol.rate_limit import RateLimit
from warlog.protocol.summary import Summary, summarize
from warlog.rules.errors import Refusal
from warlog.rules.sight import TELEVISION
from warlog.rules.state import Stage, State
from warlog.server.game.audience import Audience, Follower
from warlog.server.game.clock import TurnClock, awaits_a_person
from warlog.server.game.game_commands import GameCommands
from warlog.server.game.loading import StoredGame
from warlog.server.game.referee import Referee
from warlog.server.game.rematch import Absences, RematchWishes
from warlog.server.game.runtime import Runtime
from warlog.server.game.saver import Saver
from warlog.server.game.submission import Submission
from warlog.server.storage.async_store import AsyncStore


class Table:
    def __init__(self, runtime: Runtime, store: AsyncStore, game: StoredGame) -> None:
        self.journal, self.keys, self.tokens = game.journal, game.keys, game.tokens
        self.rematch = game.rematch
        self.is_own = False  # made by this process, for its owner
        self.audience = Audience(runtime.now)
        self.wishes = RematchWishes(self.journal, self.audience)
        self._runtime, self._clock = runtime, TurnClock(self.state, game.clock_used_ms / 1000)
        self.saver = Saver(runtime, store, self.journal, self._clock, self.audience)
        self.referee = Referee(runtime, self.journal, self._clock, self.saver, self.audience)
        self.host = self.referee.host
        self.commands = GameCommands(
            runtime, self.journal, self.tokens, self.saver, self.audience, self.referee
        )
        self._absences = Absences()
        self._talk_limits: dict[int | str, RateLimit] = defaultdict(
            lambda: RateLimit(limits.TALK_PER_SECOND, limits.TALK_BURST)
        )

    @property
    def state(self) -> State:
        return self.journal.state

    def summary(self) -> Summary:
        return self.summarizer()()

    def summarizer(self) -> Callable[[], Summary]:
        """The summary as of now, for any thread to work out."""
        state, updated = self.state, self.journal.updated
        host_present, away = self.host.is_present, self._away()
        return lambda: replace(summarize(state, updated), host_present=host_present, away=away)

    def _away(self) -> tuple[str, ...]:
        """Those who are out come last. A program's seat is not listed, since no person could claim it."""
        state = self.state
        return tuple(
            seat.name
            for index, seat in sorted(enumerate(state.seats), key=lambda each: not state.is_active(each[0]))
            if (seat.person is not None or self.old_token_at(index))
            and index not in self.audience.seated
            and state.stage is not Stage.OVER
        )

    def old_token_at(self, index: int) -> bytes | None:
        """The token of a seat from before there was a group, until a person has it. None in a fork."""
        seat = self.state.seats[index]
        return (
            self.tokens.old_token_of(seat.player) if seat.person is None and not self.state.parent else None
        )

    def seat_with(self, token: bytes) -> int | None:
        return self.state.seat_of(self.tokens.player_with(token))

    def awaits_copies(self) -> bool:
        return self.state.stage is Stage.OVER and not all(each.has_copy for each in self.audience.followers)

    def may_talk(self, who: int | str) -> bool:
        return self._talk_limits[who].spend(1, self._runtime.now())

    async def carry_out(self, submission: Submission) -> int:
        """Queue a command and wait for the number of its record."""
        if self.saver.trouble:  # a connection would wait, unread, for as long as that lasts
            raise Refusal("storage_failed", self.saver.trouble)
        answer: asyncio.Future[int | Refusal] = asyncio.get_running_loop().create_future()
        self.commands.submit(submission, answer.set_result)
        if isinstance(result := await asyncio.shield(answer), Refusal):
            raise result
        return result

    def tick(self) -> None:
        self.audience.tick()
        self.host.tick()
        state = self.state
        is_timed = state.settings.turn_seconds or state.is_private or not awaits_a_person(state)
        if is_timed and state.stage is not Stage.OVER:
            self.commands.wake()

    def release_unwanted_seats(self, last_game: "Table | None", connected: Container[int | None]) -> None:
        """Frees a rematch's held seats. After a restart, absence counts only once someone is in its lobby.

        The people who are `connected` keep their seats, whichever page they are reading.
        """
        names = [name for _, name in self.state.held_seats]
        present, declined = (
            (last_game.wishes.present(), last_game.wishes.declined()) if last_game else ([], [])
        )
        present += [seat.name for seat in self.state.seats if seat.person in connected]
        is_visited = self.audience.has_come or self.audience.followers
        absent = self._absences.too_long(names, present if is_visited else names, self._runtime.now())
        self.referee.not_coming = [*declined, *absent]

    def note_sleep(self, seconds: float) -> None:
        """The server was stopped or asleep, while the clocks on the players' screens ran on."""
        if seconds >= limits.SILENCE_SECONDS - limits.HEARTBEAT_SECONDS:
            self.referee.wait_for_return()
        self.audience.announce()

    def admit(self, follower: Follower) -> None:
        self.audience.admit(follower, self.state)
        self.wishes.note_return(follower)
        self.commands.wake()

    def frames_for(self, follower: Follower) -> list[bytes]:
        """At most a page of records, and a status once it has caught up. If more is left, it is woken."""
        frames, last = [], self.state.seq
        if follower.cursor <= last:
            viewer = TELEVISION if follower.is_television else follower.seat
            frame, follower.cursor = self.journal.frame(follower.cursor, viewer, follower.talk_from)
            frames.append(frame)
        if follower.cursor <= last:
            follower.wake()
        elif follower.needs_status:
            follower.needs_status = False
            frames.append(pack(self._status(follower)))
        return frames

    def _status(self, follower: Follower) -> Status:
        seated, left = self.audience.seated, self._clock.left(self.state, self._runtime.now())
        return Status(
            seq=self.state.seq,
            connected=tuple(sorted(seated)),
            spectators=self.audience.spectators,
            clock_ms=None if left is None else round(left * 1000),
            clock_running=self._clock.running,
            trouble=self.saver.trouble,
            rematch=self.rematch,
            held=self.state.held_seats,
            is_host=self.host.is_held_by(follower),
            host_vacancy=self.host.vacancy(),
            can_rematch=follower.can_rematch(),
            is_left_out=follower.is_left_out(),
        )
