"""What a review finds. Chances are from 0 to 1, and with teams they are the whole team's."""

from enum import StrEnum, auto

from attrs import frozen

# For the board: moves in order, each from a territory to another. One to itself only marks the territory.
Route = tuple[tuple[int, int], ...]


class Verdict(StrEnum):
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


class Reason(StrEnum):
    """The one thing which, if changed, recovers most of a loss."""

    MISSED_WIN = auto()
    MISSED_KILL = auto()
    MISSED_CONTINENT = auto()
    MISSED_BREAK = auto()
    MISSED_CARD = auto()
    MISSED_ATTACK = auto()
    TRADE = auto()
    LONG_SHOT = auto()
    WASTED_STACK = auto()
    NEEDLESS_ATTACK = auto()
    OPEN_BORDER = auto()
    GIFT = auto()  # of a win or an elimination, to the next player
    MISPLACED_ARMIES = auto()


@frozen
class Lesson:
    """A choice that clearly lost win chance."""

    verdict: Verdict
    seq: int  # the record after which it was made
    reason: Reason | None
    fault: str  # follows a name: "attacked Siam with 3 against 5, at 21%". Empty without a reason.
    better: str  # a whole sentence
    route: Route  # of the better plan


@frozen
class TurnLuck:
    by_seat: tuple[float, ...]  # what the turn's dice and card gave each seat's side
    battle: str  # the one that gave or cost the mover most of that, as a phrase; empty if none did


@frozen
class Judgement:
    error: float = 0.0
    lesson: Lesson | None = None
    score: float | None = None  # from 0 to 1; None for a turn that was cut short
    weight: float = 0.0  # of the score
    is_idle: bool = False  # it made no attack, though it had a good one


@frozen
class Prize:
    victim: int | None  # of an elimination; None for the win


@frozen
class Deeds:
    """What happened in a turn, apart from what the boards before and after it show."""

    prize: Prize | None  # that was within reach as it began
    traded_for: int
    armies_lost: int
    repulsed_at: int | None  # the target of the last attack that did not end in a conquest
    route: Route  # its attacks, or else where it put its armies


@frozen
class TurnReview:
    seq: int  # the record that starts it
    end: int  # the record that ends it
    seat: int
    is_own: bool  # played by whoever has the seat in the end, and not by a bot in their place
    deeds: Deeds
    luck: TurnLuck
    judgement: Judgement


@frozen
class PlayerReview:
    """`start`, `choices`, `luck` and `others` add up to `end`."""

    name: str
    accuracy: float
    start: float
    choices: float
    luck: float
    others: float
    end: float
    turning_point: tuple[int, int] | None  # from the start of a turn of theirs to that of their next


@frozen
class Review:
    """Until it is `done`, the turns of the players who are None have an empty judgement."""

    game: str
    chances: dict[int, list[float]]  # the graph's; see `Forecast`
    turns: tuple[TurnReview, ...]
    players: tuple[PlayerReview | None, ...]
    done: float = 1.0
