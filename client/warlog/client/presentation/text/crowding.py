"""The warning for a map that is small for its players."""

from warlog.maps import bundled_names, load_map
from warlog.rules.board import Board

ROOMY = 4  # territories for each player


def crowding_warning(board: Board, players: int) -> str:
    """Empty if there is room. It names the smallest bundled map that has enough."""
    if len(board.territories) >= ROOMY * players:
        return ""
    sizes = {name: len(load_map(name).board.territories) for name in bundled_names()}
    size, name = min((size, name) for name, size in sizes.items() if size >= ROOMY * players)
    return f"Under {ROOMY} territories each for {players} players. Try the {name} map, which has {size}."
