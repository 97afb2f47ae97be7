"""The listening port, and the connections that come through it."""

import asyncio
import errno
import os
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import structlog

from warlog.protocol import limits
from warlog.rules.errors import InputError, WarlogError
from warlog.server.connection import Connection
from warlog.server.guards import Crowd
from warlog.server.hub import Hub

# Sockets past the hub's limits live just long enough to be told why. Past this margin, not even that.
_REFUSAL_MARGIN = 50
_OTHER_FILES = 200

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


@asynccontextmanager
async def listen(hub: Hub, listener: socket.socket) -> AsyncIterator[None]:
    allow_open_files(limits.MAX_CONNECTIONS + _REFUSAL_MARGIN + _OTHER_FILES)
    loop, crowd = asyncio.get_running_loop(), Crowd[Connection](_REFUSAL_MARGIN)
    due: dict[Connection, None] = {}  # a set, in order of arrival

    def flush_soon(connection: Connection) -> None:
        if not due:
            loop.call_soon(flush)
        due[connection] = None

    def flush() -> None:
        connections = list(due)
        due.clear()
        for connection in connections:
            try:
                connection.flush()
            except Exception:  # a fault in one connection spares the others
                logger.exception("sending failed", address=connection.address)
                connection.transport.abort()

    server = await loop.create_server(lambda: Connection(hub, crowd, flush_soon), sock=listener)
    try:
        yield
    finally:
        server.close()
        for connection in list(crowd.members):
            connection.transport.abort()
        await asyncio.sleep(0)  # in which the sockets are closed


def allow_open_files(wanted: int) -> None:
    """A process starts with room for 1,024 on Linux and 256 on macOS. Windows has no such limit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard))
