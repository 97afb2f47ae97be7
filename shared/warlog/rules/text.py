"""Keeps text that people supply harmless on a terminal."""

import re

# Control codes, line separators, direction overrides, invisible spaces and lone surrogates.
# A fixed list, so that the verdict on a stored game never changes with Python's Unicode tables.
_CODES = r"\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff"
_UNSAFE = re.compile(f"[{_CODES}]")
_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")  # such as a colour, pasted from a terminal
CLEAN_TEXT = rf"\A[^{_CODES}]*+\Z"


def is_clean(text: str) -> bool:
    return _UNSAFE.search(text) is None


def clean(text: str) -> str:
    """One line with single spaces and nothing that a terminal would act on."""
    return " ".join(_UNSAFE.sub(" ", _ESCAPE_SEQUENCE.sub("", text)).split())


def count(number: int, singular: str, plural: str = "") -> str:
    """A number with its noun: "1 card", "3 armies"."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def armies(number: int) -> str:
    return count(number, "army", "armies")


def listing(items: list[str], last: str = "and") -> str:
    """Items as a sentence has them: "a, b and c"."""
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)
