"""The lobby, and the chat that goes on from it into the game."""

from collections.abc import Sequence
from typing import TypedDict

from warlog.client.web.intents import Intent
from warlog.client.web.schema.text import Button, Message, Named, RichText


class Seat(Named):
    open: bool
    team: str
    mine: bool
    note: RichText
    remove: Sequence[Intent] | None


class Option(TypedDict):
    label: str
    value: str
    meaning: str
    choices: Sequence[Button] | None  # the value is one of them. None if this viewer may not change it


class PresetButton(Button):
    note: str
    chosen: bool


class OptionsSummary(TypedDict):
    title: str  # the preset in force
    text: str
    presets: Sequence[PresetButton]  # empty if this viewer may not change the options


class MapCard(Button):
    name: str  # unique among those on offer
    size: str
    players: str
    picture: str | None  # its path; empty until it is drawn, and None if it cannot be
    chosen: bool


class LobbyButton(Button):
    enabled: bool
    whyNot: str


class LobbyButtons(TypedDict):
    main: LobbyButton | None
    seats: Sequence[LobbyButton]
    rare: Sequence[Button]


class Audiences(TypedDict):
    offered: Sequence[tuple[str, str]]  # a label, and the key that a `Say` gives for it
    note: str


class LobbyKeys(TypedDict, total=False):
    seats: Sequence[Seat]
    chosenMap: MapCard
    maps: Sequence[MapCard]  # empty if this viewer may not change the map
    options: Sequence[Option]
    optionsSummary: OptionsSummary
    lobbyButtons: LobbyButtons


class OptionalLobbyKeys(TypedDict, total=False):
    tonight: str | None
    mapWarning: str | None
    audiences: Audiences | None
    withheldTalk: str | None  # says that the chat lacks earlier private talk
    speaker: str | None  # on a shared phone, whose chat it is just now; empty between their turns
    refused: Message | None  # a chat message that was not sent
    label: str | None  # of a lobby
