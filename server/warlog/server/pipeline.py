"""The life of a command: it is decided, then committed, and only then published. One at a time."""

from collections import deque
from functools import partial

import structlog

from warlog.log.features import Features
from warlog.log.record import Head, Sealed
from warlog.protocol import limits
from warlog.rules import commands as c
from warlog.rules.check import check_turn
from warlog.rules.errors import Refusal
from warlog.server.audience import Audience
from warlog.server.job import Job
from warlog.server.journal import Journal, command_key
from warlog.server.referee import Referee
from warlog.server.saver import Saver
from warlog.server.tokens import Tokens
from warlog.server.versions import check_can_read, check_seats_can_read
from warlog.server.world import World

logger = structlog.get_logger()


class Pipeline:
    def __init__(
        self,
        world: World,
        journal: Journal,
        tokens: Tokens,
        saver: Saver,
        audience: Audience,
        referee: Referee,
    ) -> None:
        self._world, self._journal, self._tokens = world, journal, tokens
        self._saver, self._audience, self._referee = saver, audience, referee
        self._waiting: deque[Job] = deque()

    def enqueue(self, job: Job) -> None:
        if len(self._waiting) >= limits.MAX_WAITING_PER_GAME:
            job.answer(Refusal("too_many_waiting", "Too many commands are waiting in this game. Try again."))
        else:
            self._waiting.append(job)
            self.advance()

    def advance(self) -> None:
        """Take up the next job, unless one is still being committed."""
        while not self._saver.is_busy and (job := self._next_job()):
            try:
                if (earlier := self._answered_before(job)) is not None:
                    job.answer(earlier)
                    continue
                sealed, head = self._decide(job)
                self._check_versions(job, sealed)
                self._saver.commit(job, sealed, head.state, then=partial(self._publish, job, sealed, head))
            except Refusal as refusal:
                job.answer(refusal)
            except Exception:
                logger.exception("command failed", game=self._journal.state.game)
                job.answer(Refusal("server_fault", "The server hit a fault, and nothing was done."))

    def _next_job(self) -> Job | None:
        """The server's duties go first, so that no flood can hold them up. Bots go last."""
        if duty := self._referee.duty():
            return duty
        return self._waiting.popleft() if self._waiting else self._referee.chore(ask_again=self.advance)

    def _answered_before(self, job: Job) -> int | None:
        """A repeat is recognised before staleness is judged: its own success is what made it stale."""
        if job.token and (player := self._tokens.player_with(job.token)) is not None:
            state = self._journal.state
            if state.seat_of(player) is None and not isinstance(job.command, c.RequestSeat):
                if any(request.player == player for request in state.seat_requests):
                    raise Refusal("seat_requested", "The host has yet to answer your request for a seat.")
                raise Refusal("removed", "That seat is no longer yours. Join again to ask for another.")
            return player
        if job.command is None:
            return None
        return self._journal.done.get(command_key(job.player, job.command, job.command_id))

    def _decide(self, job: Job) -> tuple[Sealed | None, Head]:
        """The job's record, and the head of the log after it. Nothing has changed yet."""
        state, head, command = self._journal.state, self._journal.head, job.command
        if command is None:
            return None, head
        if (
            state.settings.has_fog
            and isinstance(command, c.Move)
            and (seat := job.seat_in(state)) is not None
        ):
            check_turn(state, seat)  # first, or "stale" would tell anyone which records were hidden moves
        is_behind = job.seen is not None and not state.moved_at <= job.seen <= state.seq
        if is_behind and isinstance(command, c.Move):
            raise Refusal("stale", "The board changed before that arrived. Look again and repeat it.")
        if isinstance(command, c.HandToBot) and command.seat in self._audience.seated:
            raise Refusal("seat_present", f"{state.name_of(command.seat)} is connected and keeps the seat.")
        if job.command_id:  # the server's own commands have none, and always find room
            self._journal.check_room(command)
        return head.append(job.seat_in(state), command, job.command_id, self._world.unix_ms())

    def _check_versions(self, job: Job, sealed: Sealed | None) -> None:
        """The game may have become newer while the job waited, or would become so by it.

        So an older client's `configure` meets the options that it does not know only at their defaults.
        """
        if job.features is None:
            return
        so_far = self._journal.features
        check_can_read(job.features, so_far)
        if sealed and (new := Features(sealed.record.features) - so_far):
            check_can_read(job.features, new)
            check_seats_can_read(self._journal.state, self._tokens, self._audience.seated, new)

    def _publish(self, job: Job, sealed: Sealed | None, head: Head) -> None:
        """The write is on disk. Only now does the game move on, and only now is anyone told."""
        before = self._journal.state
        if sealed:
            self._journal.add(sealed, head)
        state = self._journal.state
        if token := job.new_token(state):
            self._tokens.give(*token)
            self._audience.unseat(token[0])
        if client := job.new_client(state):
            self._tokens.note_features(*client)
        job.answer(state.seq)
        if sealed and sealed.record.features:
            self._audience.dismiss_those_without(self._journal.features)
        self._audience.show(before, state, job.command)
        if state.stage is not before.stage:
            logger.info("game stage changed", game=state.game, stage=state.stage.value)
        self.advance()
