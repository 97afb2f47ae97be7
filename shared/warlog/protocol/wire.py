"""Messages to bytes and back. Servers are strict; clients let later versions add fields."""

from collections.abc import Sequence, Sized
from importlib.metadata import version
from typing import Any

import msgpack

from warlog.log.codec import STRICT, TOLERANT, DecodeError, check_nesting, unpack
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
    return TOLERANT.structure(_unpack(frame, MAX_HELLO_BYTES), Hello)


def decode_request(frame: bytes | str) -> Request:
    value = _unpack(frame, MAX_REQUEST_BYTES)
    request_id: str = STRICT.structure(value.get("id") if type(value) is dict else None, str)
    if not 0 < len(request_id) <= MAX_ID_LENGTH:
        raise DecodeError(f"an id is 1 to {MAX_ID_LENGTH} characters")
    try:
        return STRICT.structure(value, Request)
    except DecodeError as error:
        raise BadRequest(request_id, str(error)) from error


def decode_server_message(frame: bytes | str) -> ServerMessage:
    if isinstance(frame, str):
        raise DecodeError("it is text, not binary")
    return TOLERANT.structure(unpack(frame), ServerMessage)


def records_frame(packed: Sequence[bytes]) -> bytes:
    """A `Records` message from records that were packed once for everyone with the same view."""
    packer = msgpack.Packer()
    start = [packer.pack_map_header(2), *map(packer.pack, ("type", Records.tag, "records"))]
    return b"".join([*start, packer.pack_array_header(len(packed)), *packed])


def _unpack(frame: bytes | str, limit: int) -> Any:
    if isinstance(frame, str):
        raise DecodeError("it is text, not binary")
    if len(frame) > limit:
        raise DecodeError(f"it is over the limit of {limit:,} bytes")
    if len(frame) > MAX_REQUEST_VALUES:
        _check_values(frame)
    value = unpack(frame)
    check_nesting(value)
    return value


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
