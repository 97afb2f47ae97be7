"""A game's command path. Each game has one task, which runs this and takes one command at a time."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NoReturn

import structlog
from attrs import evolve as replace, frozen

from warlog.protocol import limits
from warlog.rules.commands import Move
from warlog.rules.errors import Refusal
from warlog.server.game.audience import Audience
from warlog.server.game.checks import CommandChecks
from warlog.server.game.command_path import CommandPath
from warlog.server.game.deciding import decide_entry, is_slow
from warlog.server.game.journal import Entry, Journal
from warlog.server.game.referee import Referee
from warlog.server.game.runtime import Runtime
from warlog.server.game.saver import Saver
from warlog.server.game.submission import Submission
from warlog.server.game.tokens import Tokens

Answer = Callable[[int | Refusal], None]  # is given the number of the command's record, or why it has none

logger = structlog.get_logger()


@frozen
class _Queued:
    submission: Submission
    answer: Answer
    is_move_in_time: bool
    last_stage: int | None = None  # of a blitz that is fought in stages: its latest record


class GameCommands(CommandPath[Submission, Entry]):
    def __init__(
        self,
        runtime: Runtime,
        journal: Journal,
        tokens: Tokens,
        saver: Saver,
        audience: Audience,
        referee: Referee,
    ) -> None:
        self._runtime, self._journal, self._tokens = runtime, journal, tokens
        self._saver, self._audience, self._referee = saver, audience, referee
        self._checks = CommandChecks(journal, tokens, audience, referee.host)
        self._queue: deque[_Queued] = deque()
        self._woken = asyncio.Event()
        self._closed: Refusal | None = None

    def _first_answer(self, submission: Submission) -> int | None:
        return self._checks.first_answer(submission)

    async def _decide(self, submission: Submission) -> Entry:
        head, state, command = self._journal.head, self._journal.state, submission.command
        seat, time = submission.seat_in(state), self._runtime.unix_ms()
        decide = partial(decide_entry, head, seat, command, submission.id, time)
        try:
            self._checks.check(submission)
            return await self._runtime.work(decide) if is_slow(state, command) else decide()
        except Refusal:
            raise
        except Exception as fault:
            logger.exception("command failed", game=state.game)
            raise Refusal("server_fault", "The server hit a fault, and nothing was done.") from fault

    async def _commit(self, entry: Entry, submission: Submission) -> None:
        await self._saver.commit(entry, submission.new_token(entry.seq))

    def _publish(self, entry: Entry, submission: Submission) -> None:
        before = self._journal.state
        self._journal.add(entry)
        after = self._journal.state
        if token := submission.new_token(entry.seq):
            self._tokens.give(*token)
        self._audience.show(before, after, submission)
        if after.stage is not before.stage:
            logger.info("game stage changed", game=after.game, stage=after.stage.value)

    def submit(self, submission: Submission, answer: Answer) -> None:
        """Queue a command. It is carried out even if its sender hangs up."""
        if self._closed:
            answer(self._closed)
        elif len(self._queue) >= limits.MAX_WAITING_PER_GAME:
            answer(Refusal("too_many_waiting", "Too many commands are waiting in this game. Try again."))
        else:
            is_move_in_time = isinstance(submission.command, Move) and not self._referee.is_time_up()
            self._queue.append(_Queued(submission, answer, is_move_in_time))
            self.wake()

    def wake(self) -> None:
        """Call this when the referee may have something new to do."""
        self._woken.set()

    async def run(self) -> NoReturn:
        """The server's urgent commands go first, so that no flood can delay them. Bots go last.

        This raises after a fault in publishing, or if the rules refuse one of the server's own commands.
        """
        while True:
            self._woken.clear()
            if urgent := self._referee.urgent_command(queued.is_move_in_time for queued in self._queue):
                await self.handle(urgent)
            elif self._queue:
                await self._handle_queued(self._queue[0])
            elif self._saver.is_clock_due():
                await self._saver.commit_clock()
            elif idle := self._referee.idle_command(self.wake):
                await self.handle(idle)
            else:
                await self._woken.wait()

    async def _handle_queued(self, queued: _Queued) -> None:
        submission, before = queued.submission, self._journal.state.seq
        try:
            seq = await self.handle(submission)
        except Refusal as refusal:
            # A battle that is stopped halfway has still happened.
            queued.answer(refusal if queued.last_stage is None else queued.last_stage)
        else:
            if seq > before and self._journal.last_command != submission.command:  # one stage of a blitz
                rest = replace(submission, id="", seen=seq)
                self._queue.append(replace(queued, submission=rest, last_stage=seq))
            else:
                queued.answer(seq)
        self._queue.popleft()

    def close(self, refusal: Refusal) -> None:
        """The game's task has ended, so every command gets this refusal."""
        self._closed = refusal
        while self._queue:
            self._queue.popleft().answer(refusal)
