"""The listening port, and the connections that come through it."""

import asyncio
import errno
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address
from typing import cast

import structlog
from websockets.asyncio.server import Server
from websockets.exceptions import ConnectionClosed

from warlog.protocol import limits
from warlog.rules.errors import InputError, WarlogError
from warlog.server.sessions.guards import ConnectionLimits
from warlog.server.transport.client_hello import ServerTls, TlsContexts, read_first
from warlog.server.transport.connection import Connection, Flusher, HangUps
from warlog.server.transport.open_files import allow_open_files, grow_file_table
from warlog.server.transport.router import Router

# Sockets past the hub's limits live just long enough to be told why. Past this margin, not even that.
_REFUSAL_MARGIN = 50
_OTHER_FILES = 200
_MOST_FILES = limits.MAX_CONNECTIONS + _REFUSAL_MARGIN + _OTHER_FILES
_RETRY_SECONDS = 0.01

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
        code = getattr(error, "errno", None) or 0
        if code == errno.EADDRINUSE:
            raise WarlogError(
                f"Port {port} is taken by another program. Choose another with --port."
            ) from error
        is_foreign = code <= 0 or code == errno.EADDRNOTAVAIL or isinstance(error, socket.gaierror)
        cause = "that is no address of this machine" if is_foreign else os.strerror(code).lower()
        place = f"{bind or 'this machine'}, port {port}"
        raise WarlogError(f"Cannot listen on {place}: {cause}. Check --bind and --port.") from error


class _Socket(socket.socket):
    def shutdown(self, how: int) -> None:
        """On Windows, asyncio shuts down a socket that its client has reset, and would log the error."""
        with suppress(OSError):
            super().shutdown(how)


class Port:
    """Accepts sockets for websockets' connections, in place of its `serve`.

    That leaves accepting to asyncio, which on Windows closes the port for good when one client resets too
    early, and which shows nobody a socket until its TLS handshake is over.
    """

    def __init__(self, router: Router, tls: TlsContexts) -> None:
        self._router, self._tls = router, tls
        self._flusher, self._hang_ups = Flusher(), HangUps()
        self.visits = ConnectionLimits[asyncio.Task[None]](_REFUSAL_MARGIN)

    def is_serving(self) -> bool:
        """All that a connection asks of its server."""
        return True

    async def accept(self, listener: socket.socket) -> None:
        listener.setblocking(False)
        listener.listen(socket.SOMAXCONN)
        while True:
            try:
                sock, (host, *_) = await asyncio.get_running_loop().sock_accept(listener)
            except OSError:  # that client has gone already, or the process is out of files
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            visit = self._visit(_Socket(fileno=sock.detach()), host.removeprefix("::ffff:"))
            asyncio.create_task(visit).add_done_callback(self.visits.discard)
            await asyncio.sleep(0)

    async def _visit(self, sock: socket.socket, address: str) -> None:
        if self.visits.admit(cast(asyncio.Task[None], asyncio.current_task()), address) is not None:
            sock.close()
            return
        try:
            transport, connection, tls = await self._open(sock, address)
        except (OSError, asyncio.CancelledError):
            sock.close()
            return
        try:
            if tls is None or await tls.shake_hands():
                await self._router.serve(connection)
            else:
                connection.break_cycles()
        except (TimeoutError, ConnectionClosed):
            pass
        except Exception:
            logger.exception("connection failed", address=address)
        finally:
            transport.abort()
            connection.loop.call_soon(_break_cycles, transport)  # once it has told the connection

    async def _open(
        self, sock: socket.socket, address: str
    ) -> tuple[asyncio.Transport, Connection, ServerTls | None]:
        # asyncio does this only for sockets that it made. Without it, each move waits 40 ms for an ACK.
        with suppress(OSError):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        is_local = _is_local(address, sock.getsockname()[0])
        context = self._tls.choose(sock, first := await read_first(sock))
        unread = b"" if context else first
        connection = Connection(
            cast(Server, self), address, self._flusher, self._hang_ups, unread, is_local=is_local
        )
        tls = ServerTls(connection, context, first) if context else None
        transport, _ = await connection.loop.connect_accepted_socket(lambda: tls or connection, sock)
        return transport, connection, tls


def _break_cycles(transport: asyncio.Transport) -> None:
    """A closed transport keeps its protocol on Windows, and elsewhere methods of its own."""
    vars(transport).update(_protocol=None, _read_ready_cb=None, _write_ready=None)


def _is_local(peer: str, own_end: str) -> bool:
    """A machine that calls one of its own addresses does so from that address."""
    return ip_address(peer).is_loopback or peer == own_end.removeprefix("::ffff:")


@asynccontextmanager
async def listen(listener: socket.socket, router: Router, tls: TlsContexts) -> AsyncIterator[None]:
    allow_open_files(_MOST_FILES)
    growing = asyncio.create_task(asyncio.to_thread(grow_file_table, listener.fileno(), _MOST_FILES))
    port = Port(router, tls)
    accepting = asyncio.create_task(port.accept(listener))
    try:
        yield
    finally:
        await cancel(accepting, growing)
        await cancel(*port.visits.members)


async def cancel(*tasks: asyncio.Task[None]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
