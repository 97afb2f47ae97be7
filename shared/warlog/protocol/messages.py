"""Every message of the protocol. A request carries an `id`, and its one reply repeats it.

Clients make their own tokens. That way a request can be repeated safely when its reply was lost.
"""

from enum import StrEnum
from typing import ClassVar

from attrs import field, frozen

from warlog.log.record import RedactedRecord
from warlog.protocol.group import (
    Asking,
    EntryRequest,
    ListedDevice,
    ListedPerson,
    NewDevice,
    OwnSeat,
    Person,
    Role,
    Standing,
)
from warlog.protocol.maps import ListedMap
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
    password: str = field(default="", repr=False)
    key: str = field(default="", repr=False)  # the device's, for this server alone
    role: Role = Role.PROGRAM
    invitation: str = field(default="", repr=False)
    owner_key: str = field(default="", repr=False)
    code: str = field(default="", repr=False)  # a seat code that is about to be redeemed
    tickets: tuple[bytes, ...] = field(default=(), repr=False)  # each a `ticket_proof`
    asking: str = ""  # the name under which to ask, if nothing else lets it in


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
    person: int | None = None  # the seat is then theirs, and the token is not used


@frozen
class AskForSeat:
    """From a spectator of the game. The reply is `Committed`, whose `seq` is the asker's `player` number."""

    tag: ClassVar = "ask_for_seat"
    id: str
    token: str
    name: str
    seat: int
    person: int | None = None


@frozen
class WithdrawSeatRequest:
    tag: ClassVar = "withdraw_seat_request"
    id: str
    game: str
    person: int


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
    person: int | None = None


@frozen
class Spectate:
    """Counts as watching the game, for a screen that gets its records by another connection."""

    tag: ClassVar = "spectate"
    id: str
    game: str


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
    waits_for_start: bool = False  # only the host may ask for that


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
    or_without_talk: bool = False  # a copy without the private talk will do, if that is not for this device


@frozen
class GetStandings:
    tag: ClassVar = "get_standings"
    id: str


@frozen
class ListMaps:
    """Lists the maps that were added to the server. Every client has the bundled ones."""

    tag: ClassVar = "list_maps"
    id: str


@frozen
class GetMap:
    tag: ClassVar = "get_map"
    id: str
    name: str


@frozen
class Introduce:
    """Gives this device's person of that name, or makes one. `numbered` settles for "Ann 2"."""

    tag: ClassVar = "introduce"
    id: str
    name: str
    numbered: bool = False


@frozen
class ClaimName:
    """Says "I am Ann". After an `Asked`, repeat it once the group's status no longer shows those words."""

    tag: ClassVar = "claim_name"
    id: str
    name: str
    only_at_once: bool = False  # if someone would have to be asked, it is refused with `name_taken`


@frozen
class ForgetPerson:
    """This device no longer serves them, as when a lent phone is given back."""

    tag: ClassVar = "forget_person"
    id: str
    person: int


@frozen
class AnswerRequest:
    tag: ClassVar = "answer_request"
    id: str
    words: str
    asking: Asking  # as it was shown; a request changes when someone of that name comes or goes
    agree: bool


@frozen
class SetAnswering:
    """Whether anybody at this connection can answer a request. A script whose input has ended cannot."""

    tag: ClassVar = "set_answering"
    id: str
    can_answer: bool


@frozen
class AnswerNewDevice:
    tag: ClassVar = "answer_new_device"
    id: str
    number: int
    was_me: bool


@frozen
class ListGroup:
    tag: ClassVar = "list_group"
    id: str


@frozen
class RemoveMember:
    tag: ClassVar = "remove_member"
    id: str
    name: str  # a person's, or else a device's id or label


@frozen
class RemoveGame:
    tag: ClassVar = "remove_game"
    id: str
    game: str
    restore: bool = False


@frozen
class Done:
    tag: ClassVar = "done"
    id: str


@frozen
class Introduced:
    tag: ClassVar = "introduced"
    id: str
    person: int
    name: str


@frozen
class Asked:
    tag: ClassVar = "asked"
    id: str
    words: str
    needs_own_consent: bool  # that person is connected, so only they can agree


@frozen
class GroupListed:
    tag: ClassVar = "group_listed"
    id: str
    people: tuple[ListedPerson, ...]
    other_devices: tuple[ListedDevice, ...]  # those that serve nobody, such as a television
    invitation: str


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
    has_other_nonce: bool = False  # after a `JoinGame`: the seat was taken already, with another nonce


@frozen
class Following:
    tag: ClassVar = "following"
    id: str
    player: int | None
    person: int | None = None  # whose seat that is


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
class Maps:
    tag: ClassVar = "maps"
    id: str
    maps: tuple[ListedMap, ...]


@frozen
class MapFound:
    tag: ClassVar = "map_found"
    id: str
    board: Board


@frozen
class Welcome:
    tag: ClassVar = "welcome"
    protocol: int
    version: str
    server: str


@frozen
class Waiting:
    """The members are being asked. It comes before the welcome, and again with each heartbeat."""

    tag: ClassVar = "waiting"
    words: str
    machine: str


@frozen
class GroupStatus:
    """For a person or a television: straight after the welcome, and then on every change."""

    tag: ClassVar = "group_status"
    standing: Standing
    people: tuple[Person, ...] = ()  # those whom this device serves, the latest last
    seats: tuple[OwnSeat, ...] = ()  # theirs, in unfinished games
    invitation: str = field(default="", repr=False)  # empty for a guest
    tonight: str | None = None
    requests: tuple[EntryRequest, ...] = ()  # those that this connection may answer
    new_devices: tuple[NewDevice, ...] = ()
    own_request: str = ""  # the words of this connection's claim, while it waits


class HostVacancy(StrEnum):
    TAKE_OVER = "take_over"  # the host has left
    STAND_IN = "stand_in"  # the host has been away for long enough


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
    is_host: bool = False  # whether this connection has the host's powers
    host_vacancy: HostVacancy | None = None  # what a seated person may do about an absent host
    can_rematch: bool = True  # not if its rematch has ended, or the owner removed it before it had one
    is_left_out: bool = False  # its rematch has started without the player on this connection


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


PASSWORD_REFUSALS = ("password_needed", "wrong_password")

Request = (
    ListGames
    | NewGame
    | JoinGame
    | AskForSeat
    | WithdrawSeatRequest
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
    | ListMaps
    | GetMap
    | Spectate
    | Introduce
    | ClaimName
    | ForgetPerson
    | AnswerRequest
    | SetAnswering
    | AnswerNewDevice
    | ListGroup
    | RemoveMember
    | RemoveGame
)
Reply = (
    Refused
    | Games
    | GameFound
    | Following
    | Committed
    | Code
    | Paced
    | Exported
    | Standings
    | Maps
    | MapFound
    | Done
    | Introduced
    | Asked
    | GroupListed
)
ServerMessage = Reply | Welcome | Waiting | GroupStatus | Records | Status | Part | Goodbye
