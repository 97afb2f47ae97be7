"""What a game is at one moment. Only `evolve` makes a new one.

A `Position` is what undo and rewind take back. The rest of a `State` only ever moves forward.
These two are wide and are copied for every event, so they are `Struct`s: copy them with `updated`.
Under fog a viewer has a state of their own, with None for each thing that they do not know.
"""

from enum import StrEnum
from typing import TypeVar

from attrs import frozen
from msgspec import Struct

from warlog.rules.board import Board, Mission
from warlog.rules.settings import BotLevel, Settings

MAX_SEATS = 8
MAX_OWNERS = MAX_SEATS + 1  # a list this long has a place for every seat and the neutral
NEUTRAL = 6  # owns the third colour's land in a game of two. With seven or eight players, 6 is a seat.

Hand = tuple[int | None, ...]  # cards by index; None is one that this viewer may not see

T = TypeVar("T")


def places_by_seat(players: int) -> int:
    """The length of a tuple "by seat". Its last place is the neutral's, and the next number is nobody's."""
    return (NEUTRAL if players <= NEUTRAL else MAX_SEATS) + 1


def with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    copy = list(items)
    copy[index] = item
    return tuple(copy)


def known(value: T | None) -> T:
    """For what the fog cannot hide from the one who asks: the server, or a player about their borders."""
    if value is None:
        raise LookupError("that is hidden by the fog")
    return value


@frozen
class Total:
    """What a viewer can count of something. As text: "12", or "12+" if the fog may hide more, or "?"."""

    seen: int
    is_exact: bool = True

    def __str__(self) -> str:
        return format(self)

    def __format__(self, spec: str) -> str:
        if not self.is_exact and not self.seen:
            return "?"
        return format(self.seen, spec) + ("" if self.is_exact else "+")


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
    LAND = "land"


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
    team: int | None = None  # in the lobby, None until one is chosen
    held: bool = False  # an open seat that only its `person`, or without one its name, may take
    person: int | None = None  # whose it is in the server's group; None for a seat that has only a token
    hints: bool = False  # given by the host, to this seat alone

    @property
    def is_open(self) -> bool:
        return self.player is None and self.bot is None


@frozen
class SeatRequest:
    """A late friend who waits for the host's answer."""

    player: int  # the number of the record by which they asked
    name: str
    seat: int
    person: int | None = None


@frozen
class Host:
    person: int
    name: str
    has_left: bool = False  # by their own choice, so anyone seated may take over


@frozen
class Takeover:
    """A seat that passed from a bot to a late friend, whose it is from record `seq` on."""

    seat: int
    seq: int
    name: str
    player: int
    former: Seat


@frozen
class Conquest:
    """A territory just taken, and still empty."""

    source: int
    target: int
    least: int


_PLACES = places_by_seat(2)


class Position(Struct, frozen=True):
    owners: tuple[int | None, ...]
    armies: tuple[int | None, ...]
    order: tuple[int, ...] = ()
    round: int = 0  # 0 during setup
    turn: int = 0  # the seat to move
    phase: Phase | None = Phase.CLAIM  # under fog, None in another side's turn once the setup is over
    reserves: tuple[int | None, ...] = (0,) * _PLACES  # by seat: armies granted and not yet placed
    to_place: int | None = 0  # how many of them go on the board in this turn
    hands: tuple[Hand, ...] = ((),) * _PLACES
    discards: tuple[int, ...] = ()
    retired_cards: tuple[int, ...] = ()
    sets_traded: int = 0
    attacked: bool = False
    conquered: bool = False
    card_bonus_taken: bool = False
    conquest: Conquest | None = None
    eliminated_by: tuple[int | None, ...] = (None,) * _PLACES
    missions: tuple[Mission | None, ...] = (None,) * _PLACES
    capitals: tuple[int | None, ...] = (None,) * _PLACES
    capitals_revealed: bool = False
    raised: int | None = 0  # every army ever granted, and every army lost: the board must add up to them
    fallen: int | None = 0
    dug_in: tuple[int, ...] = ()  # with the trench: this turn's conquests, which cannot attack in it
    passed_on: tuple[int, ...] = ()  # seats that resigned, and whose land and cards a teammate now has

    @property
    def nobody(self) -> int:
        """The owner of land that has not been claimed yet."""
        return len(self.hands)

    @property
    def is_fogged(self) -> bool:
        """Whether this is what someone sees through fog. In any other position, nothing is unknown."""
        return self.raised is None

    @property
    def turn_is_hidden(self) -> bool:
        """Whether it is another side's turn, of which the viewer sees only what it does to land in sight."""
        return self.to_place is None

    def armies_on(self, territory: int) -> int:
        """For land that the reader is sure to see."""
        return known(self.armies[territory])

    def territories_of(self, seat: int) -> list[int]:
        return [territory for territory, owner in enumerate(self.owners) if owner == seat]

    def is_off_the_board(self, seat: int) -> bool:
        """Everyone knows this, even under fog. A seat that has only resigned still has its land."""
        return self.eliminated_by[seat] is not None or seat in self.passed_on

    def land_total(self, *seats: int) -> Total:
        # Only of their own side does a viewer know the reserves, and of that they see every territory.
        all_seen = all(self.reserves[s] is not None or self.is_off_the_board(s) for s in seats)
        return Total(sum(map(self.owners.count, seats)), all_seen or None not in self.owners)

    def army_total(self, *seats: int) -> Total:
        held = [armies for armies, owner in zip(self.armies, self.owners, strict=True) if owner in seats]
        is_exact = not self.is_fogged or (None not in held and self.land_total(*seats).is_exact)
        return Total(sum(filter(None, held)), is_exact)

    @property
    def is_day(self) -> bool:
        return self.round % 2 == 1

    def is_corrupted(self, seat: int) -> bool:
        return seat in self.eliminated_by


