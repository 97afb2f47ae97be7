"""One visit to the port: a client of the hub, a browser's WebSocket, or a request for a page."""

import asyncio
from functools import partial
from http import HTTPStatus

import structlog
from websockets.asyncio.server import ServerConnection
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory
from websockets.http11 import Request, Response
from websockets.protocol import OPEN

from warlog.protocol import limits
from warlog.protocol.site import SOCKET_PATH, Page, Site, notice
from warlog.server.sessions.guards import ConnectionLimits
from warlog.server.sessions.hub import Hub
from warlog.server.transport.allowed_hosts import AllowedHosts, name_in
from warlog.server.transport.browser import serve_browser
from warlog.server.transport.connection import Connection
from warlog.server.transport.pages import respond

# A view is much like the one before it, so the server keeps the whole window. The browser says little.
_DEFLATE = ServerPerMessageDeflateFactory(client_max_window_bits=12, compress_settings={"memLevel": 5})

_NO_PAGES = notice(HTTPStatus.NOT_FOUND, "No pages here", "This server is for `warlog join` in a terminal.")
_NOT_FOUND = notice(HTTPStatus.NOT_FOUND, "No such page", "Part of the link may be missing.", links_home=True)
_READ_ONLY = notice(HTTPStatus.METHOD_NOT_ALLOWED, "Pages can only be read", "Use GET or HEAD.")
_OTHER_SITE = notice(HTTPStatus.FORBIDDEN, "Not from here", "Only this server's own pages may connect.")
_FAULT = notice(HTTPStatus.INTERNAL_SERVER_ERROR, "The server hit a fault", "The host's log has the details.")

logger = structlog.get_logger()


class Router:
    def __init__(self, hub: Hub, site: Site | None, names: AllowedHosts) -> None:
        self._hub, self._site, self._names = hub, site, names
        self._browsers = ConnectionLimits[Connection]()  # with no margin, which leaves room to load pages

    async def serve(self, connection: Connection) -> None:
        try:
            async with asyncio.timeout(limits.HELLO_SECONDS) as deadline:
                await connection.handshake(partial(self._answer, connection, deadline), server_header=None)
            if connection.state is OPEN:
                connection.start_keepalive()
                if self._site and connection in self._browsers.members:
                    await serve_browser(self._site, self._hub, connection)
                else:
                    await connection.serve(self._hub)
        finally:
            self._browsers.discard(connection)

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
        connection.protocol.max_message_size = limits.MAX_BROWSER_BYTES
        connection.protocol.available_extensions = [_DEFLATE]
        return None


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
