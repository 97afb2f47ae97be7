"""Reads Conquest maps, in which territories refer to each other by name."""

import math
import re
from collections.abc import Iterable
from pathlib import Path

from warlog.maps.draft import Draft, DraftTerritory, quoted, suggest
from warlog.maps.picture_file import add_shapes
from warlog.maps.sections import Sections, SourceLine, as_number, as_position, as_whole, bonus_fault

_FIELD = re.compile(r' ?"((?:[^"]|"")*+)" ?(?:,|$)|([^,]+)')
_BLANK_COORDINATES = re.compile(r"[^,]+, ?, ?,")


def read_conquest(sections: Sections, path: Path) -> Draft:
    draft = Draft(sections.source, "Conquest", territories_line=sections.headings["territories"])
    continents: dict[str, int] = {}
    continent_lines, territory_lines = _entries(sections)
    for line in continent_lines:
        _read_continent(draft, line, continents)
    listed = []
    for line in _without_repeats(draft, territory_lines):
        listed.append(_read_territory(draft, line, continents))
    _link(draft, listed)
    add_shapes(draft, path.parent, sections.setting("map", "image"))
    return draft


def _entries(sections: Sections) -> tuple[list[SourceLine], list[SourceLine]]:
    """The continent and territory lines. A line that looks like a comment counts if it is referred to."""
    continents, territories = list(sections.required("continents")), list(sections.required("territories"))
    comment_like: dict[str, list[SourceLine]] = {}
    for line in sections.comments.get("territories", []):
        name, *rest = _fields(line.text)
        if rest:
            comment_like.setdefault(_key(name), []).append(line)
    named = set()
    for line in territories:  # the list grows as it is read
        for key in map(_key, _fields(line.text)[1:]):
            named.add(key)
            territories += comment_like.pop(key, [])
    comments = sections.comments.get("continents", [])
    continents += (line for line in comments if _key(line.text.rpartition("=")[0]) in named)
    return sorted(continents), sorted(territories)


def _key(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def _fields(text: str) -> list[str]:
    """Split at commas, without the empty fields and the quotes that a spreadsheet adds."""
    found = (plain or enclosed.replace('""', '"') for enclosed, plain in _FIELD.findall(text))
    return [field for text in found if (field := text.strip())]


def _without_repeats(draft: Draft, lines: Iterable[SourceLine]) -> Iterable[SourceLine]:
    seen = set()
    for line in lines:
        if line.text in seen:
            draft.notes.append(f"Line {line.number} repeats an earlier line and is skipped.")
        else:
            seen.add(line.text)
            yield line


def _read_continent(draft: Draft, line: SourceLine, continents: dict[str, int]) -> None:
    text = ",".join(_fields(line.text))
    name, written = (part.strip(" ,") for part in (text.rsplit("=", 1) if "=" in text else (text, "")))
    if "=" not in text:
        raise draft.error(line.number, f"{quoted(text)} gives no bonus. Write a continent as Name=3.")
    if (bonus := as_whole(written)) is None:
        raise draft.error(line.number, bonus_fault(name, written))
    index = continents.setdefault(_key(name), len(draft.continents))
    if index == len(draft.continents):
        draft.add_continent(name, bonus, line.number)
    elif (first := draft.continents[index]).bonus != bonus:
        raise draft.error(
            line.number, f"{quoted(name)} has another bonus on line {first.line}. Rename or remove one."
        )


def _read_territory(draft: Draft, line: SourceLine, continents: dict[str, int]) -> list[str]:
    """Add the territory and return the names of its neighbours."""
    name, *rest = _fields(line.text) or [""]
    unplaced = _BLANK_COORDINATES.match(line.text)
    coordinates = 0 if unplaced else _count_coordinates(rest, continents)
    if len(rest) <= coordinates:
        raise draft.error(
            line.number, f"{quoted(name)} names no continent. Write Name,x,y,Continent,Neighbour,Neighbour."
        )
    continent, *neighbours = rest[coordinates:]
    if _key(continent) not in continents:
        if len(rest) > 2 and _key(rest[2]) in continents:
            cause = f"the coordinate {quoted(continent)} of {quoted(name)} is no number."
            raise draft.error(line.number, f"{cause} Correct it or leave it empty.")
        hint = suggest(continent, (known.name for known in draft.continents), "Add it to [Continents].")
        raise draft.error(
            line.number, f"{quoted(name)} lies in {quoted(continent)}, an unknown continent. {hint}"
        )
    position = as_position(rest[:coordinates])
    draft.add_territory(DraftTerritory(name, continents[_key(continent)], position, line.number))
    return list(dict.fromkeys(neighbours))


def _count_coordinates(fields: list[str], continents: dict[str, int]) -> int:
    """How many leading fields are coordinates. Either may be missing, and a continent may be a number."""
    numbers = 0
    while numbers < min(2, len(fields)) and as_number(fields[numbers]) is not None:
        numbers += 1
    fitting = (n for n in range(numbers, -1, -1) if n < len(fields) and _key(fields[n]) in continents)
    return next(fitting, numbers)


def _link(draft: Draft, listed: list[list[str]]) -> None:
    by_name: dict[str, list[int]] = {}
    for index, territory in enumerate(draft.territories):
        by_name.setdefault(_key(territory.name), []).append(index)
    keys = [set(map(_key, names)) for names in listed]
    for index, territory in enumerate(draft.territories):
        own_key = _key(territory.name)
        for name in listed[index]:
            if not (found := by_name.get(_key(name))):
                others = (other.name for other in draft.territories if other is not territory)
                hint = suggest(name, others, "Add it to [Territories] or remove it here.")
                cause = f"{quoted(territory.name)} borders {quoted(name)}, an unknown territory."
                raise draft.error(territory.line, f"{cause} {hint}")
            if len(found) > 1:
                # If several have this name, prefer those that list this territory in return.
                found = [other for other in found if other != index]
                found = [other for other in found if draft.territories[other].name == name] or found
                found = [other for other in found if own_key in keys[other]] or _nearest(draft, index, found)
            territory.neighbours.update(found)


def _nearest(draft: Draft, index: int, candidates: list[int]) -> list[int]:
    here = draft.territories[index]
    if len(candidates) == 1:
        return candidates

    def distance(other: int) -> tuple[float, int]:
        there = draft.territories[other].position
        return math.dist(here.position, there) if here.position and there else math.inf, abs(other - index)

    nearest = min(candidates, key=distance)
    name = quoted(draft.territories[nearest].name)
    draft.warnings.append(f"Several territories are called {name}; {quoted(here.name)} borders the nearest.")
    return [nearest]
