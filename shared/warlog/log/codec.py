"""Turns attrs classes into msgpack and back, accepting nothing but the declared types.

A class with a `tag` is written with it under "type"; that is how the members of a union are told apart.
"""

from collections.abc import Callable
from enum import Enum, StrEnum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin

import attrs
import msgpack
from cattrs import Converter
from cattrs.errors import ForbiddenExtraKeysError
from cattrs.gen import make_dict_structure_fn

from warlog.rules.board import Signed
from warlog.rules.text import is_clean

MAX_NESTING = 16
MAX_NUMBER = 2**63 - 1
_SHORT = 1_024  # bytes that cannot claim much memory, however they are nested

T = TypeVar("T")
Hook = Callable[[Any, Any], Any]


class DecodeError(ValueError):
    """Bytes that are not what they should be. The text never quotes them, so it is safe to show."""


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
    fields = {field.name: plain(getattr(value, field.name), binary) for field in kind.__attrs_attrs__}
    return {"type": kind.tag, **fields} if hasattr(kind, "tag") else fields


def pack(value: Any) -> bytes:
    return msgpack.packb(plain(value))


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


class Decoder:
    def __init__(self, *, extra_keys: bool) -> None:
        """With `extra_keys`, fields that a later version may add are ignored instead of refused."""
        self._extra_keys = extra_keys
        self._converter = converter = Converter(detailed_validation=False)
        converter.register_structure_hook(int, _whole_number(0))
        converter.register_structure_hook(bool, _exactly(bool, "true or false"))
        converter.register_structure_hook(bytes, _exactly(bytes, "binary data"))
        converter.register_structure_hook(str, _text)
        converter.register_structure_hook(StrEnum, _member)  # by class, or the hook for str would take them
        converter.register_structure_hook_factory(attrs.has, self._class_hook)
        converter.register_structure_hook_factory(_is_tuple, self._tuple_hook)
        converter.register_structure_hook_factory(lambda kind: isinstance(kind, UnionType), self._union_hook)
        converter.register_structure_hook_func(lambda kind: kind == Signed, _whole_number(-MAX_NUMBER))

    def structure(self, value: Any, kind: type[T] | Any) -> T:
        try:
            result: T = self._converter.structure(value, kind)
        except ForbiddenExtraKeysError as error:
            raise DecodeError("it has a field that does not belong") from error
        except KeyError as error:
            raise DecodeError(f"the field {error} is missing") from error
        return result

    def _class_hook(self, kind: Any) -> Hook:
        build = make_dict_structure_fn(kind, self._converter, _cattrs_forbid_extra_keys=not self._extra_keys)
        tag = getattr(kind, "tag", None)

        def hook(value: Any, _: Any) -> Any:
            if type(value) is not dict:
                raise DecodeError("a map was expected")
            if tag is not None and (value := dict(value)).pop("type", None) != tag:
                raise DecodeError(f"the type should be {tag}")
            return build(value, kind)

        return hook

    def _tuple_hook(self, kind: Any) -> Hook:
        """Every tuple in the formats holds items of one kind."""
        shape = get_args(kind)
        item_kind, length = shape[0], None if shape[-1] is Ellipsis else len(shape)
        item_hook = self._converter.get_structure_hook(item_kind)

        def hook(value: Any, _: Any) -> Any:
            if type(value) is not tuple or length not in (None, len(value)):
                raise DecodeError("an array of the right length was expected")
            return tuple([item_hook(item, item_kind) for item in value])

        return hook

    def _union_hook(self, kind: Any) -> Hook:
        members = [member for member in get_args(kind) if member is not NoneType]
        if len(members) == 1:
            inner = self._converter.get_structure_hook(members[0])
            return lambda value, _: None if value is None else inner(value, members[0])
        by_tag = {member.tag: member for member in members}
        optional = NoneType in get_args(kind)

        def hook(value: Any, _: Any) -> Any:
            if value is None and optional:
                return None
            tag = value.get("type") if type(value) is dict else None
            if type(tag) is not str or tag not in by_tag:
                raise DecodeError("its type is missing or unknown")
            return self._converter.structure(value, by_tag[tag])

        return hook


def _whole_number(least: int) -> Hook:
    def hook(value: Any, _: Any) -> int:
        if type(value) is not int or not least <= value <= MAX_NUMBER:
            raise DecodeError("a whole number in range was expected")
        return value

    return hook


def _exactly(kind: type, description: str) -> Hook:
    def hook(value: Any, _: Any) -> Any:
        if type(value) is not kind:
            raise DecodeError(f"{description} was expected")
        return value

    return hook


def _text(value: Any, _: Any) -> str:
    if type(value) is not str or not is_clean(value):
        raise DecodeError("text without control codes was expected")
    return value


def _is_tuple(kind: Any) -> bool:
    return get_origin(kind) is tuple


def _member(value: Any, kind: type[StrEnum]) -> StrEnum:
    if type(value) is not str or value not in _members(kind):
        raise DecodeError(f"one of {', '.join(kind)} was expected")
    return _members(kind)[value]


@cache
def _members(kind: type[StrEnum]) -> dict[str, StrEnum]:
    return {member.value: member for member in kind}


STRICT = Decoder(extra_keys=False)
TOLERANT = Decoder(extra_keys=True)
