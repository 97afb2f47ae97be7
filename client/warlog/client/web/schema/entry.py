"""The pages on the way in, and the banners on top of any page."""

from collections.abc import Sequence
from typing import TypedDict

from warlog.client.web.schema.text import Button


class ListedGame(TypedDict):
    game: str
    map: str
    players: Sequence[str]
    status: str
    date: str
    open: bool  # whether it has a seat that anyone may take
    over: bool
    mine: bool  # whether this browser has a seat in it
    label: str  # for tonight's game, or a private one


class Door(TypedDict):
    """Why this browser is not in yet."""

    text: str
    mayAsk: bool


class Waiting(TypedDict):
    words: str  # those who are asked see the same
    text: str


class Question(TypedDict):
    """A banner that any page of a member shows."""

    key: str
    title: str
    text: str
    words: str  # the two that the asker's screen shows
    more: str  # says how many wait behind it
    yes: Button
    no: Button
    isOffer: bool  # no only puts it away


class NextGame(TypedDict):
    game: str
    label: str


class Invitation(TypedDict):
    address: str
    link: str
    qr: Sequence[str]  # rows of "0" and "1"
    warning: str


class Notice(TypedDict):
    code: str
    text: str
    isReplaced: bool  # another screen has taken the seat


class SavedClaim(TypedDict):
    """What the page keeps for this game from now on."""

    game: str
    tokens: Sequence[str]
    host: str | None


class EntryKeys(TypedDict, total=False):
    notice: Notice
    door: Door
    takenName: str  # a member's name, which was typed on a device that is not theirs
    waiting: Waiting
    games: Sequence[ListedGame]  # on the page that offers seats, its own game comes first
    people: Sequence[str]  # those whom this browser serves
    away: Sequence[str]  # those whose seats are offered to a new device
    lateSeats: Sequence[tuple[int, str]]  # a seat, and the label of the button that asks for it
