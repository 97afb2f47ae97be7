"""A WebSocket to a server, always over TLS, and the identity of the server that answers."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast

from attrs import evolve as replace, frozen
from websockets.asyncio.client import ClientConnection, connect

from warlog.client.net.address import Address, may_lack_certificate
from warlog.protocol.certificates import SERVER_NAME, fingerprint_of
from warlog.protocol.limits import MAX_REPLY_BYTES
from warlog.protocol.site import Socket

CONNECT_SECONDS = 4.0


class OtherServer(ConnectionError):
    """The certificate is not the one that the address names. Nothing was sent."""


@frozen
class Opened:
    socket: Socket[bytes]
    address: Address  # with the fingerprint, if the certificate is self-made
    identity: str


@asynccontextmanager
async def open_socket(address: Address, identity: str = "") -> AsyncIterator[Opened]:
    """With the `identity` of an earlier connection, only that server will do."""
    try:
        connection = await _Connect(address)
    except ssl.SSLError as error:
        if identity or not is_unknown_name(error) or not address.tls or not may_lack_certificate(address):
            raise
        address = replace(address, tls=False)  # wss:// at a server that has only its self-made certificate
        connection = await _Connect(address)
    async with connection:
        if _asks_for_self_made(address):
            address = replace(address, fingerprint=cast(_Connection, connection).fingerprint)
        socket = cast(Socket[bytes], connection)  # the session refuses text
        yield Opened(socket, address, address.fingerprint or address.host)


def is_unknown_name(error: Exception) -> bool:
    """Whether the server has said that it has no certificate for the name that was asked for."""
    return isinstance(error, ssl.SSLError) and "UNRECOGNIZED_NAME" in (getattr(error, "reason", None) or "")


def _asks_for_self_made(address: Address) -> bool:
    return bool(address.fingerprint) or not address.tls


class _Connection(ClientConnection):
    fingerprint = ""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.fingerprint = fingerprint_of(transport.get_extra_info("ssl_object").getpeercert(True) or b"")


class _Connect(connect):
    def __init__(self, address: Address) -> None:
        self._expected = address.fingerprint
        is_self_made = _asks_for_self_made(address)
        super().__init__(
            replace(address, tls=True).url,
            ssl=_without_authorities() if is_self_made else True,
            server_hostname=SERVER_NAME if is_self_made else address.host,
            create_connection=_Connection,
            proxy=None,
            compression=None,
            max_size=MAX_REPLY_BYTES,
            open_timeout=CONNECT_SECONDS,
            ping_interval=None,  # the session watches for silence itself
            close_timeout=0.3,
        )

    async def open_tcp_connection(self) -> ClientConnection:
        connection = cast(_Connection, await super().open_tcp_connection())
        if self._expected not in ("", connection.fingerprint):
            connection.transport.abort()
            raise OtherServer
        return connection

    def process_redirect(self, exc: Exception) -> Exception:
        return exc  # keys and passwords go only where the player sent them


def _without_authorities() -> ssl.SSLContext:
    """The handshake still proves that the server has the key of the certificate that it shows."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context
