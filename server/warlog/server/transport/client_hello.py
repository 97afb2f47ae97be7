"""One port for TLS and plain HTTP: a client's first bytes decide how it is answered."""

import asyncio
import socket
import ssl
from asyncio.sslproto import SSLProtocol

from attrs import frozen

from warlog.protocol import limits
from warlog.protocol.certificates import SERVER_NAME

_HANDSHAKE = b"\x16"  # the first byte of TLS, which begins no HTTP request
_FIRST_READ_BYTES = 4096
_HEADER_BYTES = 5
_MAX_RECORD_BYTES = _HEADER_BYTES + 2**14
# Our server name, as a TLS hello encodes it. Python's `sni_callback` is not used,
# since it prints a traceback for a name that is not ASCII.
_OWN_NAME = b"\x00" + len(SERVER_NAME).to_bytes(2) + SERVER_NAME.encode()
_UNRECOGNIZED_NAME_ALERT = bytes([0x15, 3, 3, 0, 2, 2, 112])


@frozen
class TlsContexts:
    self_made: ssl.SSLContext | None = None  # for warlog's own clients
    given: ssl.SSLContext | None = None  # from --tls-cert, for everyone else

    def choose(self, sock: socket.socket, first: bytes) -> ssl.SSLContext | None:
        """None is plain HTTP. It raises `OSError` for a client that is not to be answered."""
        if not first.startswith(_HANDSHAKE):
            if self.given:
                raise ConnectionRefusedError("This port speaks only TLS.")
            return None
        if context := self.self_made if _OWN_NAME in first else self.given:
            return context
        # A browser that tries https:// first falls back to http:// on this alert.
        # A certificate would make it warn.
        sock.send(_UNRECOGNIZED_NAME_ALERT)
        raise ConnectionRefusedError("No certificate has that name.")


async def read_first(sock: socket.socket) -> bytes:
    """The whole first record of TLS, or the start of anything else."""
    sock.setblocking(False)
    first = b""
    async with asyncio.timeout(limits.HELLO_SECONDS):
        while more := await asyncio.get_running_loop().sock_recv(sock, _FIRST_READ_BYTES):
            first += more
            length = _HEADER_BYTES + int.from_bytes(first[3:_HEADER_BYTES])
            if not first.startswith(_HANDSHAKE) or len(first) >= length:
                return first
            if length > _MAX_RECORD_BYTES:
                break
    raise ConnectionAbortedError("That is neither TLS nor HTTP.")


class ServerTls(SSLProtocol):
    """asyncio's TLS, for a socket whose `first` bytes have been read already."""

    max_size = _MAX_RECORD_BYTES + _FIRST_READ_BYTES  # its usual 256 KiB is a gigabyte on a full server

    def __init__(self, protocol: asyncio.BaseProtocol, context: ssl.SSLContext, first: bytes) -> None:
        loop = asyncio.get_running_loop()
        self._handshake: asyncio.Future[None] = loop.create_future()
        self._first = first
        super().__init__(loop, protocol, context, self._handshake, server_side=True)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        first, self._first = self._first, b""
        self.get_buffer(len(first))[: len(first)] = first
        self.buffer_updated(len(first))

    async def shake_hands(self) -> bool:
        """Whether the client completed the handshake in time."""
        try:
            async with asyncio.timeout(limits.HELLO_SECONDS):
                await self._handshake
        except OSError as error:
            error.__traceback__ = None  # asyncio's frames refer back to it, and hold all the buffers
            return False
        finally:
            del self._handshake
        return True

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        # asyncio keeps these, so that it and the connection would wait for the garbage collector.
        self._app_protocol_get_buffer = self._app_protocol_buffer_updated = None
