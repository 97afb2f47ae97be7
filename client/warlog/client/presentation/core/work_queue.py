"""Runs a presenter's work, shows its errors, and has the screen redrawn after each piece."""

import asyncio
from collections.abc import Awaitable, Callable

from warlog.client.presentation.core.front_end import FrontEnd
from warlog.client.presentation.core.wording import Emphasis
from warlog.rules.errors import WarlogError

Work = Callable[[], Awaitable[object]]


class WorkQueue:
    def __init__(self, front: FrontEnd) -> None:
        self._front = front
        self._in_order: asyncio.Queue[Work] = asyncio.Queue()
        self._at_once: asyncio.Queue[Work] = asyncio.Queue()
        self.unfinished = 0  # actions and commands that were taken, and are not done yet

    def in_order(self, work: Work) -> None:
        """Each runs after the server has answered the last, so quick typing loses nothing."""
        self._in_order.put_nowait(self._counted(work))

    def at_once(self, work: Work, *, is_input: bool = False) -> None:
        """Only input counts as `unfinished`, so that background work holds no key up."""
        self._at_once.put_nowait(self._counted(work) if is_input else work)

    async def run(self) -> None:
        async def one_by_one() -> None:
            while True:
                await self._attempt(await self._in_order.get())

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(one_by_one())
            while True:
                tasks.create_task(self._attempt(await self._at_once.get()))

    def _counted(self, work: Work) -> Work:
        async def counted() -> None:
            try:
                await work()
            finally:
                self.unfinished -= 1

        self.unfinished += 1
        return counted

    async def _attempt(self, work: Work) -> None:
        try:
            await work()
        except WarlogError as error:
            self._front.toast(str(error), Emphasis.BAD)
        self._front.redraw_soon()
