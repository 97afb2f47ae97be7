"""The listening port, and the connections that come through it."""

import asyncio
import errno
import os
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import cast

from websockets.asyncio.server import serve

from warlog.protocol import limits
from warlog.rules.errors import InputError, WarlogError
from warlog.server.connection import Connection
from warlog.server.guards import Crowd
from warlog.server.hub import Hub

# Sockets past the hub's limits live just long enough to be told why. Past this margin, not even that.
_REFUSAL_MARGIN = 50
_OTHER_FILES = 200
_CLOSE_SECONDS = 2.0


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


@asynccontextmanager
async def listen(hub: Hub, listener: socket.socket) -> AsyncIterator[None]:
    allow_open_files(limits.MAX_CONNECTIONS + _REFUSAL_MARGIN + _OTHER_FILES)
    crowd = Crowd[Connection](_REFUSAL_MARGIN)

    class Counted(Connection):
        def connection_made(self, transport: asyncio.BaseTransport) -> None:
            super().connection_made(transport)
            # asyncio does this only for sockets that it made. Without it, each move waits 40 ms for an ACK.
            with suppress(OSError):
                transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if crowd.admit(self, self.address) is not None:
                self.transport.abort()

        def connection_lost(self, exc: Exception | None) -> None:
            super().connection_lost(exc)
            crowd.discard(self)

    async with serve(
        lambda connection: cast(Connection, connection).converse(hub),
        sock=listener,
        create_connection=Counted,
        origins=[None],  # a browser always sends an Origin, so no web page can reach the server
        compression=None,
        max_size=limits.MAX_REQUEST_BYTES,
        max_queue=1,
        open_timeout=limits.HELLO_SECONDS,
        close_timeout=_CLOSE_SECONDS,
    ):
        try:
            yield
        finally:
            for connection in list(crowd.members):
                connection.transport.abort()


def allow_open_files(wanted: int) -> None:
    """A process starts with room for 1,024 on Linux and 256 on macOS. Windows has no such limit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard))
