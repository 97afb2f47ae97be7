"""Turns attrs classes into msgpack, and msgpack into plain values for a `Decoder`.

An object is a map of its fields. A class with a `tag` is written with it under "type"; that is how the
members of a union are told apart. The compact form is an array of the same values, without their names.
"""

from collections.abc import Callable
from enum import Enum
from typing import Any

import msgpack

MAX_NESTING = 16
_SHORT = 1_024  # bytes that cannot claim much memory, however they are nested
_SMALL_BUFFER: dict[str, Any] = {"buf_size": _SHORT}  # it grows as needed


class DecodeError(ValueError):
    """Bytes that are not what they should be. The text never quotes them, so it is safe to show."""


def layout(kind: Any) -> dict[str, str]:
    """The keys that a class is written with, in order, and the attribute behind each."""
    fields = {field.name: field.name for field in kind.__attrs_attrs__}
    return {"type": "tag", **fields} if hasattr(kind, "tag") else fields


def plain(value: Any, binary: Callable[[bytes], Any] = bytes) -> Any:
    """Lists, dicts and scalars. For JSON, pass `bytes.hex`."""
    kind = type(value)
    if kind is int or kind is str or kind is bool or value is None:
        return value
    if kind is tuple or kind is list:
        return [plain(item, binary) for item in value]
    if kind is bytes:
        return binary(value)
    if isinstance(value, Enum):
        return value.value
    return {key: plain(getattr(value, name), binary) for key, name in layout(kind).items()}


def pack(value: Any) -> bytes:
    return msgpack.Packer(default=_as_map, **_SMALL_BUFFER).pack(value)


def pack_compact(value: Any) -> bytes:
    return msgpack.Packer(default=_as_array, **_SMALL_BUFFER).pack(value)


def _as_map(value: Any) -> Any:
    return _MAP_WRITERS[type(value)](value)


def _as_array(value: Any) -> Any:
    return _ARRAY_WRITERS[type(value)](value)


class _Writers(dict[type, Callable[[Any], Any]]):
    """For each class, a function such as `lambda it: {"type": it.tag, "armies": it.armies}`."""

    def __init__(self, brackets: str, item: str) -> None:
        self._brackets, self._item = brackets, item

    def __missing__(self, kind: type) -> Callable[[Any], Any]:
        items = ", ".join(self._item.format(key=key, name=name) for key, name in layout(kind).items())
        return self.setdefault(kind, eval(f"lambda it: {self._brackets[0]}{items}{self._brackets[1]}"))


_MAP_WRITERS, _ARRAY_WRITERS = _Writers("{}", "{key!r}: it.{name}"), _Writers("[]", "it.{name}")


def unpack(data: bytes) -> Any:
    try:
        if len(data) > _SHORT:
            _skim(data)
        return msgpack.unpackb(data, use_list=False, max_ext_len=0, ext_hook=_no_extension)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise DecodeError("it is not valid msgpack") from error


def _skim(data: bytes) -> None:
    """msgpack allocates an array at its claimed length, so nested lies could take gigabytes. Read ahead."""
    unpacker = msgpack.Unpacker(max_buffer_size=len(data))
    unpacker.feed(data)
    unpacker.skip()


def _no_extension(code: int, data: bytes) -> Any:
    raise ValueError("extension types are not used")


def check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(MAX_NESTING):
        containers = [
            item.values() if type(item) is dict else item for item in level if type(item) in (dict, tuple)
        ]
        if not (level := [item for container in containers for item in container]):
            return
    raise DecodeError(f"it is nested more than {MAX_NESTING} deep")
