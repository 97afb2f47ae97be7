"""The whole screen, and the messages that change it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from warlog.client.web.schema.entry import EntryKeys, Invitation, NextGame, Question, SavedClaim
from warlog.client.web.schema.lobby import LobbyKeys, OptionalLobbyKeys
from warlog.client.web.schema.replay import ReplayKeys, SecondTry
from warlog.client.web.schema.table import Dialog, OptionalTableKeys, TableKeys
from warlog.client.web.schema.text import FeedLines, Prompt, Toast

PageName = Literal[
    "door",
    "password",
    "identity",
    "waiting",
    "home",
    "join",
    "notice",
    "idle",
    "lobby",
    "table",
    "replay",
    "standings",
]


class PageKeys(EntryKeys, LobbyKeys, TableKeys, ReplayKeys, total=False):
    """Each of these is always sent with the pages that use it."""

    page: PageName
    rules: Sequence[tuple[str, str]]  # a heading and its paragraph
    prompt: Prompt
    chat: FeedLines


class OptionalKeys(OptionalLobbyKeys, OptionalTableKeys, total=False):
    """Any page may lack these. One that was sent and then removed is null."""

    go: str | None  # the path to open instead
    errandDone: bool | None
    ownName: str | None  # for the page to save
    claim: SavedClaim | None
    redeemed: tuple[str, str] | None  # a game, and a token to add to its claim
    question: Question | None
    seated: Sequence[str] | None  # the names of this browser's seats
    playsAs: Sequence[str] | None  # its people who have a seat in this game, here or elsewhere
    invitation: Invitation | None
    dialog: Dialog | None
    toast: Toast | None
    outline: str | None  # a packed `ReplayOutline`
    fetched: Mapping[str, str] | None  # the answers to the latest `Fetch` intents
    reviewed: int | None  # the review's progress, in percent
    reviewSoFar: str | None  # a packed `Review`, while that is being worked out
    secondTry: SecondTry | None
    rematch: NextGame | None  # it holds a seat for this browser, or has started without it
    nextGame: NextGame | None


class Screen(PageKeys, OptionalKeys):
    pass


class Changes(TypedDict, total=False):
    set: Mapping[str, Any]  # whole keys of the screen
    patch: Mapping[str, Mapping[Any, Any]]  # single items of keys that are lists or mappings


class Update(Changes, total=False):
    """One message on the socket. An empty one is a heartbeat."""

    answers: int  # which of the socket's openings, from 1. Only on its first screen, which starts empty.
    done: int  # the number of the last intent that has been carried out
