"""Making a table and filling its seats."""

from collections.abc import Sequence
from typing import assert_never

from attrs import asdict

from warlog.rules import commands as c, events as e
from warlog.rules.board import Board, board_fault
from warlog.rules.decision import Decision
from warlog.rules.dice import MAX_NONCE_BYTES
from warlog.rules.errors import Refusal
from warlog.rules.flow import end_game
from warlog.rules.goals import land_needed
from warlog.rules.hosting import note_if_host_leaves
from warlog.rules.settings import BotLevel, Settings, fewest_players, settings_fault
from warlog.rules.setup import start_game
from warlog.rules.state import MAX_SEATS, Ending, Seat, Stage, State
from warlog.rules.teams import TEAM_NAMES, dealt_teams, places_in_team, seats_fault
from warlog.rules.text import clean, listing

MAX_NAME = 20

_BOT_NAMES = ("Bot-Ada", "Bot-Kit", "Bot-Max", "Bot-Oz", "Bot-Pip", "Bot-Rex", "Bot-Sol", "Bot-Uma")

LobbyCommand = (
    c.Join
    | c.HoldSeat
    | c.ReleaseSeat
    | c.Leave
    | c.SetReady
    | c.ChooseColour
    | c.ChooseTeam
    | c.Configure
    | c.AddSeat
    | c.AddBot
    | c.ClearSeat
    | c.WaitForStart
    | c.Start
)


def plan_seats(people: int, bots: Sequence[BotLevel]) -> tuple[Seat, ...]:
    """Open seats for the people, then the bots."""
    check_seat_count(people + len(bots), 2)
    seats = [Seat("", colour) for colour in range(people)]
    seats += [Seat(_BOT_NAMES[n], people + n, bot=level) for n, level in enumerate(bots)]
    return tuple(seats)


def check_seat_count(seats: int, fewest: int) -> None:
    if not fewest <= seats <= MAX_SEATS:
        game = "A game with missions" if fewest > 2 else "A game"
        raise Refusal("bad_seat_count", f"{game} takes {fewest} to {MAX_SEATS} players, not {seats}.")


def check_table(settings: Settings, board: Board, seats: int) -> None:
    """Whether a game with these options can start with so many players."""
    _check_options(settings, board)
    check_players(settings, board, seats)


def most_players(settings: Settings, board: Board) -> int:
    """How many seats a lobby opens with."""
    most = min(MAX_SEATS, len(board.territories))
    return most - most % (settings.teams or 1)


def check_players(settings: Settings, board: Board, seats: int) -> None:
    check_seat_count(seats, fewest_players(settings))
    if seats > (size := len(board.territories)):
        fault = f"This map has {size} territories, too few for {seats} players. Choose a larger map."
        raise Refusal("bad_seat_count", fault)
    if settings.teams and (uneven := seats_fault(settings.teams, seats)):
        raise Refusal("bad_seat_count", uneven)


def check_name(name: str) -> None:
    if not 0 < len(name) <= MAX_NAME or name != clean(name):
        raise Refusal("bad_name", f"A name is 1 to {MAX_NAME} characters of plain text.")


def create(command: c.Create) -> e.GameCreated:
    _check_options(command.settings, command.board)
    check_seat_count(len(command.seats), fewest_players(command.settings))
    if command.starts_when_full:
        check_players(command.settings, command.board, len(command.seats))
    return e.GameCreated(**asdict(command, recurse=False))


def ready_to_start(state: State) -> bool:
    """Whether the game is one that starts by itself, and should do so now."""
    return (
        state.stage is Stage.LOBBY
        and state.starts_when_full
        and not any(seat.is_open for seat in state.seats)
        and start_fault(state) is None
    )


def can_start(state: State) -> bool:
    is_short = state.parent and any(seat.is_open for seat in state.seats)  # a fork drops no seat
    return not is_short and start_fault(state) is None


def start_fault(state: State) -> Refusal | None:
    """Why the game cannot start with those who are seated now."""
    seated, teams = [seat for seat in state.seats if not seat.is_open], state.settings.teams
    try:
        check_players(state.settings, state.board, len(seated))
    except Refusal as refusal:
        return refusal.with_traceback(None)  # or it and the caller's frame would keep each other alive
    for team in range(teams or 0):
        if (chosen := sum(seat.team == team for seat in seated)) > places_in_team(teams or 1, len(seated)):
            return Refusal("team_full", f"{TEAM_NAMES[team]} has {chosen} players, so one must change teams.")
    return None


