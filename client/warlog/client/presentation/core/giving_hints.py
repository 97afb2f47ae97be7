"""The host's choice of who has hints, in the lobby and during the game."""

from warlog.client.net.link import Link
from warlog.client.presentation.core.front_end import Choice, FrontEnd
from warlog.client.presentation.text.hints import everyone_has_hints
from warlog.rules.commands import GiveHints
from warlog.rules.errors import WarlogError
from warlog.rules.state import Seat, State

_MEANING = "Whoever has hints may ask what the expert bot would do. Everyone can see who has them."


def hint_candidates(state: State) -> list[Seat]:
    """Those for whom it would change something: nobody, if all may ask anyway."""
    if everyone_has_hints(state):
        return []
    return [seat for n, seat in enumerate(state.seats) if seat.player is not None and state.is_active(n)]


async def choose_who_has_hints(front: FrontEnd, link: Link) -> None:
    choices = [
        Choice(seat, f"Take {seat.name}'s hints away" if seat.hints else f"Give {seat.name} hints", str(key))
        for key, seat in enumerate(hint_candidates(link.state), 1)
    ]
    if not choices:
        raise WarlogError("Everyone who is here has hints already.")
    if (chosen := await front.choose("Hints for a beginner", choices, _MEANING)) is None:
        return
    # Seats may have shifted or changed hands while the host was asked.
    if (index := link.state.seat_of(chosen.player)) is None:
        raise WarlogError(f"{chosen.name} has left.")
    await link.submit(GiveHints(index, not chosen.hints))
