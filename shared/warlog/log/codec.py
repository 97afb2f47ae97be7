"""Turns attrs classes into msgpack, and measures msgpack before a `Decoder` builds anything from it.

An object is a map of its fields. A class with a `tag` is written with it under "type"; that is how the
members of a union are told apart. The compact form is an array of the same values, without their names.
"""

from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Any

import msgpack

from warlog.log.fields import fields_of, has_fields

MAX_NESTING = 16

# By the first byte of a value.
_MAPS = frozenset([*range(0x80, 0x90), 0xDE, 0xDF])
_ARRAYS = frozenset([*range(0x90, 0xA0), 0xDC, 0xDD])
_EXTENSIONS = frozenset([0xC7, 0xC8, 0xC9, *range(0xD4, 0xD9)])
_SMALL_BUFFER: dict[str, Any] = {"buf_size": 1_024}  # it grows as needed


class DecodeError(ValueError):
    """Bytes that are not what they should be. The text never quotes them, so it is safe to show."""


def pack(value: Any) -> bytes:
    return msgpack.Packer(default=_as_map, **_SMALL_BUFFER).pack(value)


def pack_compact(value: Any) -> bytes:
    return msgpack.Packer(default=lambda it: [*_as_map(it).values()], **_SMALL_BUFFER).pack(value)


def plain(value: Any, binary: Callable[[bytes], Any] = bytes) -> Any:
    """Lists, dicts and scalars. For JSON, pass `bytes.hex`."""
    if has_fields(type(value)):
        return {key: plain(item, binary) for key, item in _as_map(value).items()}
    if isinstance(value, tuple | list):
        return [plain(item, binary) for item in value]
    if isinstance(value, Enum):
        return value.value
    return binary(value) if isinstance(value, bytes) else value


def _as_map(value: Any) -> dict[str, Any]:
    return {key: getattr(value, name) for key, name in _layout(value.__class__)}


@cache
def _layout(kind: Any) -> list[tuple[str, str]]:
    """The keys that a class is written with, in order, and the attribute behind each."""
    fields = [(field.name, field.name) for field in fields_of(kind)]
    return [("type", "tag"), *fields] if hasattr(kind, "tag") else fields


def check_size(data: bytes, most_values: int) -> None:
    """A megabyte can hold a million tiny values, which would take long to build. This builds none."""
    reader = msgpack.Unpacker(max_buffer_size=len(data))
    reader.feed(data)
    left = most_values

    def measure(depth: int) -> None:
        nonlocal left
        first = data[reader.tell()]
        if first in _EXTENSIONS:
            raise DecodeError("it has an extension type")
        if first not in _MAPS and first not in _ARRAYS:
            return reader.skip()
        size = reader.read_map_header() if first in _MAPS else reader.read_array_header()
        if (left := left - size) < 0:
            raise DecodeError(f"it has more than {most_values:,} values")
        if size and depth == MAX_NESTING:
            raise DecodeError(f"it is nested more than {MAX_NESTING} deep")
        for _ in range(size * 2 if first in _MAPS else size):
            measure(depth + 1)
        return None

    try:
        measure(1)
    except (IndexError, msgpack.UnpackException) as error:
        raise DecodeError("it is not valid msgpack") from error
