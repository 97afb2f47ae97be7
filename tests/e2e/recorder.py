"""Records every packet on one interface of a network namespace, and reads them as a listener would."""

import gzip
import struct
import sys
from collections import defaultdict
from itertools import cycle

_RECORD = """
import socket, sys
every_protocol = 3
listener = socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM)
listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**24)
listener.bind((sys.argv[1], every_protocol))
with open(sys.argv[2], "wb", buffering=0) as file:
    print("recording", flush=True)
    while packet := listener.recv(2**17):
        file.write(len(packet).to_bytes(4) + packet)
"""
_IPV4, _TCP, _SYN = 4, 6, 2


class Recorder:
    def __init__(self, machine, switch):
        town = machine.town
        self._file = town.folder / "packets"
        command = [*machine.prefix, sys.executable, "-Sc", _RECORD, f"to-{switch}", self._file]
        town.spawn(command, "recorder").says("recording")

    def packets(self):
        data, at = self._file.read_bytes(), 0
        while at + 4 <= len(data):
            start, at = at + 4, at + 4 + int.from_bytes(data[at : at + 4])
            yield data[start:at]

    def streams(self):
        """What went each way on each TCP connection, by its two ends."""
        first, streams = {}, defaultdict(bytearray)
        for packet in self.packets():
            if packet[0] >> 4 == _IPV4 and packet[9] == _TCP:
                segment = packet[4 * (packet[0] & 15) :]
                ports, number, _, header, flags = struct.unpack_from("!IIIBB", segment)
                ends = (packet[12:20], ports)
                if flags & _SYN:
                    first[ends] = number + 1
                elif data := segment[4 * (header >> 4) :]:
                    stream, at = streams[*ends, first[ends]], (number - first[ends]) % 2**32
                    stream.extend(bytes(max(0, at - len(stream))))  # only if the recorder fell behind
                    stream[at : at + len(data)] = data
        return [bytes(stream) for stream in streams.values()]

    def readable(self):
        """The packets, their streams, and those with WebSocket's masks and HTTP's compression undone."""
        streams = self.streams()
        return b"\n".join([*self.packets(), *streams, *map(_decoded, streams)])


def _decoded(stream):
    head, _, body = stream.partition(b"\r\n\r\n")
    assert b"permessage-deflate" not in head or head.startswith(b"GET"), "compression would hide plain text"
    if b"upgrade: websocket" in head.lower():
        return b"".join(_payloads(body))
    return gzip.decompress(body) if b"Content-Encoding: gzip" in head else b""


def _payloads(frames):
    while len(frames) >= 2:
        is_masked, size = divmod(frames[1], 128)
        start = {126: 4, 127: 10}.get(size, 2)
        size = int.from_bytes(frames[2:start]) or size
        mask, start = (frames[start : start + 4], start + 4) if is_masked else (b"\0", start)
        yield bytes(byte ^ key for byte, key in zip(frames[start : start + size], cycle(mask)))
        frames = frames[start + size :]
