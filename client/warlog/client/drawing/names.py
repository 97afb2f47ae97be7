"""Shortens names to fit a map."""

import re
import unicodedata
from collections.abc import Iterator

_COMPASS = re.compile(r"\b(?:(north|south)(?: ?(east|west))?|(east|west|central))(?:ern)?\b", re.IGNORECASE)
_ABBREVIATIONS = {
    "Saint": "St",
    "Sainte": "Ste",
    "Mount": "Mt",
    "Great": "Gt",
    "United States": "US",
    "Islands": "Is.",
    "Island": "I.",
    "Republic": "Rep.",
}
_ABBREVIATED = re.compile(rf"\b(?:{'|'.join(_ABBREVIATIONS)})\b")
_DISPENSABLE = re.compile(r"^the | and .*| & .*| (?:Is|I|Rep)\.$", re.IGNORECASE)
_LEAST_FOR_ELLIPSIS = 8  # cells; in fewer, every letter is needed


def text_width(text: str) -> int:
    """The most terminal cells that this can take."""
    return sum(
        0 if unicodedata.combining(letter) else 2 if unicodedata.east_asian_width(letter) in "WF" else 1
        for letter in text
    )


def cropped(text: str, width: int) -> str:
    while text_width(text) > width:
        text = text[:-1]
    return text.rstrip()


def shortened_name(name: str, width: int) -> str:
    """No word is dropped from its middle, since what is left would read as another name."""
    forms = list(_shorter_forms(name))
    return next((form for form in forms if text_width(form) <= width), None) or _cut(forms[-1], width)


def _shorter_forms(name: str) -> Iterator[str]:
    yield (name := " ".join(name.replace("_", " ").split()) or name)
    name = " ".join(name.replace("-", " ").split()) or name
    yield (name := _COMPASS.sub(lambda found: "".join(w[0] for w in found.groups() if w).upper(), name))
    yield (name := _ABBREVIATED.sub(lambda found: _ABBREVIATIONS[found[0]], name))
    yield _DISPENSABLE.sub("", name) or name


def _cut(name: str, width: int) -> str:
    """A number or a compass point at the end stays, as it is often all that tells two names apart."""
    start, _, last = name.rpartition(" ")
    if start and (last.isdigit() or len(last) <= 2) and (room := width - text_width(last) - 1) > 0:
        return f"{_cut(start, room)} {last}"
    return f"{cropped(name, width - 1)}…" if width >= _LEAST_FOR_ELLIPSIS else cropped(name, width)
