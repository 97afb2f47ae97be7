"""What happens around the board: talk, resigning, the host's powers, the clock and rewinds."""

from typing import assert_never

from warlog.rules import commands as c, events as e
from warlog.rules.check import check_playing, check_turn
from warlog.rules.choices import Choices
from warlog.rules.combat import COMBATS
from warlog.rules.decision import Decision
from warlog.rules.errors import Refusal
from warlog.rules.flow import end_game, end_if_won, fill_conquest, pass_turn
from warlog.rules.hosting import name_host, step_down, take_host
from warlog.rules.latecomers import answer_seat_request, request_seat, withdraw_request
from warlog.rules.lobby import check_name, check_unseated, seat_at
from warlog.rules.moves import make_move
from warlog.rules.settings import BotLevel
from warlog.rules.state import Ending, Stage, State
from warlog.rules.text import is_clean

MAX_CHAT = 300

PlayerCommand = c.Talk | c.Resign | c.SetDefence | c.AskRewind | c.AnswerRewind | c.TakeHost | c.StepDown
TableCommand = (
    c.SpectatorSay
    | c.Pause
    | c.GiveHints
    | c.HandToBot
    | c.TakeBack
    | c.MoveSeat
    | c.BindSeat
    | c.NameHost
    | c.NoteHost
    | c.TimeOut
    | c.PauseUnattended
    | c.RequestSeat
    | c.WithdrawRequest
    | c.AnswerSeatRequest
    | c.CallLastRound
    | c.Abandon
    | c.Withhold
)


def decide_player_command(d: Decision, seat: int, command: PlayerCommand) -> None:
    match command:
        case c.Say(text):
            _check_chat(text)
            d.emit(e.Said(seat, text))
        case c.Whisper(listener, text):
            _check_private_chat(d.state, text)
            seat_at(d.state, listener)
            if listener == seat:
                raise Refusal("bad_listener", "Choose someone else to whisper to.")
            d.emit(e.Whispered(seat, listener, text))
        case c.SayToTeam(text):
            if d.state.settings.teams is None:
                raise Refusal("no_teams", "This game has no teams.")
            _check_private_chat(d.state, text)
            d.emit(e.SaidToTeam(seat, text))
        case c.Resign():
            _resign(d, seat)
        case c.SetDefence(one_die):
            check_playing(d.state)
            if not COMBATS[d.state.settings.combat].allows_one_die_defence:
                raise Refusal("no_standing_order", "With these dice a defender always rolls all it can.")
            d.emit(e.DefenceChanged(seat, one_die))
        case c.TakeHost(standing_in):
            take_host(d, seat, standing_in)
        case c.StepDown():
            step_down(d, seat)
        case c.AskRewind():
            _ask_rewind(d, seat)
        case c.AnswerRewind(agree):
            if not d.state.rewind_votes:
                raise Refusal("no_rewind_asked", "Nobody is asking for a rewind.")
            withdrawing = seat == d.position.turn and not agree
            if not withdrawing and seat not in awaited_voters(d.state):
                raise Refusal("no_vote", "This rewind is not waiting for your answer.")
            d.emit(e.RewindAnswered(seat, agree))
        case _:
            assert_never(command)
    _rewind_if_agreed(d)


def decide_table_command(d: Decision, command: TableCommand) -> None:
    match command:
        case c.SpectatorSay(name, text):
            check_name(name)
            _check_chat(text)
            d.emit(e.SpectatorSaid(name, text))
        case c.Pause(paused):
            check_playing(d.state)
            if paused == d.state.paused:
                raise Refusal("no_change", f"The game is {'already' if paused else 'not'} paused.")
            d.emit(e.PauseChanged(paused))
        case c.GiveHints(seat, hints):
            _give_hints(d, seat, hints)
        case c.HandToBot(seat, level):
            _stand_in(d, seat, level)
        case c.TakeBack(seat):
            _stand_in(d, seat, None)
        case c.MoveSeat(player, agreed_by, by_own_choice):
            if agreed_by is not None:
                check_name(agreed_by)
            d.emit(e.SeatMoved(seat_of_player(d.state, player), agreed_by, by_own_choice))
        case c.BindSeat(player, person):
            check_unseated(d.state, person)
            if d.state.seats[bound := seat_of_player(d.state, player)].person is not None:
                raise Refusal("no_change", "That seat belongs to a person already.")
            d.emit(e.SeatBound(bound, person))
        case c.NameHost(person, name):
            check_name(name)
            name_host(d, person, name)
        case c.NoteHost(is_here):
            d.emit(e.HostReturned() if is_here else e.HostLeft())
        case c.TimeOut():
            _time_out(d)
        case c.PauseUnattended():
            check_playing(d.state)
            d.emit(e.PauseChanged(True, is_unattended=True))
        case c.RequestSeat(name, seat, person):
            request_seat(d, name, seat, person)
        case c.WithdrawRequest(person):
            withdraw_request(d, person)
        case c.AnswerSeatRequest(player, agree):
            answer_seat_request(d, player, agree)
        case c.CallLastRound():
            _call_last_round(d)
        case c.Abandon():
            end_game(d, None, Ending.ABANDONED)
        case c.Withhold():
            d.emit(e.Withheld())
        case _:
            assert_never(command)
    _rewind_if_agreed(d)


