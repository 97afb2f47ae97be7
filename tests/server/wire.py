"""A WebSocket client that does next to nothing, for odd bytes and for a load whose own cost is small."""

import asyncio

import msgpack

HANDSHAKE = (
    "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
BINARY, CLOSE, PING, PONG = 0x82, 0x88, 0x89, 0x8A


def framed(payload, opcode=BINARY):
    """With a mask of zeros, which the server must apply all the same."""
    size = bytes([0x80 | len(payload)]) if len(payload) < 126 else b"\xff" + len(payload).to_bytes(8)
    return bytes([opcode]) + size + bytes(4) + payload


class Wire(asyncio.Protocol):
    """Messages queue up in `inbox`, until someone sets `hear`."""

    def __init__(self):
        self.inbox = asyncio.Queue()
        self.hear = self.inbox.put_nowait
        self.bytes_received = 0
        self._opened, self._buffer = asyncio.Event(), b""

    @classmethod
    async def open(cls, port, path="", **tls):
        transport, wire = await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port, **tls)
        wire.transport = transport
        transport.write(HANDSHAKE.replace("/", f"/{path}", 1).encode())
        await wire._opened.wait()
        return wire

    async def ask(self, payload, reply):
        self.transport.write(framed(payload))
        while (message := await self.inbox.get())["type"] != reply:
            assert message["type"] not in ("refused", "goodbye"), message
        return message

    def data_received(self, data):
        self.bytes_received += len(data)
        data = self._buffer + data
        if not self._opened.is_set() and b"\r\n\r\n" in data:
            data = data.partition(b"\r\n\r\n")[2]
            self._opened.set()
        while self._opened.is_set() and len(data) >= 2:
            start = 2 if data[1] < 126 else 4 if data[1] == 126 else 10
            end = start + (data[1] if start == 2 else int.from_bytes(data[2:start]))
            if len(data) < end:
                break
            opcode, payload, data = data[0], data[start:end], data[end:]
            if opcode == BINARY:
                self.hear(msgpack.unpackb(payload))
            elif opcode == PING:
                self.transport.write(framed(payload, PONG))
        self._buffer = data
