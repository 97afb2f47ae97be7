"""What a review finds. Chances are from 0 to 1, and with teams they are the whole team's."""

from enum import StrEnum

from attrs import frozen


class Verdict(StrEnum):
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


@frozen
class Lesson:
    """A choice that clearly lost win chance."""

    verdict: Verdict
    seq: int  # the record after which it was made
    fault: str  # follows a name: "left Ukraine with 1 army beside Bob's 14". It may be empty.
    better: str  # a whole sentence
    route: tuple[int, ...]  # of the better plan, for the board


@frozen
class TurnReview:
    seq: int  # the record that starts it
    seat: int
    luck: float
    error: float
    lesson: Lesson | None
    dice: str  # the battle whose result mattered most, as a phrase; empty if none did


@frozen
class PlayerReview:
    name: str
    accuracy: float
    luck: float
    turning_point: int | None  # the start of a turn of theirs
    since: int  # the record from which the seat was theirs


@frozen
class Review:
    game: str
    turns: tuple[TurnReview, ...]
    players: tuple[PlayerReview, ...]
