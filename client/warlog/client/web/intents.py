"""What a page sends: one `OpenRequest`, and then intents, each a list such as ["Pick", 3, false]."""

from typing import Annotated, Any, Literal, get_args

import attrs
import msgspec
from attrs import field, frozen

from warlog.client.presentation.core.actions import Action, Arrow, Digit, Do, Nth, Pan
from warlog.client.presentation.turn.resuming import Picks
from warlog.rules.state import MAX_SEATS

Intent = list[Any]


@frozen
class Say:
    text: str
    to: str  # the chat command that selects the audience


@frozen
class Answer:
    """The answer to a dialog: the index of a choice, or None to close it."""

    dialog: int
    choice: int | None


@frozen
class Fetch:
    """Asks for part of a replay: a viewer's frames, a frame's hint, the review, or a file to download."""

    what: Literal["frames", "hint", "review", "html", "warlog"]
    number: Annotated[int, msgspec.Meta(ge=0)]


PageAction = Action | Say | Answer | Fetch


@frozen
class Claim:
    """A browser's right to a seat. The page makes and saves it before it sends it."""

    tokens: Annotated[tuple[str, ...], msgspec.Meta(max_length=MAX_SEATS)] = field(default=(), repr=False)
    host: str | None = field(default=None, repr=False)
    nonce: str | None = None  # in hex, until the seat is known to be taken
    names: tuple[str, ...] = ()  # with the nonce: one for each token
    seat: Annotated[int, msgspec.Meta(ge=0, lt=MAX_SEATS)] | None = None  # a latecomer's choice


@frozen
class Resume:
    """What the page showed when its last connection was lost, and its unacknowledged intents."""

    at: int
    picks: Picks
    intents: tuple[Intent, ...] = ()


@frozen
class OpenRequest:
    path: str
    origin: str = ""
    name: str = ""
    password: str = field(default="", repr=False)
    claim: Claim = Claim()
    code: str | None = field(default=None, repr=False)  # to be redeemed with the claim's token
    create: bool = False  # create a game, with the claim's host token
    retry: int | None = None  # fork the path's game at this record, with the claim's host token
    stay: bool = False  # stay on the list of games, even if there is only one
    resume: Resume | None = None


_TERMINAL_ONLY = (Arrow, Digit, Nth, Pan)
INTENT_KINDS: dict[str, Any] = {
    kind.__name__: kind for kind in get_args(PageAction) if kind not in _TERMINAL_ONLY
}


def intent_of(action: Action | Answer) -> Intent:
    values = [action.name] if isinstance(action, Do) else attrs.astuple(action)
    return [type(action).__name__, *values]


def read_intent(intent: Intent) -> PageAction:
    """Raises ValueError for anything that a page would not send."""
    try:
        kind, values = INTENT_KINDS[intent[0]], intent[1:]
        if kind is Do:
            return Do[values[0]]
        read: Action = msgspec.convert(dict(zip(attrs.fields_dict(kind), values, strict=True)), kind)
    except (LookupError, TypeError, msgspec.ValidationError) as error:
        raise ValueError("not a valid intent") from error
    return read
