"""Shortens names to fit a map."""

import re
import unicodedata

_COMPASS = re.compile(r"\b(?:(north|south)(?: ?(east|west))?|(east|west|central))(?:ern)?\b", re.IGNORECASE)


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
    """Compass points become initials, and then the longest words lose their ends."""
    name = " ".join(name.replace("_", " ").split()) or name
    if text_width(name) <= width:
        return name
    spaced = name.replace("-", " ")
    words = _COMPASS.sub(lambda found: "".join(w[0] for w in found.groups() if w).upper(), spaced).split()
    if not words:
        return cropped(name, width)
    if text_width(" ".join(words)) > width and len(words) > 2:
        words = [words[0], words[-1]]  # the last is often all that tells two names apart
    if text_width(" ".join(words)) > width and len(words) == 2 and len(words[1]) > 4:
        words[0] = words[0][0]
    while text_width(" ".join(words)) > width and (longest := max(map(len, words))) > 1:
        index = [len(word) for word in words].index(longest)
        words[index] = words[index][:-1].rstrip("-(,.'aeiou") or words[index][0]
    return cropped(" ".join(words), width)
