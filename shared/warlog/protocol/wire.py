"""Messages to bytes and back. Servers are strict; clients let later versions add fields."""

from collections.abc import Sequence, Sized
from functools import cache
from importlib.metadata import version
from typing import Any

import msgpack

from warlog.log.codec import DecodeError, check_nesting, unpack
from warlog.log.decoder import COMPACT, STRICT, TOLERANT
from warlog.log.record import RedactedRecord
from warlog.protocol.limits import MAX_HELLO_BYTES, MAX_ID_LENGTH, MAX_REQUEST_BYTES, MAX_REQUEST_VALUES
from warlog.protocol.messages import Hello, Records, Request, ServerMessage
from warlog.rules.board import MAX_CARDS

VERSION = version("warlog")


class BadRequest(DecodeError):
    """A malformed request whose id could be read, so that it can be refused like any other."""

    def __init__(self, request_id: str, reason: str) -> None:
        super().__init__(reason)
        self.request_id = request_id


def decode_hello(frame: bytes | str) -> Hello:
    """Tolerant, so that a later client is told about versions and not about its extra fields."""
    value = _unpack(frame, MAX_HELLO_BYTES)
    check_nesting(value)
    return TOLERANT.structure(value, Hello)


def decode_request(frame: bytes | str) -> Request:
    value = _unpack(frame, MAX_REQUEST_BYTES)
    try:
        request: Request = STRICT.structure(value, Request)
    except DecodeError as error:
        check_nesting(value)  # only here, since no request that can be read is deep
        request_id: str = STRICT.structure(value.get("id") if type(value) is dict else None, str)
        raise BadRequest(_checked_id(request_id), str(error)) from error
    _checked_id(request.id)
    return request


def _checked_id(request_id: str) -> str:
    if not 0 < len(request_id) <= MAX_ID_LENGTH:
        raise DecodeError(f"an id is 1 to {MAX_ID_LENGTH} characters")
    return request_id


def decode_server_message(frame: bytes | str) -> ServerMessage:
    if isinstance(frame, str):
        raise DecodeError("it is text, not binary")
    value = unpack(frame)
    if type(value) is dict and value.get("type") == Records.tag:
        return Records(COMPACT.structure(value.get("records"), tuple[RedactedRecord, ...]))
    return TOLERANT.structure(value, ServerMessage)


def records_frame(packed: Sequence[bytes]) -> bytes:
    """A `Records` message, from records that were put in compact form once for all with the same view."""
    return _records_start(len(packed)) + b"".join(packed)


@cache
def _records_start(count: int) -> bytes:
    return msgpack.packb({"type": Records.tag, "records": [None] * count}).removesuffix(b"\xc0" * count)


def _unpack(frame: bytes | str, limit: int) -> Any:
    if isinstance(frame, str):
        raise DecodeError("it is text, not binary")
    if len(frame) > limit:
        raise DecodeError(f"it is over the limit of {limit:,} bytes")
    if len(frame) > MAX_REQUEST_VALUES:
        _check_values(frame)
    return unpack(frame)


def _check_values(frame: bytes) -> None:
    """A megabyte can hold a million tiny values, and building them would stall every game."""
    left = MAX_REQUEST_VALUES

    def count(container: Sized) -> None:
        nonlocal left
        if (left := left - max(1, len(container))) < 0:
            raise ValueError

    try:
        msgpack.unpackb(frame, list_hook=count, object_hook=count, max_array_len=MAX_CARDS, max_map_len=64)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise DecodeError(f"it is not msgpack of at most {MAX_REQUEST_VALUES:,} values") from error
