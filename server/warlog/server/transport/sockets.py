"""The listening port, and the connections that come through it."""

import asyncio
import errno
import os
import socket
import ssl
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import cast

import structlog
from websockets.asyncio.server import Server
from websockets.exceptions import ConnectionClosed

from warlog.protocol import limits
from warlog.rules.errors import InputError, WarlogError
from warlog.server.sessions.guards import ConnectionLimits
from warlog.server.transport.connection import Connection, Flusher
from warlog.server.transport.router import Router

# Sockets past the hub's limits live just long enough to be told why. Past this margin, not even that.
_REFUSAL_MARGIN = 50
_OTHER_FILES = 200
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


class Port:
    """Accepts sockets for websockets' connections, in place of its `serve`.

    That leaves accepting to asyncio, which on Windows closes the port for good when one client resets too
    early, and which shows nobody a socket until its TLS handshake is over.
    """

    def __init__(self, router: Router, tls: ssl.SSLContext | None) -> None:
        self._router, self._tls, self._flusher = router, tls, Flusher()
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
            asyncio.create_task(self._visit(sock, host.removeprefix("::ffff:"))).add_done_callback(
                self.visits.discard
            )
            await asyncio.sleep(0)

    async def _visit(self, sock: socket.socket, address: str) -> None:
        if self.visits.admit(cast(asyncio.Task[None], asyncio.current_task()), address) is not None:
            sock.close()
            return
        # asyncio does this only for sockets that it made. Without it, each move waits 40 ms for an ACK.
        with suppress(OSError):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            transport, connection = await asyncio.get_running_loop().connect_accepted_socket(
                lambda: Connection(cast(Server, self), address, self._flusher),
                sock,
                ssl=self._tls,
                ssl_handshake_timeout=limits.HELLO_SECONDS if self._tls else None,
            )
        except OSError:
            sock.close()
            return
        try:
            await self._router.serve(connection)
        except (TimeoutError, ConnectionClosed):
            pass
        except Exception:
            logger.exception("connection failed", address=address)
        finally:
            transport.abort()


@asynccontextmanager
async def listen(listener: socket.socket, router: Router, tls: ssl.SSLContext | None) -> AsyncIterator[None]:
    allow_open_files(limits.MAX_CONNECTIONS + _REFUSAL_MARGIN + _OTHER_FILES)
    port = Port(router, tls)
    accepting = asyncio.create_task(port.accept(listener))
    try:
        yield
    finally:
        await cancel(accepting)
        await cancel(*port.visits.members)


async def cancel(*tasks: asyncio.Task[None]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def allow_open_files(wanted: int) -> None:
    """A process starts with room for 1,024 on Linux and 256 on macOS. Windows has no such limit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard))
