"""Reads Domination maps and their cards files, in which everything is referred to by number."""

import re
from pathlib import Path

from warlog.maps.draft import Draft, DraftTerritory, quoted, suggest
from warlog.maps.files import find_within, read_text
from warlog.maps.picture_file import add_shapes
from warlog.maps.sections import (
    Sections,
    SourceLine,
    as_number,
    as_position,
    as_whole,
    bonus_fault,
    split_sections,
)
from warlog.rules.board import MAX_CARDS, MAX_MISSIONS, Card, Mission, Symbol
from warlog.rules.errors import InputError
from warlog.rules.text import clean, count

_SYMBOLS = {symbol.value: symbol for symbol in Symbol} | {"cannon": Symbol.ARTILLERY, "wildcard": Symbol.WILD}


def read_domination(sections: Sections, path: Path) -> Draft:
    draft = Draft(sections.source, "Domination", territories_line=sections.headings["countries"])
    draft.name = sections.setting("", "name")
    for line in sections.required("continents"):
        _read_continent(draft, line)
    ids: dict[int, int] = {}
    for line in sections.required("countries"):
        _read_country(draft, line, ids)
    for line in sections.required("borders"):
        _read_borders(draft, line, ids)
    _read_cards_file(draft, path, sections.setting("files", "crd"), ids)
    add_shapes(draft, path.parent, sections.setting("files", "map"), list(ids))
    return draft


def _fields(line: SourceLine) -> list[str]:
    """Split at spaces. A comma separates too, unless it stands inside a name."""
    text = line.text.partition(" ;")[0]
    return re.sub(r"(?<=\d),|,(?=[-\d ,])", " ", text).split() or [text]


def _name(fields: list[str]) -> str:
    return clean(" ".join(fields).replace("_", " "))


def _first_number(fields: list[str], start: int) -> int | None:
    """The index of the first number. It marks the end of a name that contains spaces."""
    return next((n for n in range(start, len(fields)) if as_number(fields[n]) is not None), None)


def _read_continent(draft: Draft, line: SourceLine) -> None:
    fields = _fields(line)
    at = _first_number(fields, 1) or max(1, len(fields) - 2)
    if len(fields) == at + 3 and as_number(fields[at + 1]) is not None and as_number(fields[-1]) is None:
        at += 1  # "Zone 2 5 red": the first number belongs to the name
    name, written = _name(fields[:at]), "".join(fields[at : at + 1])
    if fraction := re.fullmatch(r"(\S+) (-?\d+,\d+)(?: \S+)?", line.text):
        name, written = _name([fraction[1]]), fraction[2]
    if (bonus := as_whole(written)) is None:
        raise draft.error(line.number, bonus_fault(name, written))
    draft.add_continent(name, bonus, line.number)


def _read_country(draft: Draft, line: SourceLine, ids: dict[int, int]) -> None:
    fields = _fields(line)
    at = _first_number(fields, 2) or len(fields)
    if at > 2 and len(fields) - at in (0, 2):
        at -= 1  # a word stands where the continent's number belongs
    number, name = as_whole(fields[0]), _name(fields[1:at])
    if number is None or not 1 <= len(fields) - at <= 3:
        raise draft.error(
            line.number,
            f"{quoted(line.text)} is not a country. Write: id Name continent x y, with _ for spaces.",
        )
    if number in ids:
        first = draft.territories[ids[number]].line
        raise draft.error(line.number, f"the id {number} is already used on line {first}. Choose another.")
    continent, coordinates = _continent(draft, line, name, fields[at]), fields[at + 1 :]
    for written in coordinates:
        if as_number(written) is None:
            cause = f"the coordinate {quoted(written)} of {quoted(name)} is no number."
            raise draft.error(line.number, f"{cause} Correct it or leave both out.")
    ids[number] = len(draft.territories)
    draft.add_territory(DraftTerritory(name, continent, as_position(coordinates), line.number))


