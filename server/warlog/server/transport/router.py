"""One visit to the port: a client of the hub, a browser's WebSocket, or a request for a page."""

import asyncio
import re
from functools import partial
from http import HTTPStatus
from importlib import import_module

import structlog
from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response
from websockets.protocol import OPEN

from warlog.log.codec import pack
from warlog.protocol import limits
from warlog.protocol.certificates import SERVER_NAME
from warlog.protocol.messages import Goodbye
from warlog.protocol.site import SOCKET_PATH, Page, Site, notice
from warlog.protocol.wire import VERSION
from warlog.server.sessions.guards import ConnectionLimits
from warlog.server.sessions.hub import Hub
from warlog.server.transport.allowed_hosts import AllowedHosts, name_in
from warlog.server.transport.connection import Connection
from warlog.server.transport.in_process import dial
from warlog.server.transport.pages import respond

_NO_PAGES = notice(HTTPStatus.NOT_FOUND, "No pages here", "This server is for `warlog join` in a terminal.")
_NOT_FOUND = notice(HTTPStatus.NOT_FOUND, "No such page", "Part of the link may be missing.", links_home=True)
_READ_ONLY = notice(HTTPStatus.METHOD_NOT_ALLOWED, "Pages can only be read", "Use GET or HEAD.")
_OTHER_SITE = notice(HTTPStatus.FORBIDDEN, "Not from here", "Only this server's own pages may connect.")
_FAULT = notice(HTTPStatus.INTERNAL_SERVER_ERROR, "The server hit a fault", "The host's log has the details.")

_USE_TLS = Goodbye(
    "tls_required",
    f"This server runs warlog {VERSION}, which encrypts all traffic. Upgrade warlog on this computer. "
    f"A client of your own must use TLS: wss://, with the server name {SERVER_NAME}.",
)

_TAG_BYTES = 16  # what encryption adds to a page's message
_FORWARDING_HEADER = re.compile(
    r"via|.*forwarded.*|.*(real|client|connecting|remote)-(ip|addr)|x-original-.*|x-envoy-.*|tailscale-.*",
    re.IGNORECASE,
)

logger = structlog.get_logger()


class Router:
    def __init__(self, hub: Hub, site: Site | None, names: AllowedHosts) -> None:
        self._hub, self._site, self._names = hub, site, names
        self._browsers = ConnectionLimits[Connection]()  # with no margin, which leaves room to load pages
        self._has_cipher = False

    async def serve(self, connection: Connection) -> None:
        try:
            async with asyncio.timeout(limits.HELLO_SECONDS) as deadline:
                await connection.handshake(partial(self._answer, connection, deadline), server_header=None)
            if connection.state is OPEN:
                connection.start_keepalive()
                is_own = self._is_own_machine(connection)
                if self._site and connection in self._browsers.members:
                    await self._serve_browser(self._site, connection, is_own)
                elif connection.is_encrypted or connection.is_local:
                    await connection.serve(self._hub, is_own_machine=is_own)
                else:
                    await _refuse_unencrypted(connection)
        finally:
            self._browsers.discard(connection)

    async def _serve_browser(self, site: Site, connection: Connection, is_own_machine: bool) -> None:
        # Importing `cryptography` takes 30 ms, for which neither a first board nor a move should wait.
        if not self._has_cipher:
            await asyncio.to_thread(import_module, "warlog.server.transport.browser")
            self._has_cipher = True
        from warlog.server.transport.browser import serve_browser

        to_hub = partial(dial, self._hub, connection.address, is_own_machine=is_own_machine)
        await serve_browser(site, to_hub, connection)

    def _is_own_machine(self, connection: Connection) -> bool:
        """Everyone who comes through a proxy on this machine seems to be on it."""
        headers = connection.request.headers if connection.request else ()
        is_forwarded = any(_FORWARDING_HEADER.fullmatch(name) for name in headers)
        return connection.is_local and not self._names.allowed and not is_forwarded

    async def _answer(
        self, connection: Connection, deadline: asyncio.Timeout, _: ServerConnection, request: Request
    ) -> Response | None:
        """None lets the WebSocket open."""
        path, is_socket = request.path.partition("?")[0], "Sec-WebSocket-Key" in request.headers
        # A repeated header is joined into one that matches nothing.
        host, origins = ",".join(request.headers.get_all("Host")), request.headers.get_all("Origin")
        if is_socket and not origins and path != SOCKET_PATH:
            return None  # no browser, since they all send an Origin
        if self._site is None:
            return respond(request, _OTHER_SITE if is_socket else _NO_PAGES)
        if not self._names.knows(host):
            return respond(request, _unknown_name(host))
        if (is_socket or origins) and not self._names.is_own_page(",".join(origins), host):
            return respond(request, _OTHER_SITE)
        if is_socket:
            return self._admit_browser(connection, request) if path == SOCKET_PATH else None
        deadline.reschedule(None)
        page = await _page(self._site, request.method, path)
        response = respond(request, page, [host, *self._names.allowed])
        connection.close_timeout = limits.SILENCE_SECONDS + len(response.body) / limits.SLOWEST_DOWNLOAD
        deadline.reschedule(connection.loop.time() + connection.close_timeout)
        return response

    def _admit_browser(self, connection: Connection, request: Request) -> Response | None:
        if limit := self._browsers.admit(connection, connection.address):
            full = notice(HTTPStatus.SERVICE_UNAVAILABLE, "Full", f"The server has its limit of {limit}.")
            return respond(request, full)
        connection.protocol.max_message_size = limits.MAX_BROWSER_BYTES + _TAG_BYTES
        return None


async def _refuse_unencrypted(connection: Connection) -> None:
    async with asyncio.timeout(limits.HELLO_SECONDS):
        await connection.recv()  # a client reads nothing until it has sent its hello
        await connection.send(pack(_USE_TLS))
        await connection.close()


async def _page(site: Site, method: str, path: str) -> Page:
    if method not in ("GET", "HEAD"):
        return _READ_ONLY
    try:
        return await site.page(path) or _NOT_FOUND
    except Exception:
        logger.exception("page failed")
        return _FAULT


def _unknown_name(host: str) -> Page:
    name = name_in(host) or "NAME"
    return notice(
        HTTPStatus.FORBIDDEN,
        "This server does not go by that name",
        "Use the address on the host's screen. "
        f"If you are the host and the name is yours, start warlog again with --allow-host {name}",
    )
