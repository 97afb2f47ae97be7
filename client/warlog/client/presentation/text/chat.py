"""Who hears a message. Only a slash starts a command, which is carried out or refused, and never said."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from warlog.rules import commands as c
from warlog.rules.errors import InputError
from warlog.rules.state import Stage, State
from warlog.rules.text import clean, listing

IN_THE_REPLAY = "The replay shows whispers once the game is over."
EARLIER_TALK_WITHHELD = "This new device is not shown earlier whispers or team chat."
_COMMAND = re.compile(r"[/／]\s*(\S*)\s*")
_WHISPER, _TEAM, _ALL = ("w", "whisper", "msg", "tell", "pm", "dm"), ("t", "team"), ("all", "say")
_SPELLED_OUT = re.compile(r"[/／](w|whisper|team|all) ", re.IGNORECASE)
_WRONG_SLASH = re.compile(r"\\(w|whisper|team) ", re.IGNORECASE)
_COMMANDS = "Chat has /w NAME, /team and /all."


class Audience(NamedTuple):
    label: str
    key: str  # what a front end keeps, and hands back with a message


EVERYONE, TEAM = Audience("all", ""), Audience("team", "team")


def audiences(state: State, seat: int | None) -> list[Audience]:
    if seat is None or state.stage is not Stage.PLAYING:
        return [EVERYONE]
    team = [TEAM] if state.settings.teams else []
    return [EVERYONE, *team, *(audience for audience, index in _people(state).items() if index != seat)]


def _people(state: State) -> dict[Audience, int]:
    """A key names the player and the game, so it never comes to mean whoever has that seat next."""
    return {
        Audience(
            f"{seat.name} (player)" if seat.name.lower() in (EVERYONE.label, TEAM.label) else seat.name,
            f"{state.game} {seat.player}",
        ): index
        for index, seat in enumerate(state.seats)
        if seat.player is not None
    }


def chosen_audience(key: str, offered: Sequence[Audience]) -> Audience:
    for audience in offered:
        if audience.key == key:
            return audience
    raise InputError("Nothing was sent: those you chose cannot be told that here. Choose who hears you.")


def message(
    text: str, state: State, seat: int | None, own_name: str, to: Audience = EVERYONE
) -> c.Talk | c.SpectatorSay:
    """A private audience gives way only to a command in the manual's spelling, never to "/tell Ann"."""
    if found := _COMMAND.match(text := clean(text)):
        if to != EVERYONE and not _SPELLED_OUT.match(text):
            raise InputError(f"Nothing was sent to {to.label}: a slash starts a command. {_COMMANDS}")
        return _command(found[1].lower(), text[found.end() :], state, seat, own_name)
    if to == EVERYONE:
        if _WRONG_SLASH.match(text):
            raise InputError(f"Nothing was sent: the slash leans the other way. {_COMMANDS}")
        return _aloud(text, seat, own_name)
    return c.SayToTeam(text) if to == TEAM else c.Whisper(_people(state)[to], text)


def _aloud(text: str, seat: int | None, own_name: str) -> c.Say | c.SpectatorSay:
    return c.SpectatorSay(own_name, text) if seat is None else c.Say(text)


def _command(name: str, text: str, state: State, seat: int | None, own_name: str) -> c.Talk | c.SpectatorSay:
    if name in _ALL:
        return _aloud(text, seat, own_name)
    if name not in _WHISPER + _TEAM:
        raise InputError(f"Nothing was sent: there is no /{name[:20]}. {_COMMANDS}")
    if seat is None:
        raise InputError("Nothing was sent: spectators can only talk to all the other spectators.")
    return c.SayToTeam(text) if name in _TEAM else _whisper(text, state, seat)


def _whisper(text: str, state: State, seat: int) -> c.Whisper:
    """The name must be whole: a guess could send the whisper to the player whom it is about."""
    names = {index: other.name for index, other in enumerate(state.seats) if other.name}
    rests = {
        index: text[start.end() :]
        for index, name in names.items()
        if (start := re.match(re.escape(name) + r"(?!\w)", text, re.IGNORECASE))
    }
    if rests:
        longest = max(rests, key=lambda index: len(names[index]))
        if said := re.fullmatch(": ?(.+)" if len(rests) > 1 else "(?:[,:] ?| )(.+)", rests[longest]):
            return c.Whisper(longest, said[1])
    if len(rests) > 1:
        meant = listing([names[index] for index in rests], "or")
        raise InputError(f"Nothing was sent: that could be for {meant}. Put a colon after the whole name.")
    others = listing([name for index, name in names.items() if index != seat], "or")
    raise InputError(f"Nothing was sent. Type /w, then {others}, then the message.")
