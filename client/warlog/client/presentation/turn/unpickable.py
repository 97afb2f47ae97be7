"""Why a territory cannot be attacked, attacked from, or fortified from."""

from warlog.rules.state import Phase, State


def why_not(state: State, seat: int, territory: int) -> str:
    position, name = state.position, state.board.territories[territory].name
    attacking, owner = position.phase is Phase.ATTACK, position.owners[territory]
    if owner != seat and owner in state.side_of(seat):
        return f"{name} is your teammate's."
    if owner != seat:
        return f"No army of yours can attack {name}." if attacking else f"{name} is not yours."
    if position.armies_on(territory) < 2:
        return f"{name} has only one army, which must stay."
    return f"{name} has no enemy next to it." if attacking else f"{name} has nowhere to send armies."
