"""Gives every territory a unique name and a unique short code."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, count, product
from string import ascii_uppercase
from unicodedata import combining, normalize

from warlog.rules.board import MAX_LABEL
from warlog.rules.text import clean

_SMALL_WORDS = {"OF", "THE", "AND", "DE", "DEL", "DI", "DO", "DA", "DU", "LA", "LE", "EL", "ET", "S", "D"}
_LIGATURES = str.maketrans({"Æ": "AE", "Œ": "OE", "Ø": "O", "Ł": "L", "Đ": "D", "Ð": "D", "Þ": "TH"})
# Typed commands give these a meaning of their own.
_RESERVED = {"all", "end", "max", "min", "to"}


def label(text: str, room: int = MAX_LABEL) -> str:
    return clean(text)[:room].rstrip()


def distinct_names(written: Sequence[str]) -> list[str]:
    """The first territory with a name keeps it; later ones become "Name (2)" and so on."""
    names = [label(name) or "Unnamed" for name in written]
    taken = {name.casefold() for name in names}
    seen = set()
    for index, name in enumerate(names):
        if name.casefold() in seen:
            numbered = (f"{label(name, MAX_LABEL - 7)} ({number})" for number in count(2))
            names[index] = next(option for option in numbered if option.casefold() not in taken)
            taken.add(names[index].casefold())
        seen.add(name.casefold())
    return names


def is_code(text: str) -> bool:
    return re.fullmatch(r"[A-Za-z][A-Za-z0-9]{0,3}", text) is not None


def make_codes(names: Sequence[str], continents: Sequence[str], given: Sequence[str]) -> list[str]:
    """Keep the given codes and fill the gaps. All first choices are given out before any second choice."""
    codes = list(given)
    territory_by_name = {"".join(_words(name)).casefold(): index for index, name in enumerate(names)}
    territory_by_name |= {name.casefold(): index for index, name in enumerate(names)}
    taken = _RESERVED | {code.casefold() for code in given}
    waiting = {i: _candidates(names[i], continents[i]) for i, code in enumerate(codes) if not code}
    while waiting:
        for index, candidates in list(waiting.items()):
            code = next(candidates)
            if code.casefold() not in taken and territory_by_name.get(code.casefold(), index) == index:
                taken.add(code.casefold())
                codes[index] = code
                del waiting[index]
    return codes


def _words(name: str) -> list[str]:
    plain = "".join(c for c in normalize("NFKD", name).upper().translate(_LIGATURES) if not combining(c))
    return re.findall(r"[A-Z]+|[0-9]+", plain)


def _candidates(name: str, continent: str) -> Iterator[str]:
    """Codes for a name, best first: NAF for North Africa, S12 for Sector 12, B7 for 7 in Bahia."""
    words = [word for word in _words(name) if word.isalpha()]
    words = [word for word in words if word not in _SMALL_WORDS] or words
    number = next((word for word in _words(name) if word.isdigit()), "")[-3:]
    stem = words or [word for word in _words(continent) if word.isalpha()] or ["T"]
    letters = "".join(stem)
    initials = "".join(word[0] for word in stem)
    if number:
        room = max(1, 3 - len(number)) if words else 1
        yield (initials if len(initials) >= room else letters)[:room] + number
        if len(number) < 3:
            yield from (letters[0] + second + number for second in initials[1:] + letters[1:6])
    elif words:
        if len(words) > 2:
            yield initials[:3]
        if len(words) > 1:
            yield initials[0] + words[-1][:2]
            yield words[0][:2] + initials[-1]
        tail = words[-1][:8] + words[0][1:4] if len(words) > 1 else letters[1:10]
        yield letters[:3]
        yield from (letters[0] + "".join(pair) for pair in combinations(tail, 2))
    yield from (f"{letters[0]}{serial:02}" for serial in range(1, 100))
    for length in (2, 3):
        yield from (letters[0] + "".join(rest) for rest in product(ascii_uppercase, repeat=length))
