"""Prints TypeScript declarations for the JSON that the gateway and its pages exchange."""

import json
from collections.abc import Mapping, Sequence
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import attrs

from warlog.client.drawing.outlines.shapes import Outline
from warlog.client.presentation.core.actions import Do
from warlog.client.web import intents, schema

PRIMITIVES = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "any"}
ALIASES = {value: name for name, value in vars(schema).items() if get_origin(value)}

classes = [intents.OpenRequest, Outline, *filter(is_typeddict, vars(schema).values())]


def reference(hint: Any) -> str:
    """How to write this type where it is used. A class that is new is added to `classes`."""
    if get_origin(hint) or hint in PRIMITIVES:
        return PRIMITIVES.get(hint) or ALIASES.get(hint) or generic(hint)
    if hint not in classes:
        classes.append(hint)
    return str(hint.__name__)


def generic(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    if origin in (Union, UnionType):
        return " | ".join(map(reference, arguments))
    if origin in (dict, Mapping):
        return f"Record<{reference(arguments[0])}, {reference(arguments[1])}>"
    if origin in (list, Sequence) or arguments[-1] is ...:
        return f"Array<{reference(arguments[0])}>"
    assert origin is tuple, f"no TypeScript for {hint}"
    return f"[{', '.join(map(reference, arguments))}]"


def record(kind: Any) -> str:
    if is_typeddict(kind):
        optional = kind.__optional_keys__
    else:
        optional = {field.name for field in attrs.fields(kind) if field.default is not attrs.NOTHING}
    fields = (
        f"  {name}{'?' if name in optional else ''}: {reference(hint)};\n"
        for name, hint in get_type_hints(kind).items()
    )
    return f"{{\n{''.join(fields)}}}"


def intent(name: str, kind: Any) -> str:
    """An action as `intents.read_intent` reads it: its name, and then its fields in order."""
    if kind is Do:
        return f'["{name}", {" | ".join(map(json.dumps, Do.__members__))}]'
    hints = get_type_hints(kind)
    return f'["{name}", {", ".join(reference(hints[field]) for field in attrs.fields_dict(kind))}]'


any_intent = " | ".join(intent(name, kind) for name, kind in intents.INTENT_KINDS.items())
for alias, name in ALIASES.items():
    print(f"export type {name} = {any_intent if alias is intents.Intent else generic(alias)};")
for kind in classes:  # which grows as `record` meets the classes of fields
    print(f"export type {kind.__name__} = {record(kind)};")
