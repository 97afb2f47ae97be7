"""Turns unpacked msgpack into attrs classes, accepting nothing but the declared types.

Decoding is most of the cost of reading a log. So, as attrs does for `__init__`, each class gets a function
written for it from its annotations; nothing that is being decoded ever enters that text. For `MoveIn`:

    def read(value):
        try:
            if len(value) != 2:
                raise KeyError
            v0, v1 = value['type'], value['armies']
        except (KeyError, TypeError):
            v0, v1 = values_of(value)
        if v0 != 'move_in':
            refuse('the type move_in')
        it = draft()
        it.armies = v1 if type(v1) is int and not v1 >> 63 else refuse('a whole number in range')
        it.__class__ = kind
        return it
"""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from types import NoneType, UnionType
from typing import Annotated, Any, NoReturn, TypeVar, get_args, get_origin

import attrs

from warlog.log.codec import DecodeError, layout, pack, pack_compact, unpack
from warlog.rules.board import Signed
from warlog.rules.text import is_clean

MAX_TIME = 32_503_680_000_000  # the year 3000, which every platform can still show as a date
Time = Annotated[int, "milliseconds since 1970, UTC"]

T = TypeVar("T")
Reader = Callable[[Any], Any]

# The test that a value `{0}` must pass, and what the refusal says was expected.
_SCALARS = {
    int: ("type({0}) is int and not {0} >> 63", "a whole number in range"),  # from 0 to 2**63 - 1
    Signed: ("type({0}) is int and not abs({0}) >> 63", "a whole number in range"),
    Time: (f"type({{0}}) is int and 0 <= {{0}} <= {MAX_TIME}", "a time before the year 3000"),
    bool: ("type({0}) is bool", "true or false"),
    bytes: ("type({0}) is bytes", "binary data"),
    str: ("type({0}) is str and is_clean({0})", "text without control codes"),
}

_CLASS_READER = """
def read(value):
    try:
        if len(value) != {size}{or_no_array}:
            raise KeyError
        {variables}, = {values},
    except (KeyError, TypeError):
        {variables}, = values_of(value)
    {tag_check}
    {building}
"""


def _refuse(expected: str) -> NoReturn:
    raise DecodeError(f"{expected} was expected")


def _draft_of(kind: Any) -> type | None:
    """A subclass that is not frozen, for a class whose `__init__` would do nothing but set its fields.

    Filling one in and then freezing it takes a third of the time of that `__init__`.
    """
    fields = attrs.fields(kind)
    is_plain = set(getattr(kind, "__slots__", ())) == {"__weakref__", *(field.name for field in fields)}
    if (
        not is_plain
        or hasattr(kind, "__attrs_post_init__")
        or any(f.validator or f.converter for f in fields)
    ):
        return None
    thawed = {name: getattr(object, name) for name in ("__init__", "__setattr__", "__delattr__")}
    return type(kind.__name__, (kind,), {"__slots__": (), **thawed})


