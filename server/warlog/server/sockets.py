"""Carries frames between WebSocket connections and the hub."""

import asyncio
import errno
import socket
from collections import Counter
from contextlib import suppress
from typing import Any

import structlog
from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.exceptions import ConnectionClosed

from warlog.protocol import limits
from warlog.rules.errors import InputError, WarlogError
from warlog.server.hub import Hub
from warlog.server.peer import Peer

# Sockets past the hub's limits live just long enough to be told why. Past this margin, not even that.
_REFUSAL_MARGIN = 50

logger = structlog.get_logger()


def open_port(bind: str | None, port: int) -> socket.socket:
    """With no address to bind, listen on all of them."""
    if not 0 <= port <= 65535:
        raise InputError(f"A port is from 0 to 65535, not {port}.")
    try:
        if bind is None and socket.has_dualstack_ipv6():
            return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
        host = (bind or "").strip("[]")
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise WarlogError(
                f"Port {port} is taken by another program. Choose another with --port."
            ) from error
        place = f"{bind or 'this machine'}, port {port}"
        raise WarlogError(f"Cannot listen on {place}: {error}. Check --bind and --port.") from error


async def listen(hub: Hub, listener: socket.socket) -> Server:
    sockets: Counter[str] = Counter()

    class Counted(ServerConnection):
        """Counts from the first packet, since a socket that never finishes its handshake costs too."""

        def connection_made(self, transport: asyncio.BaseTransport) -> None:
            super().connection_made(transport)
            self.address = _address_of(transport.get_extra_info("peername"))
            sockets[self.address] += 1
            if (
                sockets[self.address] > limits.MAX_CONNECTIONS_PER_ADDRESS + _REFUSAL_MARGIN
                or sockets.total() > limits.MAX_CONNECTIONS + _REFUSAL_MARGIN
            ):
                self.transport.abort()

        def connection_lost(self, exc: Exception | None) -> None:
            super().connection_lost(exc)
            sockets[self.address] -= 1

    return await serve(
        lambda connection: _converse(hub, connection),
        sock=listener,
        create_connection=Counted,
        origins=[None],  # a browser always sends an Origin, so no web page can reach the server
        compression=None,
        server_header=None,
        max_size=limits.MAX_REQUEST_BYTES,
        max_queue=4,
        open_timeout=limits.HELLO_SECONDS,
        ping_interval=limits.HEARTBEAT_SECONDS,
        ping_timeout=limits.SILENCE_SECONDS,
        close_timeout=1,
    )


def _address_of(peername: Any) -> str:
    return str(peername[0]).removeprefix("::ffff:") if peername else ""


async def _converse(hub: Hub, connection: ServerConnection) -> None:
    has_frames = asyncio.Event()
    peer = hub.connect(_address_of(connection.remote_address), has_frames.set)
    sender = asyncio.create_task(_send(connection, peer, has_frames))
    try:
        with suppress(ConnectionClosed):
            async for frame in connection:
                hub.receive(peer, frame)
                await asyncio.sleep(0)  # buffered messages arrive without a pause; let others have a turn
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
