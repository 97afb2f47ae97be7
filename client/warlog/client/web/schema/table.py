"""The board, its panels and its dialogs."""

from collections.abc import Mapping, Sequence
from typing import NotRequired, TypedDict

from warlog.client.presentation.turn.resuming import Picks
from warlog.client.web.intents import Intent
from warlog.client.web.schema.text import Button, FeedLine, FeedLines, Named, RichText

Shares = Mapping[int, Sequence[float]]  # each seat's share, for each record or frame that starts a turn


class About(TypedDict):
    game: str
    text: str


class LastMove(TypedDict):
    flash: Sequence[int]  # one territory, or from and to
    move: int  # its record


class Clock(TypedDict):
    text: str
    isShort: bool


class Header(TypedDict):
    round: str
    notes: Sequence[str]
    sky: str
    steps: Sequence[str]
    step: int | None
    colour: int
    mover: RichText | None
    nextSet: int | None
    mine: bool  # whether someone at this screen is to move


class Player(Named):
    team: str
    moving: bool
    role: str  # "host", "acting host" or nothing
    hints: bool  # given to this seat by the host
    notes: Sequence[str]
    land: str
    armies: str
    income: str
    cards: int
    chance: str


class Throw(Named):
    faces: Sequence[tuple[str, bool]]  # each die's face, and whether it counts
    lost: int  # in this roll


class Dice(TypedDict):
    seq: int
    caption: str  # which roll of which battle
    sides: Sequence[Throw]


class Recap(TypedDict):
    """What has happened since the viewer's last turn."""

    lines: Sequence[FeedLine]
    lost: Sequence[int]  # the territories to mark on the board
    mayRerun: bool
    isOld: bool  # then coming back to the page does not open it
    isDue: bool  # whether to show it unasked
    occasion: str  # one that was put away comes back when this changes


class History(TypedDict):
    number: int  # tells a new answer from the last
    lines: FeedLines


class ContinentRow(TypedDict):
    name: str
    bonus: str
    colour: int | None  # its holder's
    text: str
    places: Sequence[int]


class Card(TypedDict):
    symbol: str
    land: str
    bonus: int


class Hand(TypedDict):
    cards: Sequence[Card] | None
    worth: int | None
    mission: str | None
    progress: Sequence[FeedLine]  # of the mission


class Target(TypedDict):
    territory: int
    tag: str


class Picked(TypedDict):
    legal: Sequence[int]  # what may be picked now
    source: int | None
    target: int | None
    targets: Sequence[Target]
    path: Sequence[int]  # a planned campaign, after the source


class Slider(TypedDict):
    least: int
    most: int
    value: int


class TargetOdds(TypedDict):
    name: str
    colour: int | None
    armies: int | None
    chance: str
    intents: Sequence[Intent]


class AttackOdds(TypedDict):
    chance: str
    note: str
    lose: float
    bars: Sequence[tuple[int, float]]  # a number of survivors, and its chance


class Odds(TypedDict):
    rows: Sequence[TargetOdds]
    chosen: AttackOdds | None


class Timeline(TypedDict):
    first: int
    at: int
    last: int
    playing: bool
    live: bool


class ResumePoint(TypedDict):
    """The page sends it back after a lost connection."""

    at: int
    picks: Picks | None  # None for a spectator who is looking back


class Results(TypedDict):
    title: str
    colour: int | None
    summary: RichText
    comparison: str  # of a second try with the first
    ranking: Sequence[tuple[RichText, RichText]]  # a place and its player, and how their game ended
    proof: Sequence[RichText]
    rematch: Button | None
    changedRematch: Button | None
    isLeftOut: bool  # of a rematch that has started
    leavingNote: str
    next: str | None


class DialogContent(TypedDict):
    title: str
    lines: Sequence[RichText]
    choices: NotRequired[Sequence[RichText]]
    buttons: NotRequired[Sequence[Button]]
    hand: NotRequired[Hand]
    picked: NotRequired[Sequence[bool]]  # by card of the hand
    covers: NotRequired[bool]  # whether the page behind it is hidden


class Dialog(DialogContent):
    number: int


class TableKeys(TypedDict, total=False):
    picture: str  # the path at which to get the map's `Outline`
    about: About
    sides: Sequence[Named | None]  # by owner; None for a seat that this game does not have
    owners: Sequence[int | None]  # by territory; None where the fog hides it
    armies: Sequence[int | None]
    holders: Sequence[int | None]  # by continent
    capitals: Sequence[int]
    moved: LastMove
    header: Header
    players: Sequence[Player]
    hand: Hand
    feed: FeedLines
    graphTitle: str


class OptionalTableKeys(TypedDict, total=False):
    recap: Recap | None
    history: History | None  # the answer to `Do.FEED`
    continents: Sequence[ContinentRow] | None
    hasGameMenu: bool | None
    isRerun: bool | None  # while earlier moves are being shown again
    bell: int | None  # the turn for which it last rang
    clock: Clock | None
    dice: Dice | None
    picked: Picked | None
    slider: Slider | None
    odds: Odds | None
    resume: ResumePoint | None
    timeline: Timeline | None
    graph: Shares | None
    results: Results | None
    resultsAsked: int | None  # changes whenever the results should open
