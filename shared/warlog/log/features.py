"""What a reader must understand beyond format 1. Nobody lists it: it follows from the classes."""

from collections.abc import Iterable
from enum import Enum
from functools import cache
from typing import Any, get_args

from warlog.log.fields import fields_of, has_fields
from warlog.log.vocabulary import is_new, word_for
from warlog.rules.text import listing

Features = frozenset[str]

NO_FEATURES = Features()


def features_of(value: Any) -> Features:
    """Those that it uses. A field at its default is not written, and so uses none."""
    kind = value.__class__
    if kind is tuple:
        return NO_FEATURES.union(*map(features_of, value))
    if not possible_features(kind):
        return NO_FEATURES
    if isinstance(value, Enum):
        return _new([word_for(kind, value.value)])
    changed = [field for field in fields_of(kind) if getattr(value, field.name) != field.default]
    return _new(_words(kind, changed)).union(*(features_of(getattr(value, f.name)) for f in changed))


@cache
def possible_features(kind: Any) -> Features:
    """All that a value of this type could use. For a whole union, that is what this release understands."""
    if isinstance(kind, type) and issubclass(kind, Enum):
        return _new(word_for(kind, member.value) for member in kind)
    if has_fields(kind):
        fields = fields_of(kind)
        return _new(_words(kind, fields)).union(*(possible_features(field.annotation) for field in fields))
    return NO_FEATURES.union(*map(possible_features, get_args(kind)))


def features_text(features: Iterable[str]) -> str:
    """For a sentence. The words may be a later release's, or a stranger's, so they are kept few and short."""
    names = (word.removeprefix("settings.").removeprefix("get_") for word in features)
    words = [name.replace(".", " ").replace("_", " ")[:30] for name in names]
    # An option and its value, such as "fog" and "fog light", are one thing to a player.
    return listing(sorted(word for word in words if word.rpartition(" ")[0] not in words)[:3])


def _words(kind: Any, fields: Iterable[Any]) -> list[str]:
    words = [word_for(kind, field.name) for field in fields if field.default is not field.empty]
    return [word_for(kind), *words] if hasattr(kind, "tag") else words


def _new(words: Iterable[str]) -> Features:
    return Features(filter(is_new, words))