class Decoder:
    def __init__(self, *, extra_fields: bool, compact: bool = False) -> None:
        """With `extra_fields`, those that a later version may add are ignored instead of refused."""
        self._extra_fields, self._compact = extra_fields, compact
        self._readers: dict[Any, Reader] = {}

    def structure(self, value: Any, kind: type[T] | Any) -> T:
        result: T = (self._readers.get(kind) or self._reader(kind))(value)
        return result

    def _reader(self, kind: Any) -> Reader:
        if reader := self._readers.get(kind):
            return reader
        scope: dict[str, Any] = {"refuse": _refuse, "is_clean": is_clean}
        if attrs.has(kind):
            exec(self._class_source(kind, scope), scope)
        elif isinstance(kind, UnionType) and NoneType not in get_args(kind):
            scope["read"] = self._union_reader(get_args(kind))
        else:
            exec(f"def read(value): return {self._expression(kind, 'value', scope)}", scope)
        return self._readers.setdefault(kind, scope["read"])

    def _class_source(self, kind: Any, scope: dict[str, Any]) -> str:
        scope |= {"kind": kind, "values_of": partial(self._values_of, kind)}
        variables = {key: f"v{index}" for index, key in enumerate(layout(kind))}
        fields = {f.name: self._expression(f.type, variables[f.name], scope) for f in attrs.fields(kind)}
        building = f"return kind({', '.join(fields.values())})"
        if draft := _draft_of(kind):
            scope["draft"] = draft
            assignments = [f"it.{name} = {value}" for name, value in fields.items()]
            building = "; ".join(["it = draft()", *assignments, "it.__class__ = kind", "return it"])
        tag = getattr(kind, "tag", None)
        return _CLASS_READER.format(
            size=len(variables),
            or_no_array=" or type(value) is not tuple" if self._compact else "",
            variables=", ".join(variables.values()),
            values="*value" if self._compact else ", ".join(f"value[{key!r}]" for key in variables),
            tag_check=f"if v0 != {tag!r}: refuse('the type {tag}')" if tag else "",
            building=building,
        )

    def _expression(self, kind: Any, name: str, scope: dict[str, Any]) -> str:
        """Source text that gives the variable `name` as a `kind`, or refuses it."""

        def known(thing: object) -> str:
            scope[label := f"known{len(scope)}"] = thing
            return label

        parts = get_args(kind)
        if kind in _SCALARS:
            result, test, expected = name, _SCALARS[kind][0].format(name), _SCALARS[kind][1]
        elif isinstance(kind, type) and issubclass(kind, StrEnum):
            members = known({member.value: member for member in kind})
            result, test = f"{members}[{name}]", f"type({name}) is str and {name} in {members}"
            expected = f"one of {', '.join(kind)}"
        elif get_origin(kind) is tuple:  # every tuple in the formats holds items of one kind
            item = f"{name}_item"
            result = f"tuple([{self._expression(parts[0], item, scope)} for {item} in {name}])"
            test = f"type({name}) is tuple" + ("" if ... in parts else f" and len({name}) == {len(parts)}")
            expected = "an array of the right length"
        elif NoneType in parts:
            first, *others = (part for part in parts if part is not NoneType)
            for other in others:
                first |= other
            return f"None if {name} is None else {self._expression(first, name, scope)}"
        elif attrs.has(kind) or isinstance(kind, UnionType):
            return f"{known(self._reader(kind))}({name})"
        else:
            raise TypeError(f"{kind} has no place in the formats")
        return f"({result} if {test} else refuse({expected!r}))"

    def _union_reader(self, members: tuple[Any, ...]) -> Reader:
        by_tag, place = {member.tag: member for member in members}, 0 if self._compact else "type"
        readers: dict[str, Reader] = {}  # filled as needed: a command that reads one game meets few tags

        def read(value: Any) -> Any:
            try:
                tag = value[place]
                reader = readers.get(tag) or readers.setdefault(tag, self._reader(by_tag[tag]))
            except (LookupError, TypeError):
                raise DecodeError("its type is missing or unknown") from None
            return reader(value)

        return read

    def _values_of(self, kind: Any, value: Any) -> list[Any]:
        """The slow way, for what leaves a default out, has more than it should, or is no object at all."""
        keys = layout(kind)
        if type(value) is not (tuple if self._compact else dict):
            _refuse("an array" if self._compact else "a map")
        given: Any = dict(zip(keys, value, strict=False)) if self._compact else value
        if not self._extra_fields and len(value) > len(given.keys() & keys):
            raise DecodeError("it has a field that does not belong")
        for field in attrs.fields(kind):
            if field.name not in given and field.default is not attrs.NOTHING:
                given = given | {field.name: unpack((pack_compact if self._compact else pack)(field.default))}
        try:
            return [given[key] for key in keys]
        except KeyError as error:
            raise DecodeError(f"the field {error} is missing") from error


STRICT = Decoder(extra_fields=False)
TOLERANT = Decoder(extra_fields=True)
COMPACT = Decoder(extra_fields=True, compact=True)
