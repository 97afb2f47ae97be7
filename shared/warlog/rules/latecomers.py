"""A late friend asks for a bot's seat, and the host answers."""

from warlog.rules import events as e
from warlog.rules.check import check_playing
from warlog.rules.decision import Decision
from warlog.rules.errors import Refusal
from warlog.rules.lobby import check_name, check_unseated, seat_at, unique_name
from warlog.rules.state import Stage, State

MAX_SEAT_REQUESTS = 10  # waiting at once
MAX_TAKEOVERS = 100


def seats_on_offer(state: State) -> list[int]:
    """Those that a bot is playing, for itself or for someone who has left."""
    if state.stage is not Stage.PLAYING or len(state.takeovers) >= MAX_TAKEOVERS:
        return []
    return [index for index, seat in enumerate(state.seats) if seat.bot and state.is_active(index)]


def request_seat(d: Decision, name: str, seat: int, person: int | None) -> None:
    check_playing(d.state)
    check_name(name)
    check_unseated(d.state, person)
    _check_on_offer(d.state, seat)
    if len(d.state.seat_requests) >= MAX_SEAT_REQUESTS:
        raise Refusal(
            "too_many_requests", f"{MAX_SEAT_REQUESTS} people are waiting for the host's answer already."
        )
    d.emit(e.SeatRequested(seat, name, d.state.seq + 1, person))


def withdraw_request(d: Decision, person: int) -> None:
    request = next((request for request in d.state.seat_requests if request.person == person), None)
    if request is None:
        raise Refusal("no_request", "That request for a seat is not waiting for an answer.")
    d.emit(e.SeatRefused(request.player, request.name))


def answer_seat_request(d: Decision, player: int, agree: bool) -> None:
    request = next((request for request in d.state.seat_requests if request.player == player), None)
    if request is None:
        raise Refusal("no_request", "That request for a seat is not waiting for an answer.")
    if not agree:
        d.emit(e.SeatRefused(player, request.name))
        return
    _check_on_offer(d.state, request.seat)
    check_unseated(d.state, request.person)
    d.emit(e.SeatTakenOver(request.seat, player, unique_name(request.name, d.state, instead_of=request.seat)))
    d.emit(*(e.SeatRefused(r.player, r.name) for r in d.state.seat_requests if r.seat == request.seat))


def _check_on_offer(state: State, index: int) -> None:
    seat = seat_at(state, index)
    if index not in seats_on_offer(state):
        why = (
            f"{seat.name} is out of the game"
            if not state.is_active(index)
            else f"Seats have changed hands {MAX_TAKEOVERS} times in this game"
            if seat.bot
            else f"{seat.name} is played by a person"
        )
        raise Refusal("seat_not_on_offer", f"{why}, so that seat cannot be taken.")
