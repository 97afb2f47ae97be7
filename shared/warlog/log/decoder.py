"""Turns msgpack into attrs classes, accepting nothing but the declared types.

msgspec does the checking. It knows tags, unknown fields and the compact form only for its own `Struct`s,
so each attrs class gets a `Struct` as its schema, and is then built from what that has read.
"""

from collections.abc import Callable, Mapping
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Meta
from msgspec.structs import astuple

from warlog.log.codec import DecodeError
from warlog.log.fields import fields_of, has_fields
from warlog.log.sizes import DecodeLimits
from warlog.rules.board import Signed
from warlog.rules.text import CLEAN_TEXT

MAX_TIME = 32_503_680_000_000  # the year 3000, which every platform can still show as a date
Time = Annotated[int, Meta(ge=0, le=MAX_TIME)]  # milliseconds since 1970, UTC

T = TypeVar("T")

_USUAL_LIMITS = DecodeLimits()
_ORIGINALS: dict[type, type] = {}  # the attrs class of each `Struct`
_LIMITED = {
    int: Annotated[int, Meta(ge=0, le=2**63 - 1)],
    Signed: Annotated[int, Meta(gt=-(2**63), le=2**63 - 1)],
    str: Annotated[str, Meta(pattern=CLEAN_TEXT)],
}

# By how msgspec's own text starts. That may quote the input, so it is never passed on.
_REASONS = {
    "Object contains unknown field": "it has a field that does not belong",
    "Invalid": "it has a type or a value that is unknown",
    f"Expected `int` <= {MAX_TIME}": "a time before the year 3000 was expected",
    "Expected `int": "a whole number in range was expected",
    "Expected `str": "text without control codes was expected",
    "Expected `bool": "true or false was expected",
    "Expected `bytes": "binary data was expected",
    "Expected `array": "an array of the right length was expected",
    "Expected `object": "a map was expected",
}


class Decoder:
    def __init__(
        self,
        *,
        extra_fields: bool,
        compact: bool = False,
        defaults: Mapping[type, Mapping[str, object]] | None = None,
    ) -> None:
        """With `extra_fields`, unknown fields are ignored. `defaults` replace those that classes declare."""
        self._defaults = defaults or {}
        self._options: dict[str, Any] = {"forbid_unknown_fields": not extra_fields, "array_like": compact}
        self._schema = cache(self._make_schema)
        self._reader: Callable[[Any], Any] = cache(lambda kind: msgspec.msgpack.Decoder(self._schema(kind)))

    def decode(self, data: bytes, kind: type[T] | Any, limits: DecodeLimits | None = _USUAL_LIMITS) -> T:
        """`limits` may be None only where `kind` has no arrays, and so cannot grow."""
        if limits:
            limits.check(data)
        try:
            read = self._reader(kind).decode(data)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise DecodeError(_reason(str(error))) from None
        built: T = _built((read,))[0]
        return built

    def _make_schema(self, kind: Any) -> Any:
        if has_fields(kind):
            defaults = {f.name: f.default for f in fields_of(kind) if f.default is not f.empty}
            defaults |= self._defaults.get(kind, {})
            fields: list[Any] = [
                (f.name, self._schema(f.annotation), defaults.get(f.name, msgspec.NODEFAULT))
                for f in fields_of(kind)
            ]
            schema = msgspec.defstruct(kind.__name__, fields, tag=getattr(kind, "tag", None), **self._options)
            _ORIGINALS[schema] = kind
            return schema
        if get_origin(kind) is tuple:
            return get_origin(kind)[tuple(map(self._schema, get_args(kind)))]
        if get_origin(kind) in (Union, UnionType):
            return reduce(or_, map(self._schema, get_args(kind)))
        return _LIMITED.get(kind, kind)


def _built(values: tuple[Any, ...]) -> tuple[Any, ...]:
    """The same values, with an object of the attrs class in place of each `Struct`."""
    built = []
    for value in values:
        if (kind := type(value)) in _ORIGINALS:
            value = _ORIGINALS[kind](*_built(astuple(value)))
        elif kind is tuple:
            value = _built(value)
        built.append(value)
    return tuple(built)


def _reason(text: str) -> str:
    if text.startswith("Object missing required field"):  # the name in it is one of ours
        return f"the field '{text.split('`')[1]}' is missing"
    return next(
        (ours for start, ours in _REASONS.items() if text.startswith(start)), "it is not valid msgpack"
    )


STRICT = Decoder(extra_fields=False)
TOLERANT = Decoder(extra_fields=True)
COMPACT = Decoder(extra_fields=True, compact=True)
