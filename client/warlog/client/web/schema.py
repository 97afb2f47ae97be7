"""The JSON that a page receives. `.ci/web` generates the scripts' types from these declarations."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypedDict

from warlog.client.presentation.turn.resuming import Picks
from warlog.client.web.intents import Intent

# Text and buttons


class Span(TypedDict):
    text: str
    style: NotRequired[str]  # a CSS class
    colour: NotRequired[int]  # for a player's name


RichText = Sequence[str | Span]


class FeedLine(TypedDict):
    kind: str
    words: RichText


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


# Before a game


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
    choices: Sequence[Button] | None  # None if this viewer may not change it


# The board and its panels

Shares = Mapping[int, Sequence[float]]  # each seat's share, for each record or frame that starts a turn


class About(TypedDict):
    game: str
    text: str


class LastMove(TypedDict):
    flash: Sequence[int]  # one territory, or from and to
    move: int  # its record


class Header(TypedDict):
    round: str
    notes: Sequence[str]
    sky: str
    steps: Sequence[str]
    step: int | None
    colour: int
    mover: RichText | None
    nextSet: int | None
    mine: bool


class Player(Named):
    team: str
    moving: bool
    role: str  # "host", "acting host" or nothing
    notes: Sequence[str]
    land: str
    armies: str
    income: str
    cards: int
    chance: str


class Throw(Named):
    faces: Sequence[tuple[str, bool]]  # each die's face, and whether it counts
    lost: int


class Dice(TypedDict):
    seq: int
    rolls: int
    sides: Sequence[Throw]


class Card(TypedDict):
    symbol: str
    land: str
    bonus: int


class Hand(TypedDict):
    cards: Sequence[Card] | None
    worth: int | None
    mission: str | None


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


class Audiences(TypedDict):
    offered: Sequence[tuple[str, str]]  # a label, and the command that sends a message there
    note: str


class ResumePoint(TypedDict):
    """The page sends it back after a lost connection."""

    at: int
    picks: Picks


class Results(TypedDict):
    title: str
    colour: int | None
    summary: RichText
    ranking: Sequence[tuple[RichText, RichText]]  # a player, and how their game ended
    proof: Sequence[RichText]
    rematch: Button | None
    leavingNote: str
    next: str | None


# Dialogs and messages. A `number` tells a new one from an earlier one with the same text.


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


class Message(TypedDict):
    number: int
    text: str


class Toast(Message):
    style: str


class Notice(TypedDict):
    code: str
    text: str
    isReplaced: bool  # another screen has taken the seat


class SavedClaim(TypedDict):
    """What the page keeps for this game from now on."""

    game: str
    tokens: Sequence[str]
    host: str | None


# The standings and the report


class Curve(TypedDict):
    values: Sequence[float]
    colour: int


class RatedPlayer(Named):
    figures: Sequence[str]
    duels: str


class Standings(TypedDict):
    headings: Sequence[str]
    players: Sequence[RatedPlayer]
    games: Sequence[int]
    curves: Sequence[Curve]
    note: str


class Chart(TypedDict):
    title: str
    curves: Sequence[Curve]


class Luck(Named):
    armies: str
    text: str


class FaceCounts(Named):
    counts: Sequence[int]


class Report(TypedDict):
    players: Sequence[Named]
    rounds: Sequence[int]
    charts: Sequence[Chart]
    luck: Sequence[Luck]
    luckNote: str
    fairness: str
    faceNames: Sequence[str]
    faces: Sequence[FaceCounts]


# A replay. `recording.packed` compresses its outline, its review, a hint and each viewer's frames.


PrivateTalk = Literal["none", "shown", "withheld"]


class Moment(TypedDict):
    frame: int
    round: int
    colour: int | None
    text: str


class Audit(TypedDict):
    ok: bool | None  # None if it could not be run
    verdict: str
    fingerprint: str  # empty without the game's private talk


class ReplayOutline(TypedDict):
    """The part of a replay that is the same for every viewer."""

    viewers: Sequence[RichText]
    speeds: Sequence[int]
    start: int
    turns: Sequence[int]
    graph: Shares
    moments: Sequence[Moment]
    result: str
    ranking: Sequence[tuple[RichText, RichText]]
    audit: Audit
    report: Report


class Advice(TypedDict):
    text: str
    route: Sequence[int]


class Lesson(Advice):
    title: str
    verdict: str
    seq: int
    frame: int


class PlayerReview(Named):
    figures: str
    story: Sequence[str]
    lessons: Sequence[Lesson]


class Review(TypedDict):
    players: Sequence[PlayerReview]
    own: Sequence[PlayerReview]  # the same, with "you" in place of the player's name
    first: int  # the seat to show a reader who did not play


class OfflineGame(TypedDict):
    """The packed parts that an offline page holds."""

    picture: str  # an `Outline`
    outline: str
    frames: Mapping[int, str]  # by viewer
    review: str


# The whole screen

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


class PageKeys(TypedDict, total=False):
    """Each of these is always sent with the pages that use it."""

    page: PageName
    notice: Notice
    door: Door
    takenName: str  # a member's name, which was typed on a device that is not theirs
    waiting: Waiting
    games: Sequence[ListedGame]  # on the page that offers seats, its own game comes first
    people: Sequence[str]  # those whom this browser serves
    away: Sequence[str]  # those whose seats are offered to a new device
    lateSeats: Sequence[tuple[int, str]]  # a seat, and the label of the button that asks for it
    standings: Standings
    seats: Sequence[Seat]
    options: Sequence[Option]
    rules: Sequence[tuple[str, str]]  # a heading and its paragraph
    prompt: Prompt
    chat: FeedLines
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
    happening: RichText  # the caption of a replay's frame
    replayOf: str
    privateTalk: PrivateTalk  # of a replay's game
    visit: str  # differs for each connection to a replay


class OptionalKeys(TypedDict, total=False):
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
    tonight: str | None
    audiences: Audiences | None
    refused: Message | None  # a chat message that was not sent
    dialog: Dialog | None
    toast: Toast | None
    bell: int | None  # the turn for which it last rang
    clock: int | None
    dice: Dice | None
    picked: Picked | None
    slider: Slider | None
    odds: Odds | None
    resume: ResumePoint | None
    timeline: Timeline | None
    graph: Shares | None
    results: Results | None
    resultsAsked: int | None  # changes whenever the results should open
    outline: str | None  # a packed `ReplayOutline`
    fetched: Mapping[str, str] | None  # the answers to the latest `Fetch` intents
    reviewed: int | None  # the review's progress, in percent
    rematch: NextGame | None  # it holds a seat for this browser
    nextGame: NextGame | None
    label: str | None  # of a lobby


class Screen(PageKeys, OptionalKeys):
    pass


class Changes(TypedDict, total=False):
    set: Mapping[str, Any]  # whole keys of the screen
    patch: Mapping[str, Mapping[Any, Any]]  # single items of keys that are lists or mappings


class Update(Changes, total=False):
    """One message on the socket. An empty one is a heartbeat."""

    fresh: bool  # whether the changes start from an empty screen
    done: int  # the number of the last intent that has been carried out
