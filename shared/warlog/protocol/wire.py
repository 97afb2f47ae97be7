"""Messages to bytes and back. Servers refuse unknown fields, and clients ignore them."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import version

import msgpack
from attrs import frozen
from msgspec import Raw

from warlog.log.codec import DecodeError, pack
from warlog.log.decoder import COMPACT, STRICT, TOLERANT
from warlog.log.record import RedactedRecord
from warlog.log.sizes import DecodeLimits
from warlog.protocol.limits import (
    MAX_HELLO_BYTES,
    MAX_ID_LENGTH,
    MAX_REPLY_BYTES,
    MAX_REQUEST_BYTES,
    MAX_REQUEST_VALUES,
    PART_BYTES,
)
from warlog.protocol.messages import Exported, Hello, Part, Records, Request, ServerMessage, Welcome

VERSION = version("warlog")

_NOTHING = Raw()
_REQUEST_LIMITS = DecodeLimits(MAX_REQUEST_VALUES)


class BadRequest(DecodeError):
    """A malformed request whose id could be read, so that it can be refused like any other."""

    def __init__(self, request_id: str, reason: str) -> None:
        super().__init__(reason)
        self.request_id = request_id


@frozen
class _AnyRequest:
    id: str


@frozen
class _AnyMessage:
    type: str
    records: Raw = _NOTHING


def mismatch_text(server: Welcome, client: Hello) -> str:
    """For two ends that speak different protocols."""
    theirs, yours = (
        f"warlog {end.version[:40]}" if end.version else "another version" for end in (server, client)
    )
    advice = (
        "Upgrade warlog on this computer" if client.protocol < server.protocol else "Ask the host to upgrade"
    )
    return f"The server runs {theirs} (protocol {server.protocol}), and you run {yours}. {advice}."


def decode_hello(frame: bytes | str) -> Hello:
    """Tolerant, so that a client of another protocol is told to upgrade, whatever fields it sends."""
    _REQUEST_LIMITS.measure(data := _binary(frame, MAX_HELLO_BYTES))
    if TOLERANT.decode(data, _AnyMessage).type != Hello.tag:
        raise DecodeError("the type hello was expected")
    return TOLERANT.decode(data, Hello)


def decode_request(frame: bytes | str) -> Request:
    data = _binary(frame, MAX_REQUEST_BYTES)
    try:
        request: Request = STRICT.decode(data, Request, _REQUEST_LIMITS)
    except DecodeError as error:
        _REQUEST_LIMITS.measure(data)  # no request that can be read is deep
        raise BadRequest(_checked_id(TOLERANT.decode(data, _AnyRequest, None).id), str(error)) from error
    _checked_id(request.id)
    return request


def _checked_id(request_id: str) -> str:
    if not 0 < len(request_id) <= MAX_ID_LENGTH:
        raise DecodeError(f"an id is 1 to {MAX_ID_LENGTH} characters")
    return request_id


def decode_server_message(frame: bytes | str, limit: int = MAX_REPLY_BYTES) -> ServerMessage:
    message: _AnyMessage = TOLERANT.decode(data := _binary(frame, limit), _AnyMessage, None)
    if message.type == Records.tag:
        return Records(COMPACT.decode(bytes(message.records), tuple[RedactedRecord, ...]))
    return TOLERANT.decode(data, ServerMessage)


def build_client_decoders() -> None:
    """They are otherwise built on first use, which would stall an event loop that also runs a server."""
    decode_server_message(records_frame([]))
    decode_server_message(pack(Part(b"", last=True)))


def in_parts(frame: bytes) -> Iterator[bytes]:
    """So that a slow link shows signs of life, and no client's limit on a message is reached."""
    if len(frame) <= PART_BYTES:
        yield frame
        return
    for start in range(0, len(frame), PART_BYTES):
        yield pack(Part(frame[start : start + PART_BYTES], last=start + PART_BYTES >= len(frame)))


def exported_frame(request_id: str, page: Sequence[tuple[bytes, bytes]]) -> bytes:
    """An `Exported`. Its last record may be huge, and only `join` copies without holding up other threads."""
    if not page or len(page[-1][0]) < PART_BYTES:
        return pack(Exported(request_id, tuple(page)))
    body, kept_hash = page[-1]
    end = pack(kept_hash)
    start = pack(Exported(request_id, (*page[:-1], (b"", kept_hash)))).removesuffix(pack(b"") + end)
    return b"".join([start, b"\xc6", len(body).to_bytes(4), body, end])


def records_frame(packed: Sequence[bytes]) -> bytes:
    """A `Records` message, from records that were put in compact form once for all with the same view."""
    return b"".join([_records_start(len(packed)), *packed])


@cache
def _records_start(count: int) -> bytes:
    return msgpack.packb({"type": Records.tag, "records": [None] * count}).removesuffix(b"\xc0" * count)


def _binary(frame: bytes | str, limit: int) -> bytes:
    if isinstance(frame, str):
        raise DecodeError("it is text, not binary")
    if len(frame) > limit:
        raise DecodeError(f"it is over the limit of {limit:,} bytes")
    return frame
