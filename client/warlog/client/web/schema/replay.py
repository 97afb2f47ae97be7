"""A replay, whose larger parts `recording.packed` compresses."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from warlog.client.web.schema.report import Report, Standings
from warlog.client.web.schema.table import Shares
from warlog.client.web.schema.text import Named, RichText

PrivateTalk = Literal["none", "shown", "withheld"]
Retry = tuple[int, int]  # the record at which a second try would start, and its seat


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
    seats: Sequence[Named]  # as they were at the end
    retries: Sequence[Retry]  # by frame
    graph: Shares
    moments: Sequence[Moment]
    result: str
    ranking: Sequence[tuple[RichText, RichText]]
    audit: Audit
    report: Report


class Advice(TypedDict):
    text: str
    route: Sequence[int]


class Marked(TypedDict):
    """A turning point or a lesson."""

    kind: str
    title: str
    text: str
    plan: Sequence[tuple[int, int]]  # moves, each from a source to a target
    frame: int
    retry: Retry


class PlayerReview(TypedDict):
    figures: str
    summary: str
    marks: Sequence[Marked]


class Review(TypedDict):
    players: Sequence[PlayerReview | None]  # by seat; None until it is ready
    own: Sequence[PlayerReview | None]  # the same, with "you" in place of the player's name
    first: int  # the seat to show a reader who did not play
    legend: str


class OfflineGame(TypedDict):
    """The packed parts that an offline page holds."""

    title: str
    picture: str  # an `Outline`
    outline: str
    frames: Mapping[int, str]  # by viewer
    review: str


class SecondTry(TypedDict):
    parent: str  # the game that it started from, if this server has that
    seq: int  # the record of that game
    isFirstTurn: bool
    text: str  # how its first turn compared; empty until that has ended
    isDue: bool  # whether to show it unasked


class ReplayKeys(TypedDict, total=False):
    standings: Standings
    happening: RichText  # the caption of a replay's frame
    replayOf: str
    privateTalk: PrivateTalk  # of a replay's game
    visit: str  # differs for each connection to a replay
