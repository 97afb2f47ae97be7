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
class TakeHost:
    """Take over from a host who has left, or with `standing_in`, act for one who is away."""

    tag: ClassVar = "take_host"
    standing_in: bool


@frozen
class StepDown:
    """The host is going home, so that anyone seated may take over."""

    tag: ClassVar = "step_down"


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
class WaitForStart:
    """The lobby is not to start by itself when it is full."""

    tag: ClassVar = "wait_for_start"


@frozen
class Start:
    tag: ClassVar = "start"


@frozen
class Pause:
    tag: ClassVar = "pause"
    paused: bool


@frozen
class GiveHints:
    tag: ClassVar = "give_hints"
    seat: int
    hints: bool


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
    is_private: bool = False


@frozen
class Join:
    tag: ClassVar = "join"
    name: str
    nonce: bytes
    person: int | None = None


@frozen
class HoldSeat:
    """Keep an open seat of a rematch for someone who played the game before."""

    tag: ClassVar = "hold_seat"
    seat: int
    name: str
    person: int | None = None


@frozen
class ReleaseSeat:
    tag: ClassVar = "release_seat"
    seat: int


@frozen
class MoveSeat:
    """Its player goes on at another device. A new token is stored with the record, but never in it."""

    tag: ClassVar = "move_seat"
    player: int
    agreed_by: str | None = None
    by_own_choice: bool = False


@frozen
class BindSeat:
    """A seat that had only a token belongs to this person from now on."""

    tag: ClassVar = "bind_seat"
    player: int
    person: int


@frozen
class NameHost:
    tag: ClassVar = "name_host"
    person: int
    name: str


@frozen
class NoteHost:
    """The host has gone for good, or has come back."""

    tag: ClassVar = "note_host"
    is_here: bool


@frozen
class PauseUnattended:
    tag: ClassVar = "pause_unattended"


@frozen
class Withhold:
    """Stands for private talk, in a copy of a log that was made without it."""

    tag: ClassVar = "withhold"


@frozen
class RequestSeat:
    """It has no nonce: with one, the host could choose new dice in the middle of a game."""

    tag: ClassVar = "request_seat"
    name: str
    seat: int
    person: int | None = None


@frozen
class WithdrawRequest:
    tag: ClassVar = "withdraw_request"
    person: int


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
    | TakeHost
    | StepDown
)
HostCommand = (
    Configure
    | AddSeat
    | AddBot
    | ClearSeat
    | WaitForStart
    | Start
    | Pause
    | GiveHints
    | HandToBot
    | AnswerSeatRequest
    | CallLastRound
    | Abandon
)
# The server gives these itself. Only `SpectatorSay` is also accepted from a client.
ServerCommand = (
    Create
    | Join
    | HoldSeat
    | ReleaseSeat
    | MoveSeat
    | BindSeat
    | RequestSeat
    | WithdrawRequest
    | TakeBack
    | TimeOut
    | NameHost
    | NoteHost
    | PauseUnattended
    | SpectatorSay
    | Withhold
)
Command = SeatCommand | HostCommand | ServerCommand
