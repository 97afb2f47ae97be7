"""Who hears a message. Whatever looks like a command is carried out or refused, and never said aloud."""

import re
from typing import NamedTuple

from warlog.rules import commands as c
from warlog.rules.errors import InputError
from warlog.rules.state import Stage, State
from warlog.rules.text import clean, listing

IN_THE_REPLAY = "The replay shows whispers once the game is over."
_COMMAND = re.compile(r"[/／]\s*(\S*)\s*|\\(\w+) |(w|whisper) ", re.IGNORECASE)
_WHISPER, _TEAM, _ALL = ("w", "whisper", "msg", "tell", "pm", "dm"), ("t", "team"), ("all", "say")


class Audience(NamedTuple):
    label: str
    command: str  # the prefix that sends a message to this audience


EVERYONE = Audience("all", "")


def audiences(state: State, seat: int | None) -> list[Audience]:
    if seat is None or state.stage is not Stage.PLAYING:
        return [EVERYONE]
    people = (other for index, other in enumerate(state.seats) if other.player is not None and index != seat)
    team = [Audience("team", "/team")] if state.settings.teams else []
    return [EVERYONE, *team, *(Audience(other.name, f"/w {other.name}:") for other in people)]


def addressed(text: str, to: str) -> str:
    """`to` is the command of the chosen audience. A command in the text overrides it."""
    return text if _COMMAND.match(clean(text)) else f"{to} {text}".strip()


def message(text: str, state: State, seat: int | None, own_name: str) -> c.Talk | c.SpectatorSay:
    found = _COMMAND.match(text := clean(text))
    name = "".join(filter(None, found.groups())).lower() if found else "all"
    text = text[found.end() :] if found else text
    if name in _ALL:
        return c.SpectatorSay(own_name, text) if seat is None else c.Say(text)
    if name not in _WHISPER + _TEAM:
        raise InputError(f"Nothing was sent: there is no /{name[:20]}. Chat has /w NAME, /team and /all.")
    if seat is None:
        raise InputError("Nothing was sent: spectators can only talk to all the other spectators.")
    return c.SayToTeam(text) if name in _TEAM else _whisper(text, state, seat)


def _whisper(text: str, state: State, seat: int) -> c.Whisper:
    """The name must be whole: a guess could send the whisper to the player whom it is about."""
    names = {index: other.name for index, other in enumerate(state.seats) if other.name}
    for gap in (": ", "[,:]? "):
        found = {
            index: text[start.end() :]
            for index, name in names.items()
            if (start := re.match(re.escape(name) + gap, text, re.IGNORECASE))
        }
        if len(found) == 1:
            return c.Whisper(*found.popitem())
    if found:
        raise InputError("Nothing was sent: put a colon after the name, to show where it ends.")
    others = listing([name for index, name in names.items() if index != seat], "or")
    raise InputError(f"Nothing was sent. Type /w, then {others}, then the message.")
