"""Turns attrs classes into msgpack. A `Decoder` turns it back.

An object is a map of all its fields. A class with a `tag` is written with it under "type"; that is how the
members of a union are told apart. The compact form is an array of the same values, without their names.
"""

from collections.abc import Callable
from enum import Enum
from functools import cache
from operator import attrgetter
from typing import Any

import msgpack

from warlog.log.fields import fields_of, has_fields

_SMALL_BUFFER: dict[str, Any] = {"buf_size": 1_024}  # it grows as needed


class DecodeError(ValueError):
    """Bytes that are not what they should be. The text never quotes them, so it is safe to show."""


def pack(value: Any) -> bytes:
    return msgpack.Packer(default=_as_map, **_SMALL_BUFFER).pack(value)


def pack_compact(value: Any) -> bytes:
    return msgpack.Packer(default=_as_array, **_SMALL_BUFFER).pack(value)


def plain(value: Any, binary: Callable[[bytes], Any] = bytes) -> Any:
    """Lists, dicts and scalars, with the same keys as `pack` writes. For JSON, pass `bytes.hex`."""
    if has_fields(type(value)):
        value = _as_map(value)
    if isinstance(value, dict):
        return {key: plain(item, binary) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item, binary) for item in value]
    if isinstance(value, Enum):
        return value.value
    return binary(value) if isinstance(value, bytes) else value


def _as_map(value: Any) -> dict[str, Any]:
    return {key: getattr(value, name) for key, name in _attributes(value.__class__)}


def _as_array(value: Any) -> tuple[Any, ...]:
    return _values_getter(value.__class__)(value)


@cache
def _attributes(kind: Any) -> list[tuple[str, str]]:
    """Each key in order, with the attribute that holds its value."""
    tag = [("type", "tag")] if hasattr(kind, "tag") else []
    return [*tag, *((field.name, field.name) for field in fields_of(kind))]


@cache
def _values_getter(kind: Any) -> Callable[[Any], tuple[Any, ...]]:
    names = [name for _, name in _attributes(kind)]
    get = attrgetter(*names)
    return get if len(names) > 1 else lambda value: (get(value),)
