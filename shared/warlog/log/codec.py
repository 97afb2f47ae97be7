"""Turns attrs classes into msgpack. A `Decoder` turns it back.

An object is a map of its fields. A class with a `tag` is written with it under "type"; that is how the
members of a union are told apart. The compact form is an array of the same values, without their names.
A field that format 1 lacks is left out while it has its default, so that old readers never meet it.
"""

from collections.abc import Callable
from enum import Enum
from functools import cache
from operator import attrgetter
from typing import Any

import msgpack
from attrs import frozen

from warlog.log.fields import fields_of, has_fields
from warlog.log.vocabulary import is_new, word_for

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
        return {key: plain(item, binary) for key, item in _as_map(value).items()}
    if isinstance(value, tuple | list):
        return [plain(item, binary) for item in value]
    if isinstance(value, Enum):
        return value.value
    return binary(value) if isinstance(value, bytes) else value


def _as_map(value: Any) -> dict[str, Any]:
    layout = _layout(value.__class__)
    written = {}
    for key, name in layout.names:
        written[key] = getattr(value, name)
    for key, default in layout.new_defaults:
        if written[key] == default:
            del written[key]
    return written


def _as_array(value: Any) -> tuple[Any, ...]:
    """Values are known by their place, so only those at the end can be left out."""
    layout = _layout(value.__class__)
    written = layout.values_of(value)
    for _, default in layout.new_defaults:
        if written[-1] != default:
            break
        written = written[:-1]
    return written


@frozen
class _Layout:
    names: list[tuple[str, str]]  # each key, in order, and the attribute behind it
    values_of: Callable[[Any], tuple[Any, ...]]
    new_defaults: list[tuple[str, Any]]  # of the fields that format 1 lacks, the last one first


@cache
def _layout(kind: Any) -> _Layout:
    fields = fields_of(kind)
    names = ({"type": "tag"} if hasattr(kind, "tag") else {}) | {field.name: field.name for field in fields}
    get = attrgetter(*names.values())
    new = [f for f in reversed(fields) if f.default is not f.empty and is_new(word_for(kind, f.name))]
    return _Layout(
        [*names.items()], get if len(names) > 1 else lambda it: (get(it),), [(f.name, f.default) for f in new]
    )