def awaited_voters(state: State) -> list[int]:
    """Who has yet to answer the open rewind request. A player eliminated in this turn has a say."""
    if not state.rewind_votes or state.turn_start is None:
        return []
    return [
        index
        for index, seat in enumerate(state.seats)
        if seat.bot is None
        and not seat.resigned
        and state.turn_start.position.eliminated_by[index] is None
        and index not in state.rewind_votes
    ]


def seat_of_player(state: State, player: int) -> int:
    if (seat := state.seat_of(player)) is None:
        raise Refusal("removed", "That seat has been given up. Join again to ask for another.")
    return seat


def _ask_rewind(d: Decision, seat: int) -> None:
    if d.state.settings.has_fog:
        raise Refusal("no_rewind", "There is no rewind under fog: it would be free scouting.")
    check_turn(d.state, seat)
    if d.state.rewind_votes:
        raise Refusal("rewind_pending", "You have asked already; the others have yet to answer.")
    if d.state.turn_start is None or d.state.turn_start.position == d.position:
        raise Refusal("nothing_to_rewind", "You are at the start of your turn already.")
    d.emit(e.RewindAsked(seat))


def _rewind_if_agreed(d: Decision) -> None:
    """Also after the last voter resigns or gives way to a bot. Any move withdraws the request."""
    start = d.state.turn_start
    moved = any(isinstance(event, e.PositionEvent) for event in d.events)
    if start and d.state.rewind_votes and not moved and not awaited_voters(d.state):
        d.emit(e.Rewound(d.position.turn, start.seq))


def _check_chat(text: str) -> None:
    if not text.strip() or len(text) > MAX_CHAT or not is_clean(text):
        raise Refusal("bad_chat", f"A message is 1 to {MAX_CHAT} characters of plain text.")


def _check_private_chat(state: State, text: str) -> None:
    """In the lobby a seat can still pass to someone else, who would then be sent what was said to it."""
    if state.stage is Stage.LOBBY:
        raise Refusal("not_started", "Whispers and team chat open when the game starts. Nothing was sent.")
    _check_chat(text)


def _call_last_round(d: Decision) -> None:
    check_playing(d.state)
    last, final = d.position.round + 1, d.state.final_round
    if final is not None and final <= last:
        raise Refusal("no_change", f"The game ends after round {final} already.")
    d.emit(e.LastRoundCalled(last))


def _resign(d: Decision, seat: int) -> None:
    check_playing(d.state)
    if not d.state.is_active(seat):
        raise Refusal("already_out", "You are out of the game already.")
    d.emit(e.Resigned(seat))
    end_if_won(d)
    if d.state.stage is Stage.PLAYING and d.position.turn == seat:
        fill_conquest(d)
        pass_turn(d)
        end_if_won(d)


def _give_hints(d: Decision, index: int, hints: bool) -> None:
    seat = seat_at(d.state, index)
    if hints and seat.player is None:
        raise Refusal("no_player", "Hints are for a seat that a person has taken.")
    if hints == seat.hints:
        raise Refusal(
            "no_change", f"That seat {'has hints already' if hints else 'has no hints of its own'}."
        )
    d.emit(e.HintsChanged(index, hints))


def _stand_in(d: Decision, index: int, level: BotLevel | None) -> None:
    check_playing(d.state)
    seat = seat_at(d.state, index)
    if seat.player is None or (seat.bot is None) == (level is None):
        raise Refusal("no_change", f"{seat.name} is played by {'a bot' if seat.bot else 'a person'} already.")
    d.emit(e.StandInChanged(index, level))


def _time_out(d: Decision) -> None:
    seat, turn = d.position.turn, d.state.turns
    check_turn(d.state, seat)
    if d.state.settings.turn_seconds is None:
        raise Refusal("no_clock", "This game has no turn clock.")
    d.emit(e.TimedOut(seat))
    while d.state.stage is Stage.PLAYING and d.state.turns == turn:
        make_move(d, Choices(d.state, seat).passive())
