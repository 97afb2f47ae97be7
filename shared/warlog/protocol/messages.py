"""Every message of the protocol. A request carries an `id`, and its one reply repeats it.

Clients make their own tokens. That way a request can be repeated safely when its reply was lost.
"""

from typing import ClassVar

from attrs import frozen

from warlog.log.record import RedactedRecord
from warlog.protocol.standings import Table
from warlog.protocol.summary import Summary
from warlog.rules.board import Board
from warlog.rules.commands import HostCommand, SeatCommand, SpectatorSay
from warlog.rules.settings import BotLevel, Settings

WireCommand = SeatCommand | HostCommand | SpectatorSay


@frozen
class Hello:
    tag: ClassVar = "hello"
    protocol: int
    version: str = ""
    password: str = ""


@frozen
class ListGames:
    tag: ClassVar = "list_games"
    id: str
    prefix: str = ""  # only the games whose ids start so


@frozen
class NewGame:
    tag: ClassVar = "new_game"
    id: str
    host_token: str
    board: Board
    settings: Settings
    people: int
    bots: tuple[BotLevel, ...]
    starts_when_full: bool = True


@frozen
class JoinGame:
    tag: ClassVar = "join_game"
    id: str
    game: str
    token: str
    name: str
    nonce: bytes


@frozen
class AskForSeat:
    """From a spectator of the game. The reply is `Committed`, whose `seq` is the asker's `player` number."""

    tag: ClassVar = "ask_for_seat"
    id: str
    token: str
    name: str
    seat: int


@frozen
class RedeemCode:
    tag: ClassVar = "redeem_code"
    id: str
    code: str
    token: str


@frozen
class Follow:
    """Ask for the game's records after (`seq`, `hash`), or for all of them, and for every later one."""

    tag: ClassVar = "follow"
    id: str
    game: str
    token: str | None = None
    host_token: str | None = None
    seq: int | None = None
    hash: bytes = b""


@frozen
class Submit:
    tag: ClassVar = "submit"
    id: str
    seen: int  # the last record that the sender knew of
    command: WireCommand


@frozen
class IssueCode:
    tag: ClassVar = "issue_code"
    id: str
    seat: int


@frozen
class Hurry:
    """The bots do not pause until it is a person's turn."""

    tag: ClassVar = "hurry"
    id: str


@frozen
class SetPace:
    tag: ClassVar = "set_pace"
    id: str
    delay_ms: int


@frozen
class Rematch:
    tag: ClassVar = "rematch"
    id: str


@frozen
class DeclineRematch:
    """Give up the seat that a rematch holds for you, or would. Hanging up says the same."""

    tag: ClassVar = "decline_rematch"
    id: str


@frozen
class Export:
    tag: ClassVar = "export"
    id: str
    game: str
    start: int = 0


@frozen
class GetStandings:
    tag: ClassVar = "get_standings"
    id: str


@frozen
class Refused:
    tag: ClassVar = "refused"
    id: str
    code: str
    message: str


@frozen
class Games:
    tag: ClassVar = "games"
    id: str
    games: tuple[Summary, ...]


@frozen
class GameFound:
    """The game that was made, or in which the token now has a seat."""

    tag: ClassVar = "game_found"
    id: str
    game: Summary


@frozen
class Following:
    tag: ClassVar = "following"
    id: str
    player: int | None


@frozen
class Committed:
    tag: ClassVar = "committed"
    id: str
    seq: int


@frozen
class Code:
    tag: ClassVar = "code"
    id: str
    code: str


@frozen
class Paced:
    tag: ClassVar = "paced"
    id: str


@frozen
class Exported:
    tag: ClassVar = "exported"
    id: str
    records: tuple[tuple[bytes, bytes], ...]  # stored bytes and hash; empty past the end


@frozen
class Standings:
    tag: ClassVar = "standings"
    id: str
    table: Table


@frozen
class Welcome:
    tag: ClassVar = "welcome"
    protocol: int
    version: str
    server: str


@frozen
class Records:
    """The one message that `pack` does not write: `wire.records_frame` gives it its compact form."""

    tag: ClassVar = "records"
    records: tuple[RedactedRecord, ...]


@frozen
class Status:
    """How the table is right now. It comes on every change and as a heartbeat, after all records so far."""

    tag: ClassVar = "status"
    seq: int
    connected: tuple[int, ...] = ()
    spectators: int = 0
    clock_ms: int | None = None
    clock_running: bool = False
    trouble: str | None = None
    rematch: str | None = None
    held: tuple[tuple[int, str], ...] = ()  # as `State.held_seats`, for clients that fold no lobby


@frozen
class Part:
    """A piece of a long message. An empty one says only that the server is still at work on a request."""

    tag: ClassVar = "part"
    data: bytes
    last: bool


@frozen
class Goodbye:
    tag: ClassVar = "goodbye"
    code: str
    message: str
    retry: bool = False


Request = (
    ListGames
    | NewGame
    | JoinGame
    | AskForSeat
    | RedeemCode
    | Follow
    | Submit
    | IssueCode
    | Hurry
    | SetPace
    | Rematch
    | DeclineRematch
    | Export
    | GetStandings
)
Reply = Refused | Games | GameFound | Following | Committed | Code | Paced | Exported | Standings
ServerMessage = Reply | Welcome | Records | Status | Part | Goodbye
