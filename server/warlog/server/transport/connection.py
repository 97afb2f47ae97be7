"""One WebSocket: the limits that websockets does not keep, and the way between it and the hub."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial

import structlog
from websockets.asyncio.connection import Connection as WebSocket
from websockets.asyncio.server import Server, ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.protocol import OPEN, Event

from warlog.protocol import limits
from warlog.protocol.rate_limit import RateLimit
from warlog.server.sessions.hub import Hub
from warlog.server.sessions.peer import Peer
from warlog.server.transport.request_head import LargeHeadProtocol

# All that one read brings is parsed at once, and asyncio's usual size holds 40,000 tiny frames.
_READ_BYTES = 4096
_CLOSE_SECONDS = 2.0

logger = structlog.get_logger()


class Flusher:
    """Sends for all the connections that have news, in one callback of the event loop."""

    def __init__(self) -> None:
        self._due: dict[Connection, None] = {}  # a set that keeps its order

    def add(self, connection: "Connection") -> None:
        if not self._due:
            connection.loop.call_soon(self._flush_all)
        self._due[connection] = None

    def _flush_all(self) -> None:
        due, self._due = self._due, {}
        for connection in due:
            connection.flush()


class HangUps:
    """Ends one connection in each turn of the event loop, so that a crowd leaving stalls no game."""

    def __init__(self) -> None:
        self._endings: deque[Callable[[], None]] = deque()

    def add(self, ending: Callable[[], None]) -> None:
        self._endings.append(ending)
        if len(self._endings) == 1:
            asyncio.get_running_loop().call_soon(self._end_one)

    def _end_one(self) -> None:
        ending = self._endings.popleft()
        if self._endings:
            asyncio.get_running_loop().call_soon(self._end_one)
        ending()


class Connection(ServerConnection, asyncio.BufferedProtocol):
    def __init__(
        self,
        server: Server,
        address: str,
        flusher: Flusher,
        hang_ups: HangUps,
        unread: bytes,
        *,
        is_local: bool,
    ) -> None:
        protocol = LargeHeadProtocol(max_size=limits.MAX_REQUEST_BYTES)
        super().__init__(protocol, server, close_timeout=_CLOSE_SECONDS, max_queue=1)
        self.address = address
        self.is_local = is_local  # the socket's other end is on this machine, though it may be a proxy
        self.is_encrypted = False
        self._unread = unread  # what was taken from the socket before this had it
        self._buffer = memoryview(bytearray(_READ_BYTES))  # TLS fills slices, which must not be copies
        self._control_frames = RateLimit(limits.CONTROL_FRAMES_PER_SECOND, limits.CONTROL_FRAME_BURST)
        self._silent_beats = 0
        self._peer: Peer | None = None
        self._flusher, self._hang_ups = flusher, hang_ups
        self._has_had_turn = False  # since bytes last arrived

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        WebSocket.connection_made(self, transport)  # and starts no task: the one that accepted it goes on
        self.is_encrypted = transport.get_extra_info("ssl_object") is not None
        self.data_received(self._unread)

    def eof_received(self) -> None:
        """The transport closes itself, and `_end` does the rest."""

    def connection_lost(self, exc: Exception | None) -> None:
        self._hang_ups.add(partial(self._end, exc))

    def _end(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.break_cycles()

    def break_cycles(self) -> None:
        """websockets' parser and errors refer back to it, so it would wait for the garbage collector."""
        self.protocol.parser.close()
        self.protocol.parser_exc = self.protocol.handshake_exc = None
        if self.connection_exc:
            self.connection_exc.__traceback__ = None

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        if self.transport.is_closing():  # Windows hands over the rest of a read even after an abort
            return
        self._silent_beats, self._has_had_turn = 0, False
        self.data_received(bytes(self._buffer[:nbytes]))

    def process_event(self, event: Event) -> None:
        """websockets itself answers pings and keeps fragments at any rate, so the limit is here."""
        is_control = isinstance(event, Frame) and event.opcode not in (Opcode.BINARY, Opcode.TEXT)
        if is_control and not self._control_frames.spend(1, time.monotonic()):
            self.transport.abort()
        super().process_event(event)

    async def keepalive(self) -> None:
        """Beats are counted, not seconds, so that a server that was itself frozen drops nobody."""
        with suppress(ConnectionClosed, TimeoutError):
            while self._silent_beats < limits.SILENCE_SECONDS / limits.HEARTBEAT_SECONDS:
                await asyncio.sleep(limits.HEARTBEAT_SECONDS)
                self._silent_beats += 1
                async with asyncio.timeout(limits.SILENCE_SECONDS):  # it waits behind all that is unread
                    await self.ping()
        if self.state is OPEN:
            logger.info("stalled client dropped", address=self.address)
        self.transport.abort()

    async def serve(self, hub: Hub, *, is_own_machine: bool) -> None:
        self._peer = peer = hub.connect(self.address, self._wake, is_own_machine=is_own_machine)
        try:
            with suppress(ConnectionClosed):
                async for frame in self:
                    if self._has_had_turn:
                        await asyncio.sleep(0)  # a burst of messages must not hold up other connections
                    self._has_had_turn = True
                    await hub.receive(peer, frame)
        finally:
            hub.disconnect(peer, on_purpose=self.protocol.close_rcvd is not None)
            self._peer = None  # they refer to each other, and would wait for the garbage collector

    async def send_together(self, messages: list[bytes]) -> None:
        """All are written before it waits for a slow reader, so cancelling it never sends only some."""
        async with self.send_context():
            frames = (Frame(Opcode.BINARY, message).serialize(mask=False) for message in messages)
            self.transport.write(b"".join(frames))

    def resume_writing(self) -> None:
        super().resume_writing()
        self._wake()

    def _wake(self) -> None:
        self._flusher.add(self)

    def flush(self) -> None:
        """The cursor moves only while the socket has room. Awaiting `send` is twice as slow for a crowd."""
        peer = self._peer
        if peer is None or self.paused or self.state is not OPEN or self.transport.is_closing():
            return
        try:
            self.transport.write(b"".join(map(_framed, peer.take_frames())))
        except Exception:  # its client would wait for ever
            logger.exception("sending failed", address=self.address)
            self.transport.abort()
        if peer.closing:
            self._hanging_up = self.loop.create_task(self.close())


@lru_cache(maxsize=4)
def _framed(message: bytes) -> bytes:
    """A server's frames are not masked, so one serves a whole audience."""
    return Frame(Opcode.BINARY, message).serialize(mask=False)
