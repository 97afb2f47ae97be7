"""Finds the territory that a person means, however they type it."""

import re
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches
from functools import lru_cache

from warlog.rules.board import Board
from warlog.rules.errors import InputError
from warlog.rules.text import listing

_SHORTEST_ABBREVIATION = 4
_MAX_SUGGESTIONS = 4


def _words(text: str) -> tuple[str, ...]:
    """Without case, accents or punctuation."""
    letters = (c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return tuple("".join(c if c.isalnum() else " " for c in letters).split())


def _joined(words: tuple[str, ...]) -> str:
    """Spaces do not matter, except between numbers: "3 2" is not 32."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))


@lru_cache(maxsize=8)
def _names(board: Board) -> tuple[tuple[str, ...], ...]:
    return tuple(_words(territory.name) for territory in board.territories)


def exact_matches(board: Board, text: str) -> list[int]:
    everything, typed = list(enumerate(board.territories)), _joined(_words(text))
    return (
        [index for index, territory in everything if territory.name == text]
        or [index for index, territory in everything if territory.code.casefold() == text.casefold()]
        or [index for index, name in enumerate(_names(board)) if typed and _joined(name) == typed]
    )


def matches(board: Board, text: str) -> list[int]:
    """The territories that match. Tests run from strict to loose, and the first with a match decides."""
    words = _words(text)
    if (exact := exact_matches(board, text)) or not words:
        return exact
    typed = _joined(words)

    def starts_words(name: tuple[str, ...]) -> bool:
        return len(name) >= len(words) and all(map(str.startswith, name, words))

    def abbreviates(name: tuple[str, ...]) -> bool:
        letters = iter(_joined(name))
        return (
            len(typed) >= _SHORTEST_ABBREVIATION
            and next(letters, "") == typed[0]
            and all(letter in letters for letter in typed[1:])
        )

    tests = (
        lambda name: starts_words(name) or _joined(name).startswith(typed),
        lambda name: any(starts_words(name[skip:]) for skip in range(1, len(name))),
        lambda name: starts_words((*name[:1], "".join(word[0] for word in name[1:]))),  # "West US"
        abbreviates,
    )
    for test in tests:
        if found := [index for index, name in enumerate(_names(board)) if test(name)]:
            return found
    return []


def find_territory(board: Board, text: str, likely: Collection[int] = ()) -> int:
    """If several territories match, those in `likely`, such as the legal choices, are preferred."""
    found = matches(board, text)
    found = [index for index in found if index in likely] or found
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f'"{text}" could be {_options(board, found)}.')
    joined = [_joined(name) for name in _names(board)]
    close = [joined.index(name) for name in get_close_matches(_joined(_words(text)), joined, 2)]
    hint = f" Did you mean {_options(board, close)}?" if close else ""
    raise InputError(f'There is no territory "{text}".{hint}')


def _options(board: Board, found: list[int]) -> str:
    shown = [f"{board.territories[t].name} ({board.territories[t].code})" for t in found[:_MAX_SUGGESTIONS]]
    return listing([*shown, "others"] if len(found) > _MAX_SUGGESTIONS else shown, "or")