def decide_lobby_command(d: Decision, seat: int | None, command: LobbyCommand) -> None:
    if d.state.stage is not Stage.LOBBY:
        if isinstance(command, c.Join):
            raise Refusal("game_full", "That game has started and every seat is taken. You can watch it.")
        raise Refusal("already_started", "The game has started.")
    seats = d.state.seats
    match command:
        case c.Join(name, nonce, person):
            _join(d, name, nonce, person)
        case c.HoldSeat(index, name, person):
            check_name(name)
            if not seat_at(d.state, index).is_open:
                raise Refusal("game_full", "Only an open seat can be held.")
            d.emit(e.SeatHeld(index, name, person))
        case c.ReleaseSeat(index):
            if not seat_at(d.state, index).held:
                raise Refusal("no_change", "That seat is not held.")
            note_if_host_leaves(d, index)
            d.emit(e.SeatReleased(index))
        case c.Leave():
            assert seat is not None
            _leave(d, seat)
        case c.SetReady(ready):
            assert seat is not None
            d.emit(e.ReadyChanged(seat, ready))
        case c.ChooseColour(colour):
            assert seat is not None
            _choose_colour(d, seat, colour)
        case c.ChooseTeam(team):
            assert seat is not None
            _choose_team(d, seat, team)
        case c.Configure(settings, board):
            _check_not_fork(d.state)
            _check_options(settings, board or d.state.board)
            if settings.teams != d.state.settings.teams:
                d.emit(*(e.TeamChanged(i, None) for i, other in enumerate(seats) if other.team is not None))
            d.emit(e.Configured(settings, board))
        case c.AddSeat():
            _add_seat(d)
        case c.AddBot(level):
            _add_bot(d, level)
        case c.ClearSeat(index):
            _clear_seat(d, index)
        case c.WaitForStart():
            if not d.state.starts_when_full:
                raise Refusal("no_change", "The game waits for the host already.")
            d.emit(e.StartDeferred())
        case c.Start():
            _start(d)
        case _:
            assert_never(command)


