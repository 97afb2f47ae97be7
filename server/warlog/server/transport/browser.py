"""A browser's WebSocket, handed to the site within the limits that the hub keeps for everyone else."""

import asyncio
import time
from contextlib import suppress
from functools import partial

import structlog
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from warlog.protocol import limits
from warlog.protocol.rate_limit import RateLimit
from warlog.protocol.site import Site
from warlog.server.sessions.hub import Hub
from warlog.server.transport.connection import Connection
from warlog.server.transport.in_process import dial

logger = structlog.get_logger()


class BrowserSocket:
    def __init__(self, connection: Connection, first: str) -> None:
        self._connection, self._unread = connection, [first]
        self._rate_limit = RateLimit(limits.BROWSER_MESSAGES_PER_SECOND, limits.BROWSER_MESSAGE_BURST)

    async def send(self, message: str) -> None:
        await self._connection.send(message)

    async def recv(self) -> str:
        await asyncio.sleep(0)  # others get a turn between its messages
        message = self._unread.pop() if self._unread else await self._connection.recv(decode=True)
        if not self._rate_limit.spend(1 + len(message) // limits.BYTES_PER_MESSAGE, time.monotonic()):
            logger.info("flooding client dropped", address=self._connection.address)
            await self._connection.close(CloseCode.POLICY_VIOLATION, "Too many messages.")
            raise self._connection.close_exc
        return message


async def serve_browser(site: Site, hub: Hub, connection: Connection) -> None:
    with suppress(ConnectionClosed, TimeoutError):
        async with asyncio.timeout(limits.HELLO_SECONDS):
            socket = BrowserSocket(connection, await connection.recv(decode=True))
        talking = asyncio.create_task(_talk(site, socket, hub, connection))
        try:
            await connection.wait_closed()
        finally:
            talking.cancel()
            await asyncio.wait([talking])


async def _talk(site: Site, socket: BrowserSocket, hub: Hub, connection: Connection) -> None:
    code = CloseCode.NORMAL_CLOSURE
    try:
        await site.talk(socket, partial(dial, hub, connection.address))
    except* ConnectionClosed:
        pass
    except* Exception:
        logger.exception("browser failed", address=connection.address)
        code = CloseCode.INTERNAL_ERROR
    await connection.close(code)
