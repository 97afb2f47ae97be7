"""A replay, whose larger parts `recording.packed` compresses."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from warlog.client.web.schema.report import Report, Standings
from warlog.client.web.schema.table import Shares
from warlog.client.web.schema.text import Named, RichText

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


class ReplayKeys(TypedDict, total=False):
    standings: Standings
    happening: RichText  # the caption of a replay's frame
    replayOf: str
    privateTalk: PrivateTalk  # of a replay's game
    visit: str  # differs for each connection to a replay
