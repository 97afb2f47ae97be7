"""What a page sends: one `OpenRequest`, and then intents, each a list such as ["Pick", 3, false]."""

from typing import Annotated, Any, Literal, get_args

import attrs
import msgspec
from attrs import field, frozen

from warlog.client.presentation.core.actions import Action, Adjust, Arrow, Digit, Do, Nth, Pan
from warlog.client.presentation.turn.resuming import Picks
from warlog.protocol.limits import MAX_PASSWORD, MAX_TICKETS, MIN_TOKEN_LENGTH
from warlog.rules.state import MAX_SEATS

Intent = list[Any]
Key = Annotated[str, msgspec.Meta(pattern=r"^[\x21-\x7e]*\Z", min_length=MIN_TOKEN_LENGTH, max_length=128)]
Secret = Annotated[str, msgspec.Meta(max_length=128)]
Typed = Annotated[str, msgspec.Meta(max_length=64)]
Url = Annotated[str, msgspec.Meta(max_length=300)]


@frozen
class Say:
    text: str
    to: str  # the key of one of the audiences


@frozen
class Answer:
    """The answer to a dialog: the index of a choice, or None to close it."""

    dialog: int
    choice: int | None


@frozen
class Fetch:
    """Asks for part of a replay: a viewer's frames, a frame's hint, the review, or a file to download.

    The number of a page is 1 if it is to hold the private talk. That of the review is its reader's seat,
    counted from 1, or else 0.
    """

    what: Literal["frames", "hint", "review", "html", "warlog"]
    number: Annotated[int, msgspec.Meta(ge=0)]


PageAction = Action | Say | Answer | Fetch


@frozen
class Claim:
    """A browser's tokens for one game: a second try's, those in a link, or those that release 1.1 saved."""

    tokens: Annotated[tuple[Secret, ...], msgspec.Meta(max_length=MAX_SEATS)] = field(default=(), repr=False)
    host: Secret | None = field(default=None, repr=False)


@frozen
class Errand:
    """What someone has asked for. The page repeats it in each opening, until it is told that it is done."""

    wish: Literal["sit", "play_here", "create", "redeem", "retry", "forget", "withdraw"]
    token: Key = field(repr=False)  # made with the errand, so that a repeat makes no second game
    name: Typed = ""
    is_member: bool = False  # they have said "I am" that name
    is_player: bool = False  # they have said that this game has their seat already
    seat: Annotated[int, msgspec.Meta(ge=0, lt=MAX_SEATS)] | None = None  # a latecomer's choice
    code: Typed = field(default="", repr=False)
    seq: int = 0  # the record at which a second try starts
    hosted: Annotated[tuple[tuple[Typed, Secret], ...], msgspec.Meta(max_length=MAX_TICKETS)] = field(
        default=(), repr=False
    )  # games with this browser's host token for each, so that an old second try can be ended


@frozen
class Resume:
    """What the page showed when its last connection was lost, and its unacknowledged intents."""

    at: int
    picks: Picks | None  # None for a spectator who was looking back
    intents: tuple[Intent, ...] = ()


@frozen
class OpenRequest:
    path: Url
    key: Key = field(repr=False)  # this browser's, for all its tabs
    origin: Url = ""
    name: Typed = ""  # of the person whose browser it is
    password: Annotated[str, msgspec.Meta(max_length=MAX_PASSWORD)] = field(default="", repr=False)
    invitation: Secret = field(default="", repr=False)
    owner_key: Secret = field(default="", repr=False)
    tokens: Annotated[tuple[Secret, ...], msgspec.Meta(max_length=MAX_TICKETS)] = field(
        default=(), repr=False
    )
    claim: Claim = Claim()  # for the path's game; `tokens` has those of every game
    nonce: Secret = ""  # goes into the dice, if a seat is taken
    errand: Errand | None = None
    stay: bool = False  # on the list of games, or on the page that offers seats
    is_replaced: bool = False  # another screen has taken the seat, and this one must not take it back
    resume: Resume | None = None


_TERMINAL_ONLY = (Adjust, Arrow, Digit, Nth, Pan)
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
