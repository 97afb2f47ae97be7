"""The hint: what the expert bot would do, and why."""

from attrs import frozen

from warlog.client.presentation.text.narration import move_text
from warlog.client.presentation.text.odds_thread import in_odds_thread
from warlog.rules.commands import Move
from warlog.rules.errors import InputError
from warlog.rules.state import Stage, State
from warlog.rules.update import updated


def everyone_has_hints(state: State) -> bool:
    return state.settings.hints or sum(seat.player is not None for seat in state.seats) == 1


def hints_allowed(state: State, seat: int) -> bool:
    return state.seats[seat].hints or everyone_has_hints(state)


@frozen
class Advice:
    move: Move
    text: str
    route: tuple[int, ...]  # the attacks that it leads to, starting with their source


async def advice(state: State, seat: int | None) -> Advice:
    if seat is None or not hints_allowed(state, seat):
        are_given = any(each.hints for each in state.seats)
        raise InputError("The host has not given you hints." if are_given else "Hints are off at this table.")
    return await in_odds_thread(lambda: advice_for(state, seat))


def advice_for(state: State, seat: int) -> Advice:
    from warlog.bots.hint import hint

    found = hint(state, seat)
    joint = "," if found.why.startswith("to ") else ":"
    return Advice(found.move, f"Hint: {move_text(state, found.move)}{joint} {found.why}.", found.route)


def advice_in_replay(state: State) -> Advice:
    """For whoever was to move."""
    if state.stage is not Stage.PLAYING:
        raise InputError("Nobody is to move here. Go back a little.")
    return advice_for(updated(state, paused=False), state.position.turn)
