"""Numbers for what the fog hides, so that a bot can reckon as it does without fog."""

from warlog.rules.board import Board
from warlog.rules.state import NEUTRAL, Position, State
from warlog.rules.update import updated


def guessed(state: State, seat: int) -> Position:
    """A position with nothing unknown on the board, made from what the seat sees and nothing else."""
    position, side = state.position, state.side_of(seat)
    rivals = [
        other for other in position.order if other not in side and position.eliminated_by[other] is None
    ]
    owners = _owners(state.board, position, rivals + [NEUTRAL] * (len(state.seats) == 2))
    seen = [n for n, owner in zip(position.armies, owners, strict=True) if n and owner not in side]
    # The largest army in sight says little about the next territory.
    usual = round((sum(seen) - max(seen)) / (len(seen) - 1)) if len(seen) > 1 else 2

    def garrison(territory: int) -> int:
        """People leave one army where no enemy is near. Of land whose owner is a guess, that is one too."""
        ours, near = state.side_of(owners[territory]), state.board.approaches[territory]
        return 1 if all(owners[other] in ours for other in near) else min(usual, MOST_GUESSED)

    return updated(
        position,
        owners=tuple(owners),
        armies=tuple(garrison(t) if armies is None else armies for t, armies in enumerate(position.armies)),
        reserves=tuple(reserve or 0 for reserve in position.reserves),
    )


MOST_GUESSED = 4


def _owners(board: Board, position: Position, rivals: list[int]) -> list[int]:
    """Empires hang together, so each spreads into the fog from where it is seen, the smallest first."""
    owners = {t: owner for t, owner in enumerate(position.owners) if owner is not None}
    hidden = [t for t in range(len(position.owners)) if t not in owners]
    land = {rival: position.territories_of(rival) for rival in rivals}
    edges = {rival: [n for t in land[rival] for n in board.neighbours[t]] for rival in rivals}
    # Whoever still plays has land somewhere: if none is in sight, as far from sight as can be.
    hidden.sort(key=lambda t: -sum(n in owners for n in board.neighbours[t]))
    while hidden := [t for t in hidden if t not in owners]:
        edges = {rival: [t for t in edge if t not in owners] for rival, edge in edges.items()}
        growing = [rival for rival in rivals if edges[rival] or not land[rival]] or rivals
        rival = min(growing, key=lambda r: len(land[r]))
        territory = edges[rival][0] if edges[rival] else hidden[-1]
        owners[territory] = rival
        land[rival].append(territory)
        edges[rival] += board.neighbours[territory]
    return [owners[t] for t in range(len(owners))]
