"""One browser tab's socket. It is sent what has changed on its screen, and never a backlog."""

import asyncio
from collections.abc import Callable
from contextlib import nullcontext, suppress

import msgspec

from warlog.client.web.changes import changes
from warlog.client.web.front import Front
from warlog.client.web.intents import Intent, Wish, read_intent
from warlog.client.web.words import Json
from warlog.protocol.limits import HEARTBEAT_SECONDS
from warlog.protocol.site import Socket


class Tab:
    def __init__(self, socket: Socket[str], turns: asyncio.Lock) -> None:
        """Tabs that only watch take `turns` to be written to, so that a crowd of them holds no game up."""
        self.front = Front()
        self.on_intent: Callable[[Wish], None] = self.front.take
        self._socket, self._turns, self._shown = socket, turns, self.front
        self._stale = asyncio.Event()
        self._done = 0  # the number of the last intent that has been carried out
        self.show(self.front)

    def show(self, front: Front | None, **own: object) -> None:
        """`own` is added to a screen that others share."""
        self._own = own
        self._shown.listeners.discard(self._stale.set)
        if front:
            self._shown = front
            front.listeners.add(self._stale.set)
            self._stale.set()

    async def write(self) -> None:
        sent: Json | None = None
        while True:
            with suppress(TimeoutError):  # a page takes silence for a dead network
                await asyncio.wait_for(self._stale.wait(), HEARTBEAT_SECONDS)
            async with nullcontext() if self._shown is self.front else self._turns:
                await asyncio.sleep(0)
                self._stale.clear()
                if not (screen := self._shown.screen()).keys() & {"page", "go"}:
                    message = "{}"  # between two screens, the page keeps the last
                else:
                    screen = screen | self._own
                    news = {"fresh": sent is None, "done": self._done, **changes(sent or {}, screen)}
                    message, sent = msgspec.json.encode(news).decode(), screen
            await self._socket.send(message)

    async def read(self) -> None:
        """Returns if the page sends anything that it should not."""
        while True:
            try:
                number, intents = msgspec.json.decode(
                    await self._socket.recv(), type=tuple[int, list[Intent]]
                )
                taken = list(map(read_intent, intents[:8]))
            except ValueError:
                return
            for intent in taken:
                self.on_intent(intent)
            self._acknowledge(number)

    def _acknowledge(self, number: int) -> None:
        def done() -> None:
            self._done = number
            self._stale.set()

        async def after_the_intents() -> None:
            done()

        if self.front.presenter:
            self.front.presenter.in_order(after_the_intents)
        else:
            done()
