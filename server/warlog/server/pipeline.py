"""The life of a command: it is decided, then committed, and only then published. One at a time."""

from collections import deque
from collections.abc import Callable
from functools import partial

import structlog

from warlog.protocol import limits
from warlog.rules import commands as c
from warlog.rules.errors import Refusal
from warlog.server.game.audience import Audience
from warlog.server.game.checks import Gate
from warlog.server.game.deciding import entry_for, is_slow
from warlog.server.game.journal import Entry, Journal
from warlog.server.game.referee import Referee
from warlog.server.job import Job
from warlog.server.saver import Saver
from warlog.server.world import Result, World

logger = structlog.get_logger()


class Pipeline:
    def __init__(
        self, world: World, journal: Journal, gate: Gate, saver: Saver, audience: Audience, referee: Referee
    ) -> None:
        self.is_busy = False  # with a job that is being decided or committed
        self.fault: Exception | None = None  # after one, the game in memory may be behind its log
        self._world, self._journal, self._gate = world, journal, gate
        self._saver, self._audience, self._referee = saver, audience, referee
        self._waiting: deque[Job] = deque()

    def enqueue(self, job: Job) -> None:
        if len(self._waiting) >= limits.MAX_WAITING_PER_GAME:
            job.refuse(Refusal("too_many_waiting", "Too many commands are waiting in this game. Try again."))
        else:
            job.is_in_time = isinstance(job.command, c.Move) and not self._referee.is_time_up()
            self._waiting.append(job)
            self.advance()

    def advance(self) -> None:
        while not self.is_busy and (job := self._next_job()):
            self._try(job, partial(self._decide, job))

    def _next_job(self) -> Job | None:
        """The server's duties go first, so that no flood can hold them up. Bots go last."""
        if duty := self._referee.duty(self._waiting):
            return duty
        return self._waiting.popleft() if self._waiting else self._referee.chore(ask_again=self.advance)

    def _decide(self, job: Job) -> None:
        if (earlier := self._gate.answered_before(job)) is not None:
            return job.answer(earlier)
        self._gate.admit(job)
        if job.command is None:
            return self._commit(job, None)
        head, state = self._journal.head, self._journal.state
        decide = partial(
            entry_for, head, job.seat_in(state), job.command, job.command_id, self._world.unix_ms()
        )
        if not is_slow(state, job.command):
            return self._commit(job, decide())

        def decided(result: Result[Entry]) -> None:
            self._go_on(partial(self._try, job, lambda: self._commit(job, result())))

        self.is_busy = True
        return self._world.work(decide, decided)

    def _commit(self, job: Job, entry: Entry | None) -> None:
        self._gate.check_versions(job, entry)
        self._saver.commit(job, entry, then=partial(self._go_on, partial(self._publish, job, entry)))
        self.is_busy = True

    def _publish(self, job: Job, entry: Entry | None) -> None:
        """The write is on disk. Only now does the game move on, and only now is anyone told."""
        before = self._journal.state
        if entry:
            self._journal.add(entry)
        state = self._journal.state
        self._gate.note_committed(job, entry)
        if entry and entry.sealed.record.command != job.command:  # only a stage of its battle
            job.command_id, job.seen, job.last_stage = "", state.seq, state.seq
            self._waiting.append(job)
        else:
            job.answer(state.seq)
        self._audience.show(before, state, job.command)
        if state.stage is not before.stage:
            logger.info("game stage changed", game=state.game, stage=state.stage.value)

    def _try(self, job: Job, step: Callable[[], None]) -> None:
        """Until the commit nothing has changed, so a job that fails costs nothing but itself."""
        try:
            step()
        except Refusal as refusal:
            job.refuse(refusal)
        except Exception:
            logger.exception("command failed", game=self._journal.state.game)
            job.refuse(Refusal("server_fault", "The server hit a fault, and nothing was done."))

    def _go_on(self, step: Callable[[], None]) -> None:
        self.is_busy = False
        try:
            step()
            self.advance()
        except Exception as fault:
            self.is_busy, self.fault = True, fault
