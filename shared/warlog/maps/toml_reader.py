"""Reads warlog's own format. Unlike the community formats it is strict, so that every typo is reported."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from typing import Any, TypeVar

from attrs import frozen

from warlog.maps.draft import Draft, DraftTerritory, quoted, suggest
from warlog.maps.naming import is_code
from warlog.maps.shapes import Ring, is_ring
from warlog.maps.toml_syntax import KeyPath, key_lines, parse_toml
from warlog.rules.board import MAX_CARDS, MAX_COORDINATE, MAX_MISSIONS, Card, Mission, Symbol
from warlog.rules.errors import InputError
from warlog.rules.text import clean

T = TypeVar("T")

_KINDS = {str: "text in quotes", int: "a whole number", list: "a list in [brackets]", dict: "a table"}


@frozen
class _Table:
    """A TOML table that checks each value as it is read, and knows line numbers for errors."""

    draft: Draft
    lines: dict[KeyPath, int]
    path: KeyPath
    values: dict[str, Any]

    def line(self, *keys: str | int) -> int:
        path = (*self.path, *keys)
        while path and path not in self.lines:
            path = path[:-1]
        return self.lines.get(path, 1)

    def error(self, key: str, cause: str) -> InputError:
        return self.draft.error(self.line(key), cause)

    def only(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                hint = suggest(key, keys, f"The keys here are {', '.join(keys)}.")
                raise self.error(key, f"the key {quoted(key)} is unknown. {hint}")

    def get(self, key: str, kind: type[T], default: T) -> T:
        value = self.values.get(key, default)
        if type(value) is not kind:
            raise self.error(key, f"{quoted(key)} must be {_KINDS[kind]}.")
        return value

    def amount(self, key: str, default: int, least: int = 0) -> int:
        value = self.get(key, int, default)
        if key in self.values and not least <= value <= MAX_CARDS:
            raise self.error(key, f"{quoted(key)} must be from {least} to {MAX_CARDS:,}.")
        return value

    def table(self, key: str) -> "_Table":
        return _Table(self.draft, self.lines, (*self.path, key), self.get(key, dict, {}))

    def find(self, key: str, name: object, known: dict[str, int], kind: str) -> int:
        if not isinstance(name, str):
            raise self.error(key, f"{quoted(key)} must name each {kind} in quotes.")
        if name not in known:
            hint = suggest(name, known, "Add it or remove it here.")
            raise self.error(key, f"{quoted(name)} in {quoted(key)} is an unknown {kind}. {hint}")
        return known[name]

    def find_all(self, key: str, known: dict[str, int], kind: str) -> list[int]:
        return [self.find(key, name, known, kind) for name in self.get(key, list, [])]


def read_toml(source: str, text: str) -> Draft:
    draft = Draft(source, "TOML")
    top = _Table(draft, key_lines(text), (), parse_toml(draft, text))
    top.only("name", "description", "drawing", "continents", "territories", "cards", "missions")
    draft.name, draft.description, draft.drawing = (
        top.get(key, str, "") for key in ("name", "description", "drawing")
    )
    draft.territories_line = top.line("territories")
    bonuses, entries = top.table("continents"), top.table("territories")
    for name in bonuses.values:
        if type(bonus := bonuses.values[name]) is not int:
            raise bonuses.error(
                name, f"the bonus of {quoted(name)} is not a whole number. Write one such as 3, unquoted."
            )
        draft.add_continent(name, bonus, bonuses.line(name))
    continents, territories = _numbered(bonuses.values), _numbered(entries.values)
    _refuse_half_renamed(entries, ("continent",), continents)
    _refuse_half_renamed(entries, ("borders", "one_way"), territories)
    for name in entries.values:
        draft.add_territory(_territory(name, entries.table(name), continents))
    for name, index in territories.items():
        entry, leads_to = entries.table(name), draft.territories[index].neighbours
        leads_to.update(entry.find_all("one_way", territories, "territory"))
        for other in entry.find_all("borders", territories, "territory"):
            leads_to.add(other)
            draft.territories[other].neighbours.add(index)
    _note_half_removed(entries)
    _read_cards(top.table("cards"), territories)
    _read_missions(top, continents)
    return draft


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: index for index, name in enumerate(names)}


def _refuse_half_renamed(entries: _Table, keys: tuple[str, ...], known: dict[str, int]) -> None:
    """An unknown name that is used often, beside a known one that is never used, is no typing mistake."""
    uses: dict[str, list[int]] = {}
    for entry, key in product(map(entries.table, entries.values), keys):
        value = entry.values.get(key)
        for name in value if isinstance(value, list) else [value]:
            if isinstance(name, str):
                uses.setdefault(name, []).append(entry.line(key))
    match [name for name in uses if name not in known], [name for name in known if name not in uses]:
        case [old], [new] if len(uses[old]) > 1:
            advice = f"If it is now {quoted(new)}, replace it all through the file."
            raise entries.draft.error(uses[old][0], f"{quoted(old)} is unknown. {advice}")


def _note_half_removed(entries: _Table) -> None:
    """`map convert` lists a border at both ends, so one that lacks an end was added, or meant to go."""
    listed = {(name, other) for name, entry in entries.values.items() for other in entry.get("borders", [])}
    single = sorted(f"{a} – {b}" for a, b in listed if (b, a) not in listed)
    if len(single) < len(listed) / 10:
        entries.draft.note("Listed at one end only, which still makes a border", single)


def _territory(name: str, entry: _Table, continents: dict[str, int]) -> DraftTerritory:
    entry.only("code", "continent", "at", "borders", "one_way", "shape")
    if "continent" not in entry.values:
        raise entry.error("continent", f'{quoted(name)} names no continent. Add: continent = "Name".')
    continent = entry.find("continent", entry.values["continent"], continents, "continent")
    at = entry.get("at", list, [])
    if at and (len(at) != 2 or not all(type(axis) in (int, float) and abs(axis) < 1e12 for axis in at)):
        raise entry.error("at", '"at" must be two numbers, such as [40, 12].')
    code = entry.get("code", str, "")
    if code and not is_code(code):
        raise entry.error("code", f"{quoted(code)} is no code. Use a letter and up to 3 letters or digits.")
    shape = [_ring(name, entry, written) for written in entry.get("shape", list, [])]
    if shape and not at:
        at = [sum(axis) / len(axis) for axis in zip(*max(shape, key=len), strict=True)]
    position = (round(at[0]), round(at[1])) if at else None
    return DraftTerritory(name, continent, position, entry.line(), code, shape=shape)


def _ring(name: str, entry: _Table, written: object) -> Ring:
    with suppress(ValueError):
        numbers = [*map(int, written.replace(",", " ").split())] if isinstance(written, str) else []
        if is_ring(ring := list(zip(numbers[::2], numbers[1::2], strict=True))):
            return ring
    raise entry.error(
        "shape",
        f"each ring in the shape of {quoted(name)} must be three or more points in quotes, such as "
        f'"0,0 40,0 20,30", with whole numbers from 0 to {MAX_COORDINATE:,}.',
    )


def _read_cards(table: _Table, territories: dict[str, int]) -> None:
    table.only(*Symbol)
    cards = table.draft.cards
    for symbol in (Symbol.INFANTRY, Symbol.CAVALRY, Symbol.ARTILLERY):
        cards += (Card(symbol, shown) for shown in table.find_all(symbol, territories, "territory"))
    cards += [Card(Symbol.WILD)] * table.amount(Symbol.WILD, 0)
    if len(cards) > MAX_CARDS:
        raise table.draft.error(table.line(), f"too many cards. The limit is {MAX_CARDS:,}.")


def _read_missions(top: _Table, continents: dict[str, int]) -> None:
    missions = top.get("missions", list, [])
    if len(missions) > MAX_MISSIONS:
        raise top.error("missions", f"too many missions. The limit is {MAX_MISSIONS}.")
    for index, values in enumerate(missions):
        if not isinstance(values, dict):
            raise top.error("missions", "each mission must be a table under its own [[missions]].")
        entry = _Table(top.draft, top.lines, ("missions", index), values)
        entry.only("continents", "continent_count", "territories", "armies", "eliminate")
        seat = entry.amount("eliminate", 0, least=1)
        mission = Mission(
            tuple(dict.fromkeys(entry.find_all("continents", continents, "continent"))),
            entry.amount("continent_count", 0),
            entry.amount("territories", 0),
            entry.amount("armies", 1, least=1),
            seat - 1 if seat else None,
        )
        top.draft.missions.append((f"{clean(top.draft.source)}, line {entry.line()}", mission))
