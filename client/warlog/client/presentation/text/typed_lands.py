"""Where one territory's name ends and the next begins, in words such as "north africa brazil 10"."""

from collections.abc import Callable, Collection
from functools import cache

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
    if exact := _exactly(board, words, wanted, likely):
        return exact, None
    if words[wanted:][-1:] == ["all"]:
        return lands(board, words[:-1], wanted, likely), None
    if len(words) > wanted and is_number(words[-1]):
        is_amount = _exactly(board, words[:-1], wanted, likely) or not _ends_in_a_name(board, words, wanted)
        if is_amount:
            return lands(board, words[:-1], wanted, likely), int(words[-1])
    if wanted == 1 and words[1:] and is_number(words[0]) and not matches(board, " ".join(words)):
        return lands(board, words[1:], wanted, likely), int(words[0])  # as in "place 3 Peru"
    return lands(board, words, wanted, likely), None


def _ends_in_a_name(board: Board, words: list[str], wanted: int) -> bool:
    """Whether the number at the end is part of a name, as in "Zone 12"."""
    tails = range(wanted - 1, len(words) - 1 if wanted > 1 else 1)
    return any(exact_matches(board, " ".join(words[start:])) for start in tails)


def _exactly(board: Board, words: list[str], wanted: int | None, likely: Likely) -> list[int] | None:
    """All the words as whole names or codes. Of several such readings, the one that makes a move."""

    @cache
    def named(start: int, end: int) -> list[int]:
        return exact_matches(board, " ".join(words[start:end]))

    def read(start: int, found: list[int], strict: bool, dead: set[tuple[int, ...]]) -> list[int] | None:
        if start == len(words) or len(found) == wanted:
            return found if start == len(words) and wanted in (None, len(found)) else None
        if (place := (start, len(found), *found[-1:])) in dead:
            return None
        dead.add(place)
        for end in range(min(len(words), start + _LONGEST_NAME), start, -1):
            fitting = [t for t in named(start, end) if not strict or t in likely(found)]
            if len(fitting) == 1 and (path := read(end, [*found, *fitting], strict, dead)):
                return path
        return read(start + 1, found, strict, dead) if found and words[start].lower() == "to" else None

    return read(0, [], True, set()) or read(0, [], False, set())


def lands(board: Board, words: list[str], wanted: int | None, likely: Likely) -> list[int]:
    """Exact names win. Failing that, take the longest run of words that names something, and so on."""
    if (exact := _exactly(board, words, wanted, likely)) and (wanted or exact[1:]):
        return exact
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
