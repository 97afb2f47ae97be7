"""Between a connection and the hub, whether it comes by a socket or from inside this process."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from warlog.server.sessions.hub import Hub
from warlog.server.sessions.peer import Peer

_CHEAP_SECONDS, _REST_FACTOR, _LONGEST_REST = 0.002, 4, 1.0


async def hand_in(hub: Hub, peer: Peer, frame: bytes | str) -> None:
    """Before the next message, others get a turn: a long one if this one was costly."""
    began = time.perf_counter()  # not the CPU's clock, which ticks every 15.6 ms on Windows
    hub.receive(peer, frame)
    cost = time.perf_counter() - began
    while peer.suspended and not peer.closing:  # so that its requests keep their order, and take turns
        resumed = asyncio.Event()
        peer.on_resume = resumed.set
        await resumed.wait()
    await asyncio.sleep(min(cost * _REST_FACTOR, _LONGEST_REST) if cost > _CHEAP_SECONDS else 0)


class Line:
    """A connection without a socket. Its cursor moves only as fast as `recv` is called."""

    def __init__(self, hub: Hub, peer: Peer, has_news: asyncio.Event) -> None:
        self._hub, self._peer, self._has_news = hub, peer, has_news
        self._frames: deque[bytes] = deque()

    async def send(self, message: bytes) -> None:
        await hand_in(self._hub, self._peer, message)

    async def recv(self) -> bytes:
        while not self._frames:
            self._has_news.clear()
            self._frames.extend(self._peer.take_frames())
            if not self._frames:
                if self._peer.closing:
                    raise ConnectionResetError("The server has hung up.")
                await self._has_news.wait()
        return self._frames.popleft()


@asynccontextmanager
async def dial(hub: Hub, address: str) -> AsyncIterator[Line]:
    has_news = asyncio.Event()
    peer = hub.connect(address, has_news.set)
    try:
        yield Line(hub, peer, has_news)
    finally:
        hub.disconnect(peer)
