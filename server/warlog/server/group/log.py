"""The group's log while the server runs. Its commands take the same path as a game's."""

import asyncio
from collections.abc import Callable

from warlog.rules.errors import Refusal
from warlog.server.game.command_path import CommandPath
from warlog.server.game.runtime import Runtime
from warlog.server.group.commands import Command
from warlog.server.group.decide import decide
from warlog.server.group.events import MembershipEvent
from warlog.server.group.reading import read_head
from warlog.server.group.record import GroupEntry, GroupHead
from warlog.server.group.state import Group
from warlog.server.storage.async_store import AsyncStore, cannot_save
from warlog.server.storage.store import GROUP_LOG, Write


class GroupLog(CommandPath[Command, GroupEntry]):
    def __init__(self, runtime: Runtime, store: AsyncStore) -> None:
        self.on_membership_change: Callable[[Group], object] = lambda before: None
        self._runtime, self._store = runtime, store
        self._head = GroupHead()
        self._one_at_a_time = asyncio.Lock()
        self._failure: str | None = None  # while commits fail
        self._waiting: set[asyncio.Future[Refusal | None]] = set()

    @property
    def state(self) -> Group:
        return self._head.group

    async def load(self) -> None:
        self._head = await self._store.read(read_head)

    async def carry_out(self, command: Command) -> None:
        """While the disk fails, a command is refused at once. One that was being saved still lands later."""
        if refusal := await asyncio.shield(self.submit(command)):
            raise refusal

    def submit(self, command: Command) -> asyncio.Future[Refusal | None]:
        """The command is carried out even if nobody waits for its answer."""
        answer: asyncio.Future[Refusal | None] = asyncio.get_running_loop().create_future()
        self._waiting.add(answer)
        if self._failure:
            self._note_failure(self._failure)
        else:
            self._runtime.spawn(self._handle_in_turn(command, answer))
        return answer

    async def _handle_in_turn(self, command: Command, answer: asyncio.Future[Refusal | None]) -> None:
        outcome: Refusal | None = Refusal("server_fault", "The server hit a fault, and nothing was done.")
        try:
            async with self._one_at_a_time:
                await self.handle(command)
            outcome = None
        except Refusal as refusal:
            outcome = refusal
        finally:
            self._waiting.discard(answer)
            if not answer.done():
                answer.set_result(outcome)

    def _first_answer(self, command: Command) -> int | None:
        """A command that would give no event has been carried out already, so repeats need no ids."""
        return None if decide(self.state, command) else self.state.seq

    async def _decide(self, command: Command) -> GroupEntry:
        return self._head.append(command, self._runtime.unix_ms())

    async def _commit(self, entry: GroupEntry, command: Command) -> None:
        await self._store.commit_until_done(Write(GROUP_LOG, entry), self._note_failure)

    def _publish(self, entry: GroupEntry, command: Command) -> None:
        before, self._head = self.state, entry.head
        if any(isinstance(event, MembershipEvent) for event in entry.record.events):
            self.on_membership_change(before)

    def _note_failure(self, failure: str | None) -> None:
        self._failure = failure
        while failure and self._waiting:
            self._waiting.pop().set_result(cannot_save(failure))