def _continent(draft: Draft, line: SourceLine, country: str, written: str) -> int:
    names = [continent.name for continent in draft.continents]
    number, key = as_whole(written), _name([written]).casefold()
    if number is not None and 1 <= number <= len(names):
        return number - 1
    if number is None and key in (keys := [name.casefold() for name in names]):
        return keys.index(key)
    hint = suggest(key, names, f"[continents] lists {count(len(names), 'continent')}, numbered from 1.")
    raise draft.error(
        line.number, f"{quoted(country)} lies in {quoted(written)}, an unknown continent. {hint}"
    )


def _read_borders(draft: Draft, line: SourceLine, ids: dict[int, int]) -> None:
    fields = re.split(r"[ ,:]+", line.text.partition(";")[0].strip(" ,:"))
    source = _country(fields[0], ids)
    hint = f"The ids in [countries] run from {min(ids)} to {max(ids)}." if ids else "[countries] is empty."
    if source is None:
        raise draft.error(line.number, f"these are the borders of {quoted(fields[0])}, an unknown id. {hint}")
    territory = draft.territories[source]
    for written in dict.fromkeys(fields[1:]):
        if (target := _country(written, ids)) is None:
            cause = f"{quoted(territory.name)} borders {quoted(written)}, an unknown territory."
            raise draft.error(line.number, f"{cause} {hint}")
        territory.neighbours.add(target)


def _country(written: str, ids: dict[int, int]) -> int | None:
    number = as_whole(written)
    return None if number is None else ids.get(number)


def _read_cards_file(draft: Draft, map_path: Path, name: str, ids: dict[int, int]) -> None:
    """A fault here is only a warning: a deck and missions can always be made from the map."""
    try:
        path = find_within(map_path.parent, name) if name else None
        path = path or find_within(map_path.parent, f"{map_path.stem}.cards")
        if path is None:
            draft.notes.append("There is no cards file beside the map.")
            return
        sections = split_sections(clean(path.name), read_text(path).text)
    except InputError as error:
        draft.warnings.append(f"The cards file {quoted(name or map_path.stem)} is not used: {error}")
        return
    cards, missions = sections.optional("cards"), sections.optional("missions")
    if not cards and not missions:
        draft.warnings.append(f"{sections.source} is not used: it has no [cards] or [missions] section.")
    elif len(cards) > MAX_CARDS or len(missions) > MAX_MISSIONS:
        limits = f"{MAX_CARDS:,} cards and {MAX_MISSIONS} missions"
        draft.warnings.append(f"{sections.source} is not used: it is over the limit of {limits}.")
    else:
        _read_cards(draft, sections.source, cards, ids)
        _read_missions(draft, sections.source, missions)


def _read_cards(draft: Draft, source: str, lines: list[SourceLine], ids: dict[int, int]) -> None:
    skipped = []
    for line in lines:
        word, number, *_ = *_fields(line), "", ""
        symbol, territory = _SYMBOLS.get(word.casefold()), _country(number, ids)
        if symbol is Symbol.WILD:
            draft.cards.append(Card(symbol))
        elif symbol and territory is not None:
            draft.cards.append(Card(symbol, territory))
        else:
            skipped.append(line)
    if skipped:
        others = f", with {count(len(skipped) - 1, 'other')} like it" if skipped[1:] else ""
        draft.warnings.append(
            f"{source}, line {skipped[0].number}: {quoted(skipped[0].text)} is no card of this map "
            f"and is left out{others}."
        )


def _read_missions(draft: Draft, source: str, lines: list[SourceLine]) -> None:
    for line in lines:
        place = f"{source}, line {line.number}"
        if mission := _mission(line.text.replace(",", " ").split()[:6]):
            draft.missions.append((place, mission))
        else:
            draft.warnings.append(f"{place}: this mission does not begin with six numbers and is left out.")


def _mission(fields: list[str]) -> Mission | None:
    """The fields are player, countries, armies and three continents. A star in slot n means n continents."""
    written = [as_whole("0" if field == "*" else field) for field in fields]
    numbers = [number for number in written if number is not None and number >= 0]
    if len(numbers) < 6:
        return None
    player, territories, armies, *slots = numbers
    return Mission(
        continents=tuple(dict.fromkeys(slot - 1 for slot in slots if slot)),
        continent_count=max((slot for slot, field in enumerate(fields[3:], 1) if field == "*"), default=0),
        territories=territories,
        armies=max(armies, 1),
        target=player - 1 if player else None,
    )
