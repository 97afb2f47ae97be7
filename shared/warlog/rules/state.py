"""What a game is at one moment. Only `evolve` makes a new one.

A `Position` is what undo and rewind take back. The rest of a `State` only ever moves forward.
These two are wide and are copied for every event, so they are `Struct`s: copy them with `updated`.
"""

from enum import StrEnum
from typing import TypeVar

from attrs import frozen
from msgspec import Struct

from warlog.rules.board import Board, Mission
from warlog.rules.settings import BotLevel, Settings

MAX_SEATS = 6
NEUTRAL = 6  # owns the third colour's land in a game of two
NOBODY = 7  # owns land that has not been claimed yet
SIDES = 7  # tuples "by seat" have a place for every seat and for the neutral

Hand = tuple[int | None, ...]  # cards by index; None is one that this viewer may not see

T = TypeVar("T")


def with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    copy = list(items)
    copy[index] = item
    return tuple(copy)


class Stage(StrEnum):
    LOBBY = "lobby"
    PLAYING = "playing"
    OVER = "over"


class Phase(StrEnum):
    CLAIM = "claim"
    DEPLOY = "deploy"
    CAPITAL = "capital"
    REINFORCE = "reinforce"
    ATTACK = "attack"
    MOVE_IN = "move_in"
    FORTIFY = "fortify"


class Ending(StrEnum):
    LAST_PLAYER = "last_player"
    MISSION = "mission"
    CAPITALS = "capitals"
    ROUND_LIMIT = "round_limit"
    ABANDONED = "abandoned"


@frozen
class Seat:
    name: str
    colour: int
    player: int | None = None  # the number of the record by which its person joined
    bot: BotLevel | None = None  # together with `player`: a bot stands in for them
    nonce: bytes = b""
    ready: bool = False
    one_die_defence: bool = False
    resigned: bool = False

    @property
    def is_open(self) -> bool:
        return self.player is None and self.bot is None


@frozen
class Conquest:
    """A territory just taken, and still empty."""

    source: int
    target: int
    least: int


class Position(Struct, frozen=True):
    owners: tuple[int, ...]
    armies: tuple[int, ...]
    order: tuple[int, ...] = ()
    round: int = 0  # 0 during setup
    turn: int = 0  # the seat to move
    phase: Phase = Phase.CLAIM
    reserves: tuple[int, ...] = (0,) * SIDES  # by seat: armies granted and not yet placed
    to_place: int = 0  # how many of them go on the board in this turn
    hands: tuple[Hand, ...] = ((),) * SIDES
    discards: tuple[int, ...] = ()
    retired_cards: tuple[int, ...] = ()
    sets_traded: int = 0
    attacked: bool = False
    conquered: bool = False
    card_bonus_taken: bool = False
    conquest: Conquest | None = None
    eliminated_by: tuple[int | None, ...] = (None,) * SIDES
    missions: tuple[Mission | None, ...] = (None,) * SIDES
    capitals: tuple[int | None, ...] = (None,) * SIDES
    capitals_revealed: bool = False
    raised: int = 0  # every army ever granted, and every army lost: the board must add up to them
    fallen: int = 0

    def territories_of(self, seat: int) -> list[int]:
        return [territory for territory, owner in enumerate(self.owners) if owner == seat]

    def armies_of(self, seat: int) -> int:
        return sum(armies for armies, owner in zip(self.armies, self.owners, strict=True) if owner == seat)

    @property
    def is_day(self) -> bool:
        return self.round % 2 == 1

    def is_corrupted(self, seat: int) -> bool:
        return seat in self.eliminated_by


def empty_position(board: Board) -> Position:
    return Position((NOBODY,) * len(board.territories), (0,) * len(board.territories))


@frozen
class Checkpoint:
    seq: int
    position: Position


@frozen
class Parent:
    """The finished game, and the record in it, that a fork starts from."""

    game: str
    head: bytes
    seq: int


@frozen
class Outcome:
    winner: int | None
    ending: Ending
    secret: bytes
    missions: tuple[Mission | None, ...]


class State(Struct, frozen=True):
    game: str
    board: Board
    settings: Settings
    seats: tuple[Seat, ...]
    position: Position
    commitment: bytes
    starts_when_full: bool = True
    seed: int | None = None
    parent: Parent | None = None
    stage: Stage = Stage.LOBBY
    paused: bool = False
    outcome: Outcome | None = None
    seq: int = 0  # the last record folded in
    moved_at: int = 0  # the last record that changed the position
    turns: int = 0
    dice_rolled: int = 0
    cards_drawn: int = 0
    undo_points: tuple[Checkpoint, ...] = ()
    turn_start: Checkpoint | None = None
    rewind_votes: tuple[int, ...] = ()  # who has agreed to the open request; empty if there is none

    def is_active(self, seat: int) -> bool:
        return not self.seats[seat].resigned and self.position.eliminated_by[seat] is None

    def active_seats(self) -> list[int]:
        """In turn order."""
        return [seat for seat in self.position.order if self.is_active(seat)]

    def to_move(self) -> int | None:
        return self.position.turn if self.stage is Stage.PLAYING and not self.paused else None

    def seat_of(self, player: int | None) -> int | None:
        """Seats may shift in the lobby, so a person is known by the record that seated them."""
        if player is None:
            return None
        return next((index for index, seat in enumerate(self.seats) if seat.player == player), None)

    def name_of(self, owner: int) -> str:
        return self.seats[owner].name if owner < NEUTRAL else "Neutral" if owner == NEUTRAL else "Nobody"
