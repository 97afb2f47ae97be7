"""One live game. A command is decided, then committed, and only then shown and acknowledged."""

from collections import defaultdict, deque
from collections.abc import Callable
from functools import partial

import structlog
from attrs import define, evolve as replace

from warlog.log.codec import pack
from warlog.log.record import Head, Sealed
from warlog.protocol import limits
from warlog.protocol.messages import Status
from warlog.protocol.summary import Summary, summarize
from warlog.rules import commands as c
from warlog.rules.errors import Refusal
from warlog.rules.lobby import ready_to_start
from warlog.rules.state import Stage
from warlog.server.audience import Audience
from warlog.server.bot_seats import BotSeats
from warlog.server.clock import TurnClock, awaits_a_person
from warlog.server.guards import Allowance
from warlog.server.journal import Journal, command_key
from warlog.server.peer import Peer
from warlog.server.store import Keys, Write
from warlog.server.world import World

RETRY_SECONDS = 1.0
CLOCK_SAVE_SECONDS = 2.0  # the most that a crash can give back to the player to move
SUMMARY_SAVE_SECONDS = 30.0  # the most by which a stored game's time of last play is behind

logger = structlog.get_logger()

OnResult = Callable[[int | Refusal], None]


@define
class Job:
    """Something to commit: a command, a player's new token, or (for a join) both."""

    command: c.Command | None
    answer: OnResult = lambda _: None
    player: int | None = None
    command_id: str = ""
    seen: int | None = None
    token: bytes | None = None


