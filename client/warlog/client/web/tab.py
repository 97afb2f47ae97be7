"""A tab's socket, from one opening to the next.

It is sent the changes since its last message, so no backlog builds up.
"""

import asyncio
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from typing import Unpack

import msgspec

from warlog.client.presentation.core.actions import Reply
from warlog.client.web import schema
from warlog.client.web.changes import changes
from warlog.client.web.front_end import BrowserFrontEnd
from warlog.client.web.intents import Intent, PageAction, read_intent
from warlog.protocol.limits import HEARTBEAT_SECONDS
from warlog.protocol.site import Socket


class Tab:
    def __init__(self, socket: Socket[str], spectator_lock: asyncio.Lock, opening_number: int) -> None:
        """The lock updates spectators' tabs one at a time, so that many of them cannot stall a game."""
        self._opening_number = opening_number
        self.front = BrowserFrontEnd()
        self.on_intent: Callable[[PageAction], None] = self.front.take
        self.on_reply: Callable[[Reply], None] = lambda _: None
        self._own: schema.Screen = {}
        self._socket, self._spectator_lock, self._shown = socket, spectator_lock, self.front
        self._stale = asyncio.Event()
        self._done = 0  # the number of the last intent that has been carried out
        self.show(self.front)

    def close(self) -> None:
        """Its pages refer to it, so it lets go of them."""
        self._shown.listeners.discard(self._stale.set)
        self.on_intent, self.on_reply = lambda _: None, lambda _: None

    def show(self, front: BrowserFrontEnd) -> None:
        """Show the screen of `front`, which other tabs may share."""
        self._shown.listeners.discard(self._stale.set)
        self._shown = front
        front.listeners.add(self._stale.set)
        self._stale.set()

    def add(self, **keys: Unpack[schema.Screen]) -> None:
        """These keys are for this tab alone, whichever screen it shows."""
        if (own := self._own | keys) != self._own:
            self._own = own
            self._stale.set()

    async def write(self) -> None:
        sent: schema.Screen | None = None
        while True:
            with suppress(TimeoutError):  # send a heartbeat, or the page reconnects
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await self._stale.wait()
            async with nullcontext() if self._shown is self.front else self._spectator_lock:
                await asyncio.sleep(0)
                self._stale.clear()
                screen = self._shown.screen() | self._own
                update: schema.Update = {}  # between two presenters, the page keeps its last screen
                if "page" in screen or "go" in screen:
                    changed = changes(sent or {}, screen)
                    update = {"answers": self._opening_number, "done": self._done, **changed}
                    if sent is not None:
                        del update["answers"]
                    sent = screen
                message = msgspec.json.encode(update).decode()
            await self._socket.send(message)

    async def read(self) -> str | None:
        """Returns the page's next opening, or None if it sends anything that it should not."""
        while True:
            message = await self._socket.recv()
            try:
                sent = msgspec.json.decode(message, type=tuple[int, list[Intent]] | dict[str, msgspec.Raw])
                if isinstance(sent, dict):
                    return message
                number, intents = sent
                taken = list(map(read_intent, intents[:8]))
            except (ValueError, RecursionError, msgspec.DecodeError):
                return None
            for intent in taken:
                if isinstance(intent, Reply):
                    self.on_reply(intent)
                else:
                    self.on_intent(intent)
            if self.front.presenter:  # only once it has carried the intents out
                self.front.presenter.work.in_order(partial(self._acknowledge, number))
            else:
                await self._acknowledge(number)

    async def _acknowledge(self, number: int) -> None:
        self._done = number
        self._stale.set()
