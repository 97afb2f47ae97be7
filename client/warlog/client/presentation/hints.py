"""The hint: what the hard bot would do, and why."""

import asyncio

from warlog.client.presentation.narration import move_text
from warlog.rules.errors import InputError
from warlog.rules.state import State


def hints_allowed(state: State) -> bool:
    return state.settings.hints or sum(seat.player is not None for seat in state.seats) == 1


async def advice(state: State, seat: int | None) -> str:
    if seat is None or not hints_allowed(state):
        raise InputError("Hints are off at this table.")

    def think() -> str:
        from warlog.bots.hint import hint

        found = hint(state, seat)
        joint = "," if found.why.startswith("to ") else ":"
        return f"Hint: {move_text(state, found.move)}{joint} {found.why}."

    return await asyncio.to_thread(think)