class Table:
    def __init__(
        self, world: World, journal: Journal, keys: Keys, tokens: dict[int, bytes], clock_used_ms: int = 0
    ) -> None:
        self.journal, self.keys, self.tokens = journal, keys, tokens
        self.state = journal.state
        self.audience = Audience(world.now())
        self.trouble: str | None = None
        self.rematch: str | None = None
        self._world = world
        self._jobs: deque[Job] = deque()
        self._writing = False
        self._retry: tuple[float, Callable[[], None]] | None = None
        self._fault: Exception | None = None
        self._clock = TurnClock(self.state, clock_used_ms / 1000)
        self._bots = BotSeats(world, keys.secret)
        self._written_at, self._summarized_at = world.now(), float("-inf")
        self._talk: dict[int | str, Allowance] = defaultdict(
            lambda: Allowance(limits.TALK_PER_SECOND, limits.TALK_BURST)
        )

    def summary(self) -> Summary:
        summary = summarize(self.state, self.journal.updated)
        return replace(summary, host_present=any(peer.is_host for peer in self.audience.peers))

    def player_with(self, token: bytes) -> int | None:
        return next((player for player, known in self.tokens.items() if known == token), None)

    def seat_with(self, token: bytes) -> int | None:
        return self.state.seat_of(self.player_with(token))

    def awaits_copies(self) -> bool:
        return self.state.stage is Stage.OVER and not all(peer.has_copy for peer in self.audience.peers)

    def may_talk(self, who: int | str) -> bool:
        return self._talk[who].spend(1, self._world.now())

    # Followers

    def admit(self, peer: Peer) -> None:
        peer.followed = self
        self.audience.admit(peer, self.state, self._world.now())
        self.advance()

    def leave(self, peer: Peer) -> None:
        self.audience.leave(peer, self._world.now())

    def announce(self) -> None:
        self.audience.announce(self._world.now())

    def add_frames(self, peer: Peer, frames: list[bytes]) -> None:
        last = self.state.seq
        if peer.cursor <= last:
            frame, peer.cursor = self.journal.frame(peer.cursor, peer.seat)
            frames.append(frame)
        if peer.cursor <= last:
            peer.wake()
        elif peer.needs_status:
            peer.needs_status = False
            frames.append(pack(self._status()))

    def _status(self) -> Status:
        seated, left = self.audience.seated, self._clock.left(self.state, self._world.now())
        return Status(
            seq=self.state.seq,
            connected=tuple(sorted(seated)),
            spectators=len(self.audience.peers) - len(seated),
            clock_ms=None if left is None else round(left * 1000),
            clock_running=self._clock.running,
            trouble=self.trouble,
            rematch=self.rematch,
        )

    # Commands

    def enqueue(self, job: Job) -> None:
        if len(self._jobs) >= limits.MAX_WAITING_PER_GAME:
            job.answer(Refusal("too_many_waiting", "Too many commands are waiting in this game. Try again."))
        else:
            self._jobs.append(job)
            self.advance()

    def tick(self) -> None:
        """If this raises, the game cannot go on."""
        if self._fault:
            raise self._fault
        now = self._world.now()
        self.audience.tick(now)
        if self._retry and now >= self._retry[0]:
            (_, again), self._retry = self._retry, None
            again()
        if self._clock.running or not awaits_a_person(self.state):
            self.advance()

    def advance(self) -> None:
        """Begin the next write, unless one is in flight."""
        self._set_clock()
        while not self._writing:
            if duty := self._duty():
                self._write(Job(duty), *self._append(None, duty, ""))
            elif self._jobs:
                job = self._jobs.popleft()
                try:
                    self._begin(job)
                except Refusal as refusal:
                    job.answer(refusal)
                except Exception:
                    logger.exception("command failed", game=self.state.game)
                    job.answer(Refusal("server_fault", "The server hit a fault, and nothing was done."))
            elif self._clock.running and self._world.now() - self._written_at >= CLOCK_SAVE_SECONDS:
                self._write(Job(None), None, self.journal.head)
            elif move := self._bots.due_move(self.state, self.advance):
                self._write(Job(move), *self._append(self.state.position.turn, move, ""))
            else:
                return

    def _duty(self) -> c.Command | None:
        """What the server itself owes the game. It goes first, so that no flood can hold it up."""
        state = self.state
        if state.stage is Stage.OVER:
            return None
        if state.seq + 2 >= limits.MAX_RECORDS:
            return c.Abandon()
        if state.stage is Stage.LOBBY:
            return c.Abandon() if self._is_forgotten() else c.Start() if ready_to_start(state) else None
        for seat in self.audience.seated:
            if state.seats[seat].bot:
                return c.TakeBack(seat)
        return c.TimeOut() if self._clock.running and not self._clock.left(state, self._world.now()) else None

    def _is_forgotten(self) -> bool:
        untouched_ms = self._world.unix_ms() - self.journal.updated
        return not self.audience.peers and untouched_ms > limits.LOBBY_DAYS * 864e5

    def _begin(self, job: Job) -> None:
        state, command = self.state, job.command
        if job.token and (player := self.player_with(job.token)) is not None:
            if state.seat_of(player) is None:
                raise Refusal("removed", "That seat is no longer yours. Join again to ask for another.")
            job.answer(player)
            return
        if command is None:
            self._write(job, None, self.journal.head)
            return
        # A repeat is recognised before staleness is judged: its own success is what made it stale.
        if (seq := self.journal.done.get(command_key(job.player, command, job.command_id))) is not None:
            job.answer(seq)
            return
        is_behind = job.seen is not None and not state.moved_at <= job.seen <= state.seq
        if is_behind and isinstance(command, c.Move):
            raise Refusal("stale", "The board changed before that arrived. Look again and repeat it.")
        if isinstance(command, c.HandToBot) and command.seat in self.audience.seated:
            raise Refusal("seat_present", f"{state.name_of(command.seat)} is connected and keeps the seat.")
        self.journal.check_room(command)
        self._write(job, *self._append(state.seat_of(job.player), command, job.command_id))

    def _append(self, seat: int | None, command: c.Command, command_id: str) -> tuple[Sealed, Head]:
        return self.journal.head.append(seat, command, command_id, self._world.unix_ms())

    def _write(self, job: Job, sealed: Sealed | None, head: Head) -> None:
        before, state = self.state, head.state
        assert state is not None
        self._writing, self._written_at = True, self._world.now()
        # Most moves change nothing that a list of games shows, and then the record is all there is to store.
        is_news = state.position.round != before.position.round or state.stage is not before.stage
        summary = used_ms = None
        if is_news or not state.turns or self._written_at - self._summarized_at >= SUMMARY_SAVE_SECONDS:
            summary = summarize(state, sealed.record.time if sealed else self.journal.updated)
            self._summarized_at = self._written_at
        if state.settings.turn_seconds:
            used_ms = round(self._clock.used(state, self._written_at) * 1000)
        token = (job.player or state.seq, job.token) if job.token else None
        self._commit(job, Write(state.game, sealed, summary, used_ms, token), head)

    def _commit(self, job: Job, write: Write, head: Head) -> None:
        def done(failure: str | None) -> None:
            self._set_trouble(failure)
            if failure is not None:
                # The very same record is tried again, so it may have landed or not, and no die is rerolled.
                self._retry = (self._world.now() + RETRY_SECONDS, partial(self._commit, job, write, head))
                return
            try:
                self._publish(job, write, head)
            except Exception as fault:
                self._fault = fault

        self._world.commit(write, done)

    def _publish(self, job: Job, write: Write, head: Head) -> None:
        before = self.state
        if write.record:
            self.journal.add(write.record, head)
        state = self.state = self.journal.state
        if write.token:
            self._move_seat(*write.token)
        job.answer(state.seq)
        for peer in self.audience.peers:
            peer.wake()  # its connection then pulls the record, through `add_frames`
        if state.seats is not before.seats:
            for peer in self.audience.reseat(state):
                if not isinstance(job.command, c.Leave):  # whoever leaves stays to see that it is done
                    peer.close("removed", "The host has removed you from this game.")
            self.announce()
        elif state.settings.turn_seconds and state.turns != before.turns:
            self.announce()
        if state.stage is not before.stage:
            logger.info("game stage changed", game=state.game, stage=state.stage.value)
        self._writing = False
        self.advance()

    def _move_seat(self, player: int, token: bytes) -> None:
        self.tokens[player] = token
        for peer in [peer for peer in self.audience.seated.values() if peer.player == player]:
            peer.close("seat_moved", "Your seat was moved to another computer.")

    def _set_trouble(self, failure: str | None) -> None:
        trouble = failure and f"The server cannot save the game ({failure}). Play resumes when it can."
        if trouble != self.trouble:
            logger.warning(
                "commit failed" if failure else "commits work again", game=self.state.game, cause=failure
            )
            self.trouble = trouble
            self._set_clock()
            self.announce()

    def _set_clock(self) -> None:
        if self.state.settings.turn_seconds:
            was_running = self._clock.running
            # After a restart the clock waits for someone to come back, or a saved game would play itself.
            self._clock.set(self.state, self.audience.has_come and not self.trouble, self._world.now())
            if self._clock.running != was_running:
                self.announce()
