"""Numbers for what the fog hides, so that a bot can reckon as it does without fog."""

from warlog.rules.state import NEUTRAL, Position, State
from warlog.rules.update import updated


def guessed(state: State, seat: int) -> Position:
    """A position with nothing unknown on the board, made from what the seat sees and nothing else."""
    position, side = state.position, state.side_of(seat)
    rivals = [
        other for other in position.order if other not in side and position.eliminated_by[other] is None
    ]
    land = {owner: position.owners.count(owner) for owner in rivals + [NEUTRAL] * (len(state.seats) == 2)}
    owners = list(position.owners)
    for territory, owner in enumerate(owners):
        if owner is None:
            # Whoever still plays has land somewhere, so they come first.
            owners[territory] = poorest = min(land, key=lambda o: (land[o], o not in state.active_seats()))
            land[poorest] += 1
    seen = [armies for armies, owner in zip(position.armies, owners, strict=True) if armies and owner in land]
    usual = sorted(seen)[len(seen) // 2] if seen else 1
    return updated(
        position,
        owners=tuple(owners),
        armies=tuple(usual if armies is None else armies for armies in position.armies),
        reserves=tuple(reserve or 0 for reserve in position.reserves),
    )
