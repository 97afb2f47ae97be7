"""Hypothesis strategies for whatever the codec can carry, with numbers near those of a real game."""

from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import get_args, get_origin

import attrs
from hypothesis import strategies as st

from tests.rules.tables import RING, ring
from warlog.log.decoder import Time
from warlog.log.fields import fields_of, has_fields
from warlog.rules.board import Board, Signed
from warlog.rules.text import clean

NUMBERS = st.one_of(st.integers(0, 3), st.integers(0, 14), st.sampled_from([6, 7, 12, 255, 10**9, 2**40]))


@cache
def values(kind):
    if kind is Board:
        return st.sampled_from([RING, ring(6), attrs.evolve(RING, territories=RING.territories[:9])])
    if has_fields(kind):
        return st.builds(kind, **{field.name: values(field.annotation) for field in fields_of(kind)})
    if isinstance(kind, UnionType):
        return st.one_of(*map(values, get_args(kind)))
    if get_origin(kind) is tuple:
        item, *rest = get_args(kind)
        if rest == [...]:
            return st.lists(values(item), max_size=4).map(tuple)
        return st.tuples(*map(values, get_args(kind)))
    if kind == Time:
        return NUMBERS
    if kind == Signed:
        return st.integers(-9, 9)
    if issubclass(kind, Enum):
        return st.sampled_from(kind)
    simple = {int: NUMBERS, bool: st.booleans(), bytes: st.binary(max_size=70), NoneType: st.none()}
    return st.text(max_size=25).map(clean) if kind is str else simple[kind]
