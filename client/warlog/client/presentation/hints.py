"""The hint: what the hard bot would do, and why."""

import asyncio

from attrs import frozen

from warlog.client.presentation.narration import move_text
from warlog.rules.commands import Move
from warlog.rules.errors import InputError
from warlog.rules.state import State


def hints_allowed(state: State) -> bool:
    return state.settings.hints or sum(seat.player is not None for seat in state.seats) == 1


@frozen
class Advice:
    move: Move
    text: str
    route: tuple[int, ...]  # the attacks that it leads to, starting with their source


async def advice(state: State, seat: int | None) -> Advice:
    if seat is None or not hints_allowed(state):
        raise InputError("Hints are off at this table.")

    def think() -> Advice:
        from warlog.bots.hint import hint

        found = hint(state, seat)
        joint = "," if found.why.startswith("to ") else ":"
        return Advice(found.move, f"Hint: {move_text(state, found.move)}{joint} {found.why}.", found.route)

    return await asyncio.to_thread(think)
