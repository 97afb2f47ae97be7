"""The options of a game as fields of a form, each value with what it means."""

from enum import StrEnum
from functools import cache
from typing import Any

from attrs import evolve as replace

from warlog.client.tui.widgets.form import Field
from warlog.maps import bundled_names, load_map
from warlog.rules.board import Board
from warlog.rules.settings import BotLevel, CardMode, CombatMode, FortifyMode, Mode, Settings, Setup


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
    person: dict[Any, tuple[str, str]] = (
        {None: ("a person", "You play this seat, or a friend does.")} if or_person else {}
    )
    return Field(name, label, person | {value: (f"{value} bot", why) for value, (_, why) in LEVELS.items()})


def values_of(settings: Settings) -> dict[str, Any]:
    return {field.name: getattr(settings, field.name) for field in (*RULE_FIELDS, HINTS_FIELD)}


def with_values(settings: Settings, values: dict[str, Any]) -> Settings:
    return replace(settings, **{name: values[name] for name in values_of(settings) if name in values})
