"""Carries frames between WebSocket connections and the hub."""

import asyncio
import errno
import socket
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

import structlog
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.protocol import Event

from warlog.protocol import limits
from warlog.rules.errors import InputError, WarlogError
from warlog.server.guards import Allowance
from warlog.server.hub import Hub
from warlog.server.peer import Peer

# Sockets past the hub's limits live just long enough to be told why. Past this margin, not even that.
_REFUSAL_MARGIN = 50
_READ_BYTES = 4096
_CHEAP_SECONDS, _REST_FACTOR = 0.002, 4

logger = structlog.get_logger()


def open_port(bind: str | None, port: int) -> socket.socket:
    """With no address to bind, listen on all of them."""
    if not 0 <= port <= 65535:
        raise InputError(f"A port is from 0 to 65535, not {port}.")
    try:
        host = (bind or "").strip("[]")
        if host in ("", "::") and socket.has_dualstack_ipv6():
            return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise WarlogError(
                f"Port {port} is taken by another program. Choose another with --port."
            ) from error
        place = f"{bind or 'this machine'}, port {port}"
        raise WarlogError(f"Cannot listen on {place}: {error}. Check --bind and --port.") from error


class _Guarded(ServerConnection):
    """Bounds what a socket costs below the hub's notice: before its handshake, and between messages."""

    def __init__(self, everyone: set["_Guarded"], *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._everyone = everyone
        self._scraps = Allowance(limits.SCRAPS_PER_SECOND, limits.SCRAP_BURST)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        # All that one read brings is parsed at once, and the default size holds 40,000 tiny frames.
        transport.max_size = _READ_BYTES  # type: ignore[attr-defined]
        # asyncio does this only for sockets that it made. Without it, each move waits 40 ms for an ACK.
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.address = _address_of(transport.get_extra_info("peername"))
        self._everyone.add(self)
        neighbours = sum(other.address == self.address for other in self._everyone)
        if (
            neighbours > limits.MAX_CONNECTIONS_PER_ADDRESS + _REFUSAL_MARGIN
            or len(self._everyone) > limits.MAX_CONNECTIONS + _REFUSAL_MARGIN
        ):
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._everyone.discard(self)

    def process_event(self, event: Event) -> None:
        """Pings are answered, and fragments kept, with no limit of the library's own."""
        super().process_event(event)
        if not isinstance(event, Frame):
            return
        is_scrap = event.opcode in (Opcode.PING, Opcode.PONG) or (
            event.opcode is Opcode.CONT and not event.fin
        )
        if is_scrap and not self._scraps.spend(1, time.monotonic()):
            self.transport.abort()


@asynccontextmanager
async def listen(hub: Hub, listener: socket.socket) -> AsyncIterator[None]:
    everyone: set[_Guarded] = set()
    async with serve(
        partial(_converse, hub),
        sock=listener,
        create_connection=partial(_Guarded, everyone),  # type: ignore[arg-type]
        origins=[None],  # a browser always sends an Origin, so no web page can reach the server
        compression=None,
        server_header=None,
        max_size=limits.MAX_REQUEST_BYTES,
        max_queue=4,
        open_timeout=limits.HELLO_SECONDS,
        ping_interval=limits.HEARTBEAT_SECONDS,
        ping_timeout=limits.SILENCE_SECONDS,
        close_timeout=1,
    ):
        try:
            yield
        finally:
            for connection in list(everyone):  # or one that never shakes hands would hold up the exit
                connection.transport.abort()


def _address_of(peername: Any) -> str:
    return str(peername[0]).removeprefix("::ffff:") if peername else ""


async def _converse(hub: Hub, connection: ServerConnection) -> None:
    has_frames = asyncio.Event()
    peer = hub.connect(_address_of(connection.remote_address), has_frames.set)
    sender = asyncio.create_task(_send(connection, peer, has_frames))
    try:
        with suppress(ConnectionClosed):
            async for frame in connection:
                began = time.thread_time()
                hub.receive(peer, frame)
                # Buffered messages arrive without a pause. Others get a turn, a long one after a costly one.
                cost = time.thread_time() - began
                await asyncio.sleep(cost * _REST_FACTOR if cost > _CHEAP_SECONDS else 0)
    finally:
        hub.disconnect(peer)
        sender.cancel()


async def _send(connection: ServerConnection, peer: Peer, has_frames: asyncio.Event) -> None:
    try:
        while True:
            await has_frames.wait()
            has_frames.clear()
            while (frame := peer.next_frame()) is not None:
                async with asyncio.timeout(limits.SILENCE_SECONDS):
                    await connection.send(frame)
                await asyncio.sleep(0)
            if peer.closing:
                async with asyncio.timeout(2):
                    return await connection.close()
    except TimeoutError:
        logger.info("stalled client dropped", address=peer.address)
    except ConnectionClosed:
        pass
    finally:
        connection.transport.abort()
