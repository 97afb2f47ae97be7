"""Where one territory's name ends and the next begins, in words such as "north africa brazil 10"."""

from collections.abc import Callable, Collection

from warlog.maps.lookup import exact_matches, find_territory, matches
from warlog.rules.board import Board

# Given the territories read so far, those that the next name probably means.
Likely = Callable[[list[int]], Collection[int]]

_LONGEST_NAME = 8  # words


def is_number(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 10


def lands_and_number(
    board: Board, words: list[str], wanted: int, likely: Likely
) -> tuple[list[int], int | None]:
    """Territories and perhaps a number. Names may have several words, and may be numbers themselves."""
    words = words[:-1] if words[wanted:][-1:] == ["all"] else words
    if len(words) > wanted and is_number(words[-1]) and not _ends_in_a_name(board, words, wanted):
        return lands(board, words[:-1], wanted, likely), int(words[-1])
    return lands(board, words, wanted, likely), None


def _ends_in_a_name(board: Board, words: list[str], wanted: int) -> bool:
    """Whether the number at the end is part of a name, as in "Zone 12"."""
    tails = range(wanted - 1, len(words) - 1 if wanted > 1 else 1)
    return any(exact_matches(board, " ".join(words[start:])) for start in tails)


def lands(board: Board, words: list[str], wanted: int | None, likely: Likely) -> list[int]:
    """Take the longest run of words that names something, and so on until none are left."""
    found: list[int] = []
    while words:
        if found and words[0].lower() == "to" and words[1:]:
            words = words[1:]
        if wanted and len(found) == wanted - 1:
            length = len(words)
        else:
            runs = range(min(_LONGEST_NAME, len(words) - (not found)), 0, -1)
            length = next((n for n in runs if exact_matches(board, " ".join(words[:n]))), 0)
            length = length or next((n for n in runs if matches(board, " ".join(words[:n]))), 1)
        found.append(find_territory(board, " ".join(words[:length]), likely(found)))
        words = words[length:]
    return found
