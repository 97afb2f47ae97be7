"""What can be asked of a game. The tags are part of the log and wire formats."""

from typing import ClassVar

from attrs import frozen

from warlog.rules.board import Board
from warlog.rules.settings import BotLevel, Settings
from warlog.rules.state import Parent, Position, Seat


@frozen
class Claim:
    tag: ClassVar = "claim"
    territory: int


@frozen
class Place:
    tag: ClassVar = "place"
    territory: int
    armies: int


@frozen
class ChooseCapital:
    tag: ClassVar = "choose_capital"
    territory: int


@frozen
class Trade:
    """The first of the cards that shows an own territory gets the bonus."""

    tag: ClassVar = "trade"
    cards: tuple[int, ...]


@frozen
class Attack:
    """One roll."""

    tag: ClassVar = "attack"
    source: int
    target: int
    dice: int


@frozen
class Blitz:
    """Roll until the target falls or `floor` armies are left on the source."""

    tag: ClassVar = "blitz"
    source: int
    target: int
    floor: int = 1


@frozen
class MoveIn:
    tag: ClassVar = "move_in"
    armies: int


@frozen
class EndAttacks:
    tag: ClassVar = "end_attacks"


@frozen
class Fortify:
    tag: ClassVar = "fortify"
    source: int
    target: int
    armies: int


@frozen
class EndTurn:
    tag: ClassVar = "end_turn"


@frozen
class Undo:
    tag: ClassVar = "undo"


@frozen
class AskRewind:
    tag: ClassVar = "ask_rewind"


@frozen
class AnswerRewind:
    tag: ClassVar = "answer_rewind"
    agree: bool


@frozen
class SetDefence:
    tag: ClassVar = "set_defence"
    one_die: bool


@frozen
class Resign:
    tag: ClassVar = "resign"


@frozen
class Say:
    tag: ClassVar = "say"
    text: str


@frozen
class Whisper:
    tag: ClassVar = "whisper"
    listener: int
    text: str


@frozen
class SayToTeam:
    tag: ClassVar = "say_to_team"
    text: str


@frozen
class SetReady:
    tag: ClassVar = "set_ready"
    ready: bool


@frozen
class ChooseColour:
    tag: ClassVar = "choose_colour"
    colour: int


@frozen
class ChooseTeam:
    tag: ClassVar = "choose_team"
    team: int | None  # None takes whichever has room


@frozen
class Leave:
    tag: ClassVar = "leave"


@frozen
class Configure:
    tag: ClassVar = "configure"
    settings: Settings
    board: Board | None = None


@frozen
class AddSeat:
    tag: ClassVar = "add_seat"


@frozen
class AddBot:
    tag: ClassVar = "add_bot"
    level: BotLevel


@frozen
class ClearSeat:
    """Open a taken or held seat, or remove an open one."""

    tag: ClassVar = "clear_seat"
    seat: int


@frozen
class Start:
    tag: ClassVar = "start"


@frozen
class Pause:
    tag: ClassVar = "pause"
    paused: bool


@frozen
class HandToBot:
    tag: ClassVar = "hand_to_bot"
    seat: int
    level: BotLevel


@frozen
class AnswerSeatRequest:
    tag: ClassVar = "answer_seat_request"
    player: int
    agree: bool


@frozen
class CallLastRound:
    tag: ClassVar = "call_last_round"


@frozen
class Abandon:
    tag: ClassVar = "abandon"


@frozen
class Create:
    tag: ClassVar = "create"
    game: str
    board: Board
    settings: Settings
    seats: tuple[Seat, ...]
    commitment: bytes
    starts_when_full: bool = True
    seed: int | None = None
    parent: Parent | None = None
    position: Position | None = None  # where a fork starts


@frozen
class Join:
    tag: ClassVar = "join"
    name: str
    nonce: bytes


@frozen
class HoldSeat:
    """Keep an open seat of a rematch for someone who played the game before."""

    tag: ClassVar = "hold_seat"
    seat: int
    name: str


@frozen
class ReleaseSeat:
    tag: ClassVar = "release_seat"
    seat: int


@frozen
class MoveSeat:
    """Its player goes on with a new token, which is stored with the record but never in it."""

    tag: ClassVar = "move_seat"
    player: int


@frozen
class RequestSeat:
    """It has no nonce: with one, the host could choose new dice in the middle of a game."""

    tag: ClassVar = "request_seat"
    name: str
    seat: int


@frozen
class TakeBack:
    tag: ClassVar = "take_back"
    seat: int


@frozen
class TimeOut:
    tag: ClassVar = "time_out"


@frozen
class SpectatorSay:
    tag: ClassVar = "spectator_say"
    name: str
    text: str


Move = Claim | Place | ChooseCapital | Trade | Attack | Blitz | MoveIn | EndAttacks | Fortify | EndTurn | Undo
RepeatableMove = Undo | Fortify  # the only moves that could go on for ever
Talk = Say | Whisper | SayToTeam
SeatCommand = (
    Move
    | Talk
    | AskRewind
    | AnswerRewind
    | SetDefence
    | Resign
    | SetReady
    | ChooseColour
    | ChooseTeam
    | Leave
)
HostCommand = (
    Configure
    | AddSeat
    | AddBot
    | ClearSeat
    | Start
    | Pause
    | HandToBot
    | AnswerSeatRequest
    | CallLastRound
    | Abandon
)
# Only the server writes these: on the wire they have no meaning.
ServerCommand = (
    Create | Join | HoldSeat | ReleaseSeat | MoveSeat | RequestSeat | TakeBack | TimeOut | SpectatorSay
)
Command = SeatCommand | HostCommand | ServerCommand
