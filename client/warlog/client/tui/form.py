"""A few settings in rows, each changed by stepping through its values."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from typing import Any

from attrs import evolve, frozen
from rich.text import Text

from warlog.client.tui.ink import RAISED, button, dim, fit, strong
from warlog.client.tui.palette import KEY
from warlog.maps import bundled_names, load_map
from warlog.rules.board import Board
from warlog.rules.settings import BotLevel, CardMode, CombatMode, FortifyMode, Mode, Settings, Setup

_LABEL_WIDTH = 12


@frozen
class Field:
    name: str
    label: str
    choices: dict[Any, tuple[str, str]]  # each value as shown, and what it means
    unit: str = "{}"  # how a value from outside the choices is shown


def _named(kind: type[StrEnum], **meanings: str) -> dict[Any, tuple[str, str]]:
    return {kind(value): (value, meaning) for value, meaning in meanings.items()}


LEVELS = _named(
    BotLevel,
    easy="Attacks whenever it is the bigger.",
    normal="A decent club player.",
    hard="Plans whole turns by the exact odds.",
)

RULE_FIELDS = (
    Field(
        "mode",
        "Goal",
        _named(
            Mode,
            world="The last player left wins.",
            mission="Everyone has a secret mission. It takes 3 or more players.",
            capital="Hold every capital to win.",
        ),
    ),
    Field(
        "setup",
        "Setup",
        _named(
            Setup,
            deal="Land is dealt, and you place your armies.",
            auto="Land and armies are dealt: the quickest start.",
            draft="You take turns to claim land.",
        ),
    ),
    Field(
        "cards",
        "Cards",
        _named(
            CardMode,
            escalating="Sets are worth 4, 6, 8, 10, 12, 15, then 5 more each.",
            fixed="Sets are worth 4, 6, 8 or 10, by their symbols.",
            none="No cards.",
        ),
    ),
    Field(
        "fortify",
        "Fortify",
        _named(
            FortifyMode,
            connected="One move, along any chain of your land.",
            adjacent="One move, to a neighbour.",
            unlimited="Any number of moves.",
        ),
    ),
    Field(
        "combat",
        "Dice",
        _named(
            CombatMode,
            classic="Highest against highest; ties go to the defender.",
            armello="Swords, shields and exploding dice.",
        ),
    ),
    Field(
        "max_rounds",
        "Rounds",
        {
            None: ("no limit", "Play until someone wins."),
            **{n: (str(n), f"After round {n}, the most territories win.") for n in (5, 10, 15, 20, 30, 50)},
        },
    ),
    Field(
        "turn_seconds",
        "Turn clock",
        {
            None: ("off", "Take all the time you like."),
            **{
                n: (f"{n} s", "When time is up, the turn ends without attacks.")
                for n in (30, 60, 90, 120, 180, 300)
            },
        },
        "{} s",
    ),
    Field(
        "bot_delay_ms",
        "Bot pace",
        {
            ms: (name, f"{ms / 1000:g} seconds between a bot's moves.")
            for ms, name in ((1000, "slow"), (500, "normal"), (200, "quick"), (0, "flat out"))
        },
        "{} ms",
    ),
)
HINTS_FIELD = Field(
    "hints", "Hints", {False: ("off", "No advice."), True: ("on", "Anyone may ask the hard bot.")}
)


@cache
def bundled_boards() -> dict[str, Board]:
    """By title, which is all that a game's log knows them by."""
    return {board.name: board for board in (load_map(name).board for name in bundled_names())}


def map_field() -> Field:
    meaning = "{} territories. Press f to open a map file instead."
    choices = {
        title: (title, meaning.format(len(board.territories))) for title, board in bundled_boards().items()
    }
    return Field("map", "Map", choices)


def level_field(name: str, label: str, *, or_person: bool = False) -> Field:
    person: dict[Any, tuple[str, str]] = {None: ("a person", "Someone takes this seat.")} if or_person else {}
    return Field(name, label, person | {value: (f"{value} bot", why) for value, (_, why) in LEVELS.items()})


def values_of(settings: Settings) -> dict[str, Any]:
    return {field.name: getattr(settings, field.name) for field in (*RULE_FIELDS, HINTS_FIELD)}


def with_values(settings: Settings, values: dict[str, Any]) -> Settings:
    return evolve(settings, **{name: values[name] for name in values_of(settings) if name in values})


class Form:
    def __init__(self, fields: Sequence[Field], values: dict[str, Any]) -> None:
        self.fields, self.values = fields, values
        self.row = 0

    def press(self, key: str) -> str | None:
        """Returns the name of the field that changed, if one did. A click comes as "field:ROW:KEY"."""
        if key.startswith("field:"):
            _, row, key = key.split(":")
            self.row = int(row)
        if key in ("up", "down", "tab", "shift+tab"):
            self.row = (self.row + (1 if key in ("down", "tab") else -1)) % len(self.fields)
        elif key in ("left", "right", "space"):
            field = self.fields[self.row]
            options, value = list(field.choices), self.values[field.name]
            here = options.index(value) if value in options else -1
            self.values[field.name] = options[(here + (-1 if key == "left" else 1)) % len(options)]
            return field.name
        return None

    def lines(self, width: int, *, editable: bool = True) -> list[Text]:
        lines = []
        for row, field in enumerate(self.fields):
            value = self.values[field.name]
            shown = field.choices[value][0] if value in field.choices else field.unit.format(value)
            label, current = fit(dim(field.label), _LABEL_WIDTH), editable and row == self.row
            if not editable:
                lines.append(Text.assemble(label, shown))
                continue
            line = Text.assemble(
                strong("▸ " if current else "  ", KEY),
                button(label, f"field:{row}:"),
                button(strong("‹ ", KEY) if current else dim("‹ "), f"field:{row}:left"),
                button(fit(strong(shown), min(16, width - _LABEL_WIDTH - 6)), f"field:{row}:right"),
                button(strong(" ›", KEY) if current else dim(" ›"), f"field:{row}:right"),
            )
            if current:
                line.stylize(f"on {RAISED}")
            lines.append(line)
        return lines

    def meaning(self) -> Text:
        field = self.fields[self.row]
        return dim(field.choices.get(self.values[field.name], ("", ""))[1])
