"""A browser's WebSocket, handed to the site within the limits that the hub keeps for everyone else."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Self, TypeVar

import structlog
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from warlog.protocol import limits
from warlog.protocol.rate_limit import RateLimit
from warlog.protocol.site import Dial, Site
from warlog.server.transport.connection import Connection
from warlog.server.transport.page_cipher import KeyExchange, PageCipher

T = TypeVar("T")

logger = structlog.get_logger()


class BrowserSocket:
    """Text for the site, and ciphertext on the network."""

    def __init__(self, connection: Connection, cipher: PageCipher) -> None:
        self._connection, self._cipher = connection, cipher
        self._unread: list[str] = []
        self._rate_limit = RateLimit(limits.BROWSER_MESSAGES_PER_SECOND, limits.BROWSER_MESSAGE_BURST)

    @classmethod
    async def open(cls, connection: Connection) -> Self:
        """Exchanges keys, and waits for the page's first message. The server speaks first, to save a trip."""
        exchange = KeyExchange()
        await connection.send(exchange.public_key)
        socket = cls(connection, await _receive(connection, exchange.finish))
        socket._unread.append(await socket.recv())
        return socket

    async def send(self, message: str) -> None:
        await self._connection.send_together(self._cipher.encrypt(message))

    async def recv(self) -> str:
        await asyncio.sleep(0)  # others get a turn between its messages
        if self._unread:
            return self._unread.pop()
        message = await _receive(self._connection, self._cipher.decrypt)
        if not self._rate_limit.spend(1 + len(message) // limits.BYTES_PER_MESSAGE, time.monotonic()):
            logger.info("flooding client dropped", address=self._connection.address)
            await self._connection.close(CloseCode.POLICY_VIOLATION, "Too many messages.")
            raise self._connection.protocol.close_exc
        return message


async def _receive(connection: Connection, read: Callable[[bytes], T]) -> T:
    if isinstance(frame := await connection.recv(), bytes):
        with suppress(ValueError):
            return read(frame)
    await connection.close(CloseCode.INVALID_DATA, "That is not encrypted as it must be. Reload the page.")
    raise connection.protocol.close_exc


async def serve_browser(site: Site, dial: Dial, connection: Connection) -> None:
    with suppress(ConnectionClosed, TimeoutError):
        async with asyncio.timeout(limits.HELLO_SECONDS):
            socket = await BrowserSocket.open(connection)
        talking = asyncio.create_task(_talk(site, socket, dial, connection))
        try:
            await connection.wait_closed()
        finally:
            talking.cancel()
            with suppress(asyncio.CancelledError):  # a task keeps this until it is raised, in a cycle
                await talking


async def _talk(site: Site, socket: BrowserSocket, dial: Dial, connection: Connection) -> None:
    code = CloseCode.NORMAL_CLOSURE
    try:
        await site.talk(socket, dial)
    except* ConnectionClosed:
        pass
    except* Exception:
        logger.exception("browser failed", address=connection.address)
        code = CloseCode.INTERNAL_ERROR
    await connection.close(code)
