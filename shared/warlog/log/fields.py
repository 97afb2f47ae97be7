"""The fields of whatever is stored or sent: the attrs classes, and `Position`, which is a `Struct`."""

from functools import cache
from inspect import Parameter, signature
from typing import Any

import attrs
from msgspec import Struct


def has_fields(kind: Any) -> bool:
    return isinstance(kind, type) and (attrs.has(kind) or issubclass(kind, Struct))


@cache
def fields_of(kind: type) -> list[Parameter]:
    """Each has a `name`, an `annotation` and a `default`, which may be `Parameter.empty`."""
    return list(signature(kind).parameters.values())