def empty_position(board: Board, players: int) -> Position:
    size, places = len(board.territories), places_by_seat(players)
    unset = (None,) * places
    return Position(
        owners=(places,) * size,
        armies=(0,) * size,
        reserves=(0,) * places,
        hands=((),) * places,
        eliminated_by=unset,
        missions=unset,
        capitals=unset,
    )


@frozen
class Checkpoint:
    seq: int
    position: Position


class Fate(StrEnum):
    """How a game ended for one seat."""

    WON = "won"  # with teams, even if the seat itself was out
    LOST = "lost"  # it was still in the game
    OUT = "out"
    RESIGNED = "resigned"
    UNDECIDED = "undecided"  # a draw, or an abandoned game


@frozen
class TryResult:
    """What came of playing on from a position, for the seat that was to move."""

    worth: int | None  # that turn's win chance with the dice left out, in thousandths
    fate: Fate
    round: int  # in which it met that fate


@frozen
class Parent:
    """The finished game, and the record in it, that a fork starts from."""

    game: str
    head: bytes
    seq: int
    first_try: TryResult | None = None  # if the only person in the fork has the seat to move


@frozen
class Outcome:
    winner: int | None  # with teams, one of the members: see `State.winners`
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
    moved_at: int = 0  # the last record that changed the position, as far as the viewer saw
    turns: int = 0
    dice_rolled: int | None = 0
    cards_drawn: int = 0
    undo_points: tuple[Checkpoint, ...] = ()
    turn_start: Checkpoint | None = None
    rewind_votes: tuple[int, ...] = ()  # who has agreed to the open request; empty if there is none
    last_round: int | None = None  # once the host has called it
    seat_requests: tuple[SeatRequest, ...] = ()
    takeovers: tuple[Takeover, ...] = ()
    host: Host | None = None  # None while only a token has the powers
    acting_host: Host | None = None  # stands in until the host returns
    is_private: bool = False  # a second try, which only its maker sees
    is_unattended: bool = False  # paused because every person timed out

    def is_seat(self, owner: int) -> bool:
        """Not the neutral, and not nobody."""
        return owner < len(self.seats)

    def is_active(self, seat: int) -> bool:
        return not self.seats[seat].resigned and self.position.eliminated_by[seat] is None

    def active_seats(self) -> list[int]:
        """In turn order."""
        return [seat for seat in self.position.order if self.is_active(seat)]

    def side_of(self, seat: int) -> tuple[int, ...]:
        """The seat and its teammates, in turn order, with those who are out. In a lobby, the seat alone."""
        if self.settings.teams is None or not 0 <= seat < len(self.seats) or not self.position.order:
            return (seat,)
        return tuple(
            other for other in self.position.order if self.seats[other].team == self.seats[seat].team
        )

    def active_sides(self) -> list[tuple[int, ...]]:
        return list(dict.fromkeys(map(self.side_of, self.active_seats())))

    @property
    def winners(self) -> tuple[int, ...]:
        return (
            () if self.outcome is None or self.outcome.winner is None else self.side_of(self.outcome.winner)
        )

    @property
    def final_round(self) -> int | None:
        """The round after which the game is scored."""
        return self.last_round or self.settings.max_rounds

    @property
    def held_seats(self) -> tuple[tuple[int, str], ...]:
        """Each with the name that it is held for. Holds end with the lobby."""
        if self.stage is not Stage.LOBBY:
            return ()
        return tuple((index, seat.name) for index, seat in enumerate(self.seats) if seat.held)

    def to_move(self) -> int | None:
        return self.position.turn if self.stage is Stage.PLAYING and not self.paused else None

    def seat_of(self, player: int | None) -> int | None:
        """Seats may shift in the lobby, so a person is known by the record that seated them."""
        if player is None:
            return None
        return next((index for index, seat in enumerate(self.seats) if seat.player == player), None)

    def people_seats(self) -> set[int]:
        """Those that are people's and not programs'. If every seat has only a token, there is no telling."""
        taken = {index: seat for index, seat in enumerate(self.seats) if seat.player is not None}
        return {index for index, seat in taken.items() if seat.person is not None} or set(taken)

    def player_of(self, person: int | None) -> int | None:
        """The player who is this person, if they have a seat."""
        if person is None:
            return None
        return next((seat.player for seat in self.seats if seat.person == person), None)

    def taken_over_at(self, player: int | None) -> int:
        """The record from which a late friend's seat was theirs; 0 for anyone else."""
        return next((taken.seq for taken in self.takeovers if taken.player == player), 0)

    def name_of(self, owner: int) -> str:
        if self.is_seat(owner):
            return self.seats[owner].name
        return "Nobody" if owner == self.position.nobody else "Neutral"
