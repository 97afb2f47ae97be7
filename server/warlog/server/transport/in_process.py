"""A connection to the hub from inside the server's process, as the browser's gateway uses."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from warlog.server.sessions.hub import Hub
from warlog.server.sessions.peer import Peer


class InProcessSocket:
    """Its cursor moves only as fast as `recv` is called."""

    def __init__(self, hub: Hub, peer: Peer, has_news: asyncio.Event) -> None:
        self._hub, self._peer, self._has_news = hub, peer, has_news
        self._frames: deque[bytes] = deque()

    async def send(self, message: bytes) -> None:
        await self._hub.receive(self._peer, message)
        await asyncio.sleep(0)  # other connections get a turn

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
async def dial(
    hub: Hub, address: str, *, is_own_machine: bool, is_shared_screen: bool = False
) -> AsyncIterator[InProcessSocket]:
    has_news = asyncio.Event()
    peer = hub.connect(
        address, has_news.set, is_own_machine=is_own_machine, is_shared_screen=is_shared_screen
    )
    try:
        yield InProcessSocket(hub, peer, has_news)
    finally:
        hub.disconnect(peer)
