"""The typed commands and the news that stand in for the lobby screen."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any

from attrs import evolve

from warlog.client.narrate import options_text
from warlog.rules import commands as c
from warlog.rules import events as e
from warlog.rules.errors import InputError
from warlog.rules.settings import CardMode, CombatMode, FortifyMode, Mode, Settings, Setup
from warlog.rules.state import State
from warlog.rules.text import listing

USAGE = {
    "colour NAME": "choose your colour in the lobby",
    "options": "the game's options, and what else each could be",
    "set OPTION VALUE": "host: change an option or the map in the lobby",
}
COLOURS = ["orange", "blue", "yellow", "green", "purple", "grey"]

# Options go by the names of their flags.
_NAMED: dict[str, type[StrEnum]] = {
    "mode": Mode,
    "setup": Setup,
    "cards": CardMode,
    "fortify": FortifyMode,
    "combat": CombatMode,
}
_TAKES = {
    "map": "a bundled map or a file",
    **{option: listing(list(kind), "or") for option, kind in _NAMED.items()},
    "max-rounds": "a number or off",
    "turn-seconds": "a number or off",
    "bot-delay": "seconds",
    "hints": "on or off",
}


def choose_colour(name: str) -> c.ChooseColour:
    if (name := name.lower().replace("gray", "grey")) not in COLOURS:
        raise InputError(f"A colour is {listing(COLOURS, 'or')}.")
    return c.ChooseColour(COLOURS.index(name))


def configure(text: str, settings: Settings) -> tuple[c.Configure, Sequence[str]]:
    """With the warnings of a map file. Whether a number is within its limits is for the rules to say."""
    option, _, value = text.partition(" ")
    if (option := option.lower().lstrip("-").replace("_", "-")) not in _TAKES:
        raise InputError(f"Type it as: set OPTION VALUE. An option is {listing(list(_TAKES), 'or')}.")
    if option == "map" and value:
        from warlog.maps import load_map

        loaded = load_map(value.strip("'\""))
        return c.Configure(settings, loaded.board), loaded.warnings
    return c.Configure(evolve(settings, **_change(option, value.lower()))), ()


def _change(option: str, value: str) -> dict[str, Any]:
    if option in _NAMED and value in list(_NAMED[option]):
        return {option: _NAMED[option](value)}
    if option in ("max-rounds", "turn-seconds") and re.fullmatch(r"off|[0-9]{1,9}", value):
        return {option.replace("-", "_"): None if value == "off" else int(value)}
    if option == "bot-delay" and re.fullmatch(r"(?:[0-9]{0,9}\.)?[0-9]{1,9}", value):
        return {"bot_delay_ms": round(float(value) * 1000)}
    if option == "hints" and value in ("on", "off"):
        return {"hints": value == "on"}
    raise InputError(f"{option} takes {_TAKES[option]}.")


def options_listed(state: State) -> str:
    settings = state.settings
    now = {
        "map": state.board.name,
        **{option: getattr(settings, option) for option in _NAMED},
        "max-rounds": settings.max_rounds or "off",
        "turn-seconds": settings.turn_seconds or "off",
        "bot-delay": f"{settings.bot_delay_ms / 1000:g}",
        "hints": "on" if settings.hints else "off",
    }
    return "\n".join(f"{option} is {now[option]}; it takes {takes}." for option, takes in _TAKES.items())


def table_text(state: State) -> str:
    return f"Map: {state.board.name}. Options: {options_text(state.settings)}."


def news(events: Sequence[e.Event], after: State) -> Iterator[str]:
    """What the lobby screen shows without words."""
    for event in events:
        match event:
            case e.Configured():
                yield table_text(after)
            case e.ColourChanged(seat, colour) if not after.seats[seat].is_open:
                yield f"{after.name_of(seat)} is {COLOURS[colour]}."
            case e.ReadyChanged(seat, ready):
                yield f"{after.name_of(seat)} is {'ready' if ready else 'not ready'}."
