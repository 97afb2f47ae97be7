"""What the Domination and Conquest formats share: lines under [headings], and loosely written numbers."""

import re
from typing import NamedTuple

from attrs import frozen

from warlog.maps.draft import error_at, quoted, suggest
from warlog.rules.errors import InputError
from warlog.rules.text import clean

_HEADING = re.compile(r'"?\[([^\[\]]+)\]"?[ ,:]*(?:(?:;|#|//).*)?')
# A name may well begin with "#", so that only starts a comment before a space or another "#".
_COMMENT = re.compile(r";|//|#(?:[ #]|$)")
_NUMBER = re.compile(r"[+-]?[0-9]{1,12}(?:\.[0-9]{0,20})?")


class SourceLine(NamedTuple):
    number: int
    text: str


@frozen
class Sections:
    """The lines under each heading, by its name in lower case. Text above the first is under ""."""

    source: str
    lines: dict[str, list[SourceLine]]
    headings: dict[str, int]  # the line number of each heading's first use
    comments: dict[str, list[SourceLine]]

    def __contains__(self, name: str) -> bool:
        return name in self.headings

    def setting(self, section: str, key: str) -> str:
        lines = reversed(self.optional(section))
        found = (re.match(rf"{key}[ =,]+(.*)", line.text, re.IGNORECASE) for line in lines)
        return next((match[1].strip('", ') for match in found if match), "")

    def optional(self, name: str) -> list[SourceLine]:
        return self.lines.get(name, [])

    def required(self, name: str) -> list[SourceLine]:
        if name not in self:
            last = max(self.headings.values(), default=1)
            raise self.misspelling(name) or error_at(
                self.source, last, f"there is no [{name}] section before or after this one. Add it."
            )
        return self.lines[name]

    def misspelling(self, *names: str) -> InputError | None:
        for heading, line in self.headings.items():
            if heading != "continents" and (hint := suggest(heading, names, "")):
                return error_at(self.source, line, f"the section {quoted(heading)} is unknown. {hint}")
        return None


def split_sections(source: str, text: str) -> Sections:
    sections, name = Sections(source, {"": []}, {}, {}), ""
    for number, raw in enumerate(text.split("\n"), 1):
        line = clean(raw).strip(" ,")
        if _COMMENT.match(line):
            sections.comments.setdefault(name, []).append(SourceLine(number, line))
        elif heading := _HEADING.fullmatch(line):
            name = heading[1].strip().casefold()
            sections.headings.setdefault(name, number)
            sections.lines.setdefault(name, [])
        elif line:
            sections.lines[name].append(SourceLine(number, line if "," in line else _from_cells(raw, name)))
    return sections


def _from_cells(raw: str, section: str) -> str:
    """Many spreadsheets put tabs or semicolons between cells, and pad short rows with them."""
    return clean(re.sub("[;\t]", ",", raw) if section == "territories" else raw).strip(" ,;")


def as_number(text: str) -> float | None:
    text = text.replace("−", "-").replace("–", "-")  # as word processors write a minus
    return float(text) if _NUMBER.fullmatch(text) else None


def as_whole(text: str) -> int | None:
    number = as_number(text)
    return int(number) if number is not None and number.is_integer() else None


def as_position(fields: list[str]) -> tuple[int, int] | None:
    match [as_number(field) for field in fields]:
        case [float(x), float(y)]:
            return round(x), round(y)
    return None


def bonus_fault(continent: str, bonus: str) -> str:
    if not bonus:
        return f"the continent {quoted(continent)} has no bonus. Give it a whole number, such as 3."
    return f"the bonus of {quoted(continent)} is {quoted(bonus)}, not a whole number. Write one such as 3."
