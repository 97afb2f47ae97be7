"""Guesses for what the fog hides, so that a bot can plan as it does without fog."""

from warlog.rules.board import Board
from warlog.rules.state import NEUTRAL, Position, State
from warlog.rules.update import updated

MOST_GUESSED = 4  # armies on one territory


def guessed(state: State, seat: int) -> Position:
    """A position with nothing unknown on the board, made from what the seat sees and nothing else."""
    position, side = state.position, state.side_of(seat)
    rivals = [other for other in position.order if other not in side and not position.is_off_the_board(other)]
    owners = _owners(state.board, position, [*rivals, NEUTRAL] if len(state.seats) == 2 else rivals)
    seen = [n for n, owner in zip(position.armies, owners, strict=True) if n and owner not in side]
    # The largest army in sight says little about the next territory.
    usual = round((sum(seen) - max(seen)) / (len(seen) - 1)) if len(seen) > 1 else 2

    def garrison(territory: int) -> int:
        """People leave one army where no enemy is near, so guess the same, using the guessed owners."""
        ours, near = state.side_of(owners[territory]), state.board.approaches[territory]
        return 1 if all(owners[other] in ours for other in near) else min(usual, MOST_GUESSED)

    return updated(
        position,
        owners=tuple(owners),
        armies=tuple(garrison(t) if armies is None else armies for t, armies in enumerate(position.armies)),
        reserves=tuple(reserve or 0 for reserve in position.reserves),
    )


def _owners(board: Board, position: Position, rivals: list[int]) -> list[int]:
    """A player's land is usually connected, so each rival's grows from what is seen, the smallest first."""
    owners = {t: owner for t, owner in enumerate(position.owners) if owner is not None}
    hidden = [t for t in range(len(position.owners)) if t not in owners]
    land = {rival: position.territories_of(rival) for rival in rivals}
    edges = {rival: [n for t in land[rival] for n in board.neighbours[t]] for rival in rivals}
    # A rival with no land in sight starts on the hidden territory with the fewest neighbours in sight.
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
