"""Text and buttons, which every page has. A `number` tells a message from an earlier one like it."""

from collections.abc import Mapping, Sequence
from typing import NotRequired, TypedDict

from warlog.client.web.intents import Intent


class Span(TypedDict):
    text: str
    style: NotRequired[str]  # a CSS class
    colour: NotRequired[int]  # for a player's name


RichText = Sequence[str | Span]


class FeedLine(TypedDict):
    kind: str
    words: RichText
    places: NotRequired[Sequence[int]]  # the territories that it is about
    mine: NotRequired[bool]  # done or said to the viewer
    own: NotRequired[bool]  # done or said by the viewer


FeedLines = Mapping[str, FeedLine]  # the keys sort from the oldest line to the newest


class Button(TypedDict):
    label: str
    intents: Sequence[Intent]


class Prompt(TypedDict):
    title: str
    words: RichText
    buttons: Sequence[Button]
    tools: Sequence[Button]


class Named(TypedDict):
    name: str
    colour: int


class Message(TypedDict):
    number: int
    text: str


class Toast(Message):
    style: str