def _check_options(settings: Settings, board: Board) -> None:
    if fault := settings_fault(settings):
        raise Refusal("bad_settings", fault)
    if fault := board_fault(board):
        raise Refusal("bad_map", f"That map cannot be played: {fault}.")
    if 2 * (settings.teams or 0) > (size := len(board.territories)):
        raise Refusal("bad_settings", f"This map has {size} territories, too few for {settings.teams} teams.")
    dealt = -(-size // (settings.teams or 3))  # two players share it with the neutral
    if dealt >= (land_needed(settings, board) or dealt + 1):
        raise Refusal(
            "bad_settings",
            f"On this map a team starts with {dealt} territories, which would win. Raise the land to win.",
        )


def _check_not_fork(state: State) -> None:
    if state.parent:
        raise Refusal("fork_is_fixed", "A fork keeps its parent's options and seats: fill every open seat.")


def check_unseated(state: State, person: int | None) -> None:
    if (seat := state.seat_of(state.player_of(person))) is not None:
        raise Refusal("already_seated", f"{state.name_of(seat)} has a seat in this game already.")


def _join(d: Decision, name: str, nonce: bytes, person: int | None) -> None:
    check_name(name)
    check_unseated(d.state, person)
    if len(nonce) > MAX_NONCE_BYTES:
        raise Refusal("bad_nonce", f"A nonce is at most {MAX_NONCE_BYTES} bytes.")
    free = {index: seat for index, seat in enumerate(d.state.seats) if seat.is_open}
    if not free:
        raise Refusal("game_full", "That game is full. You can watch it, or ask the host for a seat.")
    held = [index for index, seat in free.items() if person is not None and seat.person == person]
    # The open seats of a fork or a rematch keep their old names, so that people find their own again.
    named = [i for i, seat in free.items() if seat.person is None and seat.name.casefold() == name.casefold()]
    allowed = held or named or [index for index, seat in free.items() if not seat.held]
    if not allowed:
        awaited = listing([seat.name for seat in free.values()])
        raise Refusal(
            "game_full", f"This rematch is waiting for {awaited}. You can watch, or ask the host for a seat."
        )
    _end_hold(d, allowed[0])
    d.emit(e.PlayerJoined(allowed[0], unique_name(name, d.state), d.state.seq + 1, nonce, person))


def _leave(d: Decision, index: int) -> None:
    """The last person to leave closes the lobby. A program that leaves does not: its maker may use it."""
    is_person = d.state.seats[index].person is not None
    note_if_host_leaves(d, index)
    _open_seat(d, index)
    if is_person and not any(seat.person is not None or seat.held for seat in d.state.seats):
        end_game(d, None, Ending.ABANDONED)


def _add_bot(d: Decision, level: BotLevel) -> None:
    """It takes the last open seat that is not held, or else a new one."""
    if not any(seat.is_open and not seat.held for seat in d.state.seats):
        if len(d.state.seats) == MAX_SEATS and (held := [name for _, name in d.state.held_seats]):
            raise Refusal("game_full", f"The free seats are held for {listing(held)}. Open one first.")
        _add_seat(d)
    index = max(index for index, seat in enumerate(d.state.seats) if seat.is_open and not seat.held)
    name = next(name for name in _BOT_NAMES if name == unique_name(name, d.state))
    d.emit(e.BotSeated(index, name, level))


def _end_hold(d: Decision, index: int) -> None:
    if d.state.seats[index].held:
        d.emit(e.SeatReleased(index))


def unique_name(name: str, state: State, instead_of: int | None = None) -> str:
    taken = {
        s.name.casefold() for index, s in enumerate(state.seats) if not s.is_open and index != instead_of
    }
    numbered = (f"{name[: MAX_NAME - 2].rstrip()} {number}" for number in range(2, MAX_SEATS + 2))
    return next(option for option in (name, *numbered) if option.casefold() not in taken)


def _choose_colour(d: Decision, seat: int, colour: int) -> None:
    if not 0 <= colour < MAX_SEATS:
        raise Refusal("bad_colour", f"Colours are numbered 0 to {MAX_SEATS - 1}.")
    for index, other in enumerate(d.state.seats):
        if other.colour == colour and index != seat:
            if other.player is not None:
                raise Refusal("colour_taken", f"{other.name} has that colour.")
            d.emit(e.ColourChanged(index, d.state.seats[seat].colour))
    d.emit(e.ColourChanged(seat, colour))


def _choose_team(d: Decision, seat: int, team: int | None) -> None:
    _check_not_fork(d.state)
    seats, teams = d.state.seats, d.state.settings.teams
    if teams is None:
        raise Refusal("no_teams", "This game has no teams.")
    if team is not None:
        if team >= teams or team < 0:
            raise Refusal("bad_team", f"This game has only {teams} teams.")
        members = [other for index, other in enumerate(seats) if other.team == team and index != seat]
        if len(members) >= places_in_team(teams, len(seats)):
            raise Refusal("team_full", f"{TEAM_NAMES[team]} is full.")
    d.emit(e.TeamChanged(seat, team))


def _open_seat(d: Decision, index: int) -> None:
    seat = d.state.seats[index]
    d.emit(e.SeatOpened(index, seat.name))
    if seat.team is not None and not d.state.parent:
        d.emit(e.TeamChanged(index, None))


def _add_seat(d: Decision) -> None:
    _check_not_fork(d.state)
    check_seat_count(len(d.state.seats) + 1, 2)
    d.emit(e.SeatAdded(min(set(range(MAX_SEATS)) - {seat.colour for seat in d.state.seats})))


def seat_at(state: State, index: int) -> Seat:
    if not 0 <= index < len(state.seats):
        raise Refusal("unknown_seat", "There is no such seat.")
    return state.seats[index]


def _clear_seat(d: Decision, index: int) -> None:
    seat = seat_at(d.state, index)
    note_if_host_leaves(d, index)
    if seat.held:
        d.emit(e.SeatReleased(index))
    elif seat.is_open:
        _check_not_fork(d.state)
        check_seat_count(len(d.state.seats) - 1, 2)
        d.emit(e.SeatRemoved(index))
    elif not d.state.is_active(index):
        raise Refusal("fork_is_fixed", f"{seat.name} is out of this game, so nobody can take that seat.")
    else:
        _open_seat(d, index)


def _start(d: Decision) -> None:
    unused = [index for index, seat in enumerate(d.state.seats) if seat.is_open]
    if unused:
        _check_not_fork(d.state)
    if refusal := start_fault(d.state):
        raise refusal
    d.emit(*(e.SeatRemoved(index) for index in reversed(unused)))
    if d.state.settings.teams and not d.state.parent:
        d.emit(e.TeamsFormed(dealt_teams(d.state.seats, d.state.settings.teams)))
    start_game(d)
