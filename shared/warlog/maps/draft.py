"""A map as it was read, before checks and repairs. Each reader makes one, and `build` makes a board."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from attrs import Factory, define, frozen

from warlog.maps.shapes import Shape
from warlog.rules.board import MAX_BONUS, MAX_LABEL, MAX_TERRITORIES, Card, Mission
from warlog.rules.errors import InputError
from warlog.rules.text import clean, listing


@frozen
class PropertyKeys:
    """The properties of a GeoJSON file that the user chose for names and for continents."""

    name: str | None = None
    continent: str | None = None


NO_KEYS = PropertyKeys()


@define
class DraftContinent:
    name: str
    bonus: int
    line: int


@define
class DraftTerritory:
    name: str
    continent: int
    position: tuple[int, int] | None
    line: int
    code: str = ""
    neighbours: set[int] = Factory(set)
    shape: Shape = ()


@define
class Draft:
    source: str  # the file, as the user named it
    format: str
    name: str = ""
    description: str = ""
    drawing: str = ""
    territories_line: int = 1
    continents: list[DraftContinent] = Factory(list)
    territories: list[DraftTerritory] = Factory(list)
    cards: list[Card] = Factory(list)
    missions: list[tuple[str, Mission]] = Factory(list)  # (file and line, mission)
    warnings: list[str] = Factory(list)  # the game differs from what the file says
    notes: list[str] = Factory(list)  # quirks that do no harm

    def error(self, line: int, cause: str) -> InputError:
        return error_at(self.source, line, cause)

    def refusal(self, cause: str) -> InputError:
        """An error that belongs to no one line."""
        return InputError(f"{clean(self.source)}: {cause}")

    def note(self, quirk: str, names: list[str]) -> None:
        self.notes += _remark(quirk, names)

    def warn(self, change: str, names: list[str]) -> None:
        self.warnings += _remark(change, names)

    def too_many_regions(self, regions: int) -> InputError:
        return self.refusal(f"it has {regions:,} regions. The limit is {MAX_TERRITORIES:,}.")

    def add_continent(self, name: str, bonus: int, line: int) -> None:
        if abs(bonus) > MAX_BONUS:
            raise self.error(line, f"the bonus of {quoted(name)} is beyond the limit of {MAX_BONUS:,}.")
        if len(self.continents) == MAX_TERRITORIES:
            raise self.error(line, f"too many continents. The limit is {MAX_TERRITORIES:,}.")
        self.continents.append(DraftContinent(name, bonus, line))

    def add_territory(self, territory: DraftTerritory) -> None:
        if len(self.territories) == MAX_TERRITORIES:
            raise self.error(territory.line, f"too many territories. The limit is {MAX_TERRITORIES:,}.")
        self.territories.append(territory)


def error_at(source: str, line: int, cause: str) -> InputError:
    return InputError(f"{clean(source)}, line {line}: {cause}")


def quoted(text: str) -> str:
    """Text from a file, cleaned, shortened and quoted for a message."""
    shown = clean(text[:MAX_LABEL])
    return f'"{shown}..."' if len(text) > MAX_LABEL else f'"{shown}"'


def short_listing(names: list[str], most: int = 4) -> str:
    extra = len(names) - most
    return listing([*names[:most], f"{extra:,} more"] if extra > 1 else names)


def _remark(heading: str, names: list[str]) -> list[str]:
    """No sentence if there are no names. They may be as the file has them, control codes and all."""
    return [f"{heading}: {short_listing([*map(clean, names)])}."] if names else []


def suggest(wrong: str, known: Iterable[str], otherwise: str) -> str:
    """A sentence that offers the nearest known name, or `otherwise` if none is near."""
    by_key = {name[:MAX_LABEL].casefold(): name for name in known}
    close = get_close_matches(wrong[:MAX_LABEL].casefold(), by_key, n=1)
    if not close:
        return otherwise
    meant = by_key[close[0]]
    hint = f"Did you mean {quoted(meant)}?"
    # The two names may look the same on screen.
    if invisible := sorted(filter(is_invisible, set(wrong) ^ set(meant))):
        return f"{hint} Only one of the two has {character_name(invisible[0])}."
    return f"{hint} They differ in their spaces." if wrong != meant and clean(wrong) == clean(meant) else hint


def is_invisible(character: str) -> bool:
    return character != " " and not character.isprintable()


def character_name(character: str) -> str:
    return f"the {unicodedata.name(character, 'control character').lower()} (U+{ord(character):04X})"
