"""Sentences whose parts each front end draws in its own way. Names stay apart, so none becomes markup."""

from enum import Enum, auto

from attrs import frozen

from warlog.client.presentation.core.actions import Control, Do
from warlog.client.presentation.text.narration import Line


class Emphasis(Enum):
    STRONG = auto()
    QUIET = auto()
    NOTE = auto()
    GOOD = auto()
    BAD = auto()
    CALM = auto()


@frozen
class Words:
    text: str
    emphasis: Emphasis = Emphasis.STRONG


@frozen
class Who:
    seat: int
    width: int = 40


@frozen
class Land:
    territory: int
    width: int = 30
    with_armies: bool = False


@frozen
class Slider:
    allowed: range
    amount: int
    width: int


@frozen
class Happened:
    line: Line | None
    with_dice: bool = False  # where there is room


Wording = tuple[str | Words | Who | Land | Slider | Happened | Do | Control, ...]


@frozen
class Prompt:
    """The one line that says what to do next."""

    title: str
    wordings: tuple[Wording, ...]  # the fullest first
    controls: tuple[Control, ...] = ()  # the most important first
    colour: Emphasis | int = Emphasis.NOTE  # or a seat's
    aside: str = ""
    remark: str = ""  # too long for the line, and so drawn above it
    # For a touch screen: the same sentence without keys, and buttons. A button takes its actions in order.
    task: Wording = ()
    buttons: tuple[Control, ...] = ()  # the first is the likeliest


def bad(text: str) -> Words:
    return Words(text, Emphasis.BAD)


def quiet(text: str) -> Words:
    return Words(text, Emphasis.QUIET)


def note(text: str) -> Words:
    return Words(text, Emphasis.NOTE)
