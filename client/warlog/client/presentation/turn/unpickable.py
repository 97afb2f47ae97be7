"""Why a territory cannot be attacked, attacked from, or fortified from."""

from warlog.client.presentation.text.trench import dug_in_text
from warlog.rules.state import Phase, State


def why_not(state: State, seat: int, territory: int) -> str:
    position, name = state.position, state.board.territories[territory].name
    attacking, owner = position.phase is Phase.ATTACK, position.owners[territory]
    if owner != seat and owner in state.side_of(seat):
        return f"{name} is your teammate's."
    if owner != seat and attacking:
        beside = [t for t in position.dug_in if territory in state.board.neighbours[t]]
        return f"No army of yours can attack {name}." + (f" {dug_in_text(state, beside)}" if beside else "")
    if owner != seat:
        return f"{name} is not yours."
    if attacking and territory in position.dug_in:
        return dug_in_text(state, [territory])
    if position.armies_on(territory) < 2:
        return f"{name} has only one army, which must stay."
    return f"{name} has no enemy next to it." if attacking else f"{name} has nowhere to send armies."
