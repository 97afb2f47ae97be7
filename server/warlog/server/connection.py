"""One WebSocket: carries messages between its socket and the hub.

It drives the sans-I/O layer of websockets from asyncio's callbacks. The library's own server would cost three
tasks for each connection, and a task switch for each message in either direction.
"""

import asyncio
import socket
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import cast

import structlog
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import OPEN, SEND_EOF
from websockets.server import ServerProtocol

from warlog.protocol import limits
from warlog.server.guards import Allowance, Crowd
from warlog.server.hub import Hub
from warlog.server.peer import Peer

# All that one read brings is parsed at once, and asyncio's usual size holds 40,000 tiny frames.
_READ_BYTES = 4096
_CHEAP_SECONDS, _REST_FACTOR = 0.002, 4
_CLOSE_SECONDS = 2.0
_DATA = (Opcode.BINARY, Opcode.TEXT, Opcode.CONT)

logger = structlog.get_logger()


@lru_cache(maxsize=4)
def _framed(message: bytes) -> bytes:
    """A server's frames are not masked, so one serves a whole audience."""
    return Frame(Opcode.BINARY, message).serialize(mask=False)


class Connection(asyncio.BufferedProtocol):
    def __init__(
        self, hub: Hub, crowd: Crowd["Connection"], flush_soon: Callable[["Connection"], None]
    ) -> None:
        self._hub, self._crowd, self._flush_soon = hub, crowd, flush_soon
        self._loop = asyncio.get_running_loop()
        # A browser always sends an Origin, so no web page can reach the server.
        self._websocket = ServerProtocol(origins=[None], max_size=limits.MAX_REQUEST_BYTES)
        self._peer: Peer | None = None
        self._buffer = bytearray(_READ_BYTES)
        self._fragments: list[Frame] = []
        self._inbox: deque[bytes | str] = deque()
        self._scraps = Allowance(limits.SCRAPS_PER_SECOND, limits.SCRAP_BURST)
        self._resting = self._blocked = self._closing = self._lost = False
        self._silent_beats = self._blocked_beats = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.address = str((transport.get_extra_info("peername") or [""])[0]).removeprefix("::ffff:")
        # asyncio does this only for sockets that it made. Without it, each move waits 40 ms for an ACK.
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._timer = self._loop.call_later(limits.HELLO_SECONDS, self.transport.abort)
        if self._crowd.admit(self, self.address) is not None:
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._lost = self._closing = True
        self._timer.cancel()
        self._crowd.discard(self)
        self._websocket.receive_eof()  # it lets go of a message that was half read
        if not self._resting:
            self._take_turn()

    # From the client

    def get_buffer(self, sizehint: int) -> bytearray:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._silent_beats = 0
        self._websocket.receive_data(bytes(self._buffer[:nbytes]))
        for event in self._websocket.events_received():
            if isinstance(event, Frame):
                self._collect(event)
            elif isinstance(event, Request):
                self._shake_hands(event)
        self._write()
        if not self._resting:
            self._take_turn()

    def _shake_hands(self, request: Request) -> None:
        if self._websocket.close_expected():  # what came behind the request has ended it already
            return
        self._websocket.send_response(self._websocket.accept(request))
        if self._websocket.state is OPEN:
            self._peer = self._hub.connect(self.address, partial(self._flush_soon, self))
            self._in(limits.HEARTBEAT_SECONDS, self._beat)

    def _collect(self, frame: Frame) -> None:
        if frame.opcode in _DATA:
            self._fragments.append(frame)
            if frame.fin:
                parts, self._fragments = self._fragments, []
                data = b"".join([part.data for part in parts])
                self._inbox.append(data.decode(errors="replace") if parts[0].opcode is Opcode.TEXT else data)
            if frame.fin or len(self._fragments) == 1:
                return
        # Pings are answered, and fragments kept, with no limit of the library's own.
        if not self._scraps.spend(1, time.monotonic()):
            self.transport.abort()

    def _take_turn(self) -> None:
        """Hand over one message. Before the next, others get a turn: a long one if this one was costly."""
        if self._peer is None:
            return
        cost = 0.0
        if self._inbox:
            began = time.thread_time()
            self._hub.receive(self._peer, self._inbox.popleft())
            cost = time.thread_time() - began
        if self._inbox or cost > _CHEAP_SECONDS:
            self._resting = True
            self.transport.pause_reading()
            self._loop.call_later(cost * _REST_FACTOR if cost > _CHEAP_SECONDS else 0, self._take_turn)
        elif self._lost:
            self._hub.disconnect(self._peer)
            self._peer = None  # they refer to each other, and would wait for the garbage collector
        elif self._resting:
            self._resting = False
            self.transport.resume_reading()

    # To the client

    def flush(self) -> None:
        """Send what the peer has waiting in one write, so a reply and its record cost one system call."""
        if (peer := self._peer) is None or self._blocked or self._closing:
            return
        self.transport.write(b"".join(map(_framed, peer.take_frames())))
        if peer.closing:
            self._websocket.send_close(CloseCode.NORMAL_CLOSURE)
            self._write()

    def _write(self) -> None:
        """Whatever the WebSocket itself has to say: its handshake, pings, pongs and closing."""
        if not (pieces := self._websocket.data_to_send()):
            return
        if self.transport.is_closing():
            self._closing = True
            return
        self.transport.write(b"".join(pieces))
        if self._websocket.state is not OPEN and not self._closing:
            # Hanging up at once, with input unread, could make the client's system drop the last words.
            self._closing = True
            self._in(_CLOSE_SECONDS, self.transport.abort)
        if pieces[-1] == SEND_EOF:
            with suppress(OSError):
                self.transport.write_eof()

    def pause_writing(self) -> None:
        self._blocked = True

    def resume_writing(self) -> None:
        self._blocked, self._blocked_beats = False, 0
        self._flush_soon(self)

    # Signs of life

    def _beat(self) -> None:
        """Beats are counted, not seconds, so that a server that was itself frozen drops nobody."""
        self._silent_beats += 1
        self._blocked_beats += self._blocked
        if max(self._silent_beats, self._blocked_beats) > limits.SILENCE_SECONDS / limits.HEARTBEAT_SECONDS:
            logger.info("stalled client dropped", address=self.address)
            self.transport.abort()
            return
        self._in(limits.HEARTBEAT_SECONDS, self._beat)
        self._websocket.send_ping(b"")
        self._write()

    def _in(self, seconds: float, action: Callable[[], None]) -> None:
        self._timer.cancel()
        self._timer = self._loop.call_later(seconds, action)
