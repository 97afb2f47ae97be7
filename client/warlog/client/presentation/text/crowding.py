"""The warning for a map that is small for its players."""

from warlog.maps import bundled_names, load_map
from warlog.maps.players import suited_players
from warlog.rules.board import Board

ROOMY = 4  # territories for each player. It is fewer than `suited_players` asks for


def crowding_warning(board: Board, players: int) -> str:
    """Empty if there is room. It names the smallest bundled map that suits so many."""
    if len(board.territories) >= ROOMY * players:
        return ""
    sizes = {name: len(load_map(name).board.territories) for name in bundled_names()}
    size, name = min((size, name) for name, size in sizes.items() if players in suited_players(size))
    return f"Under {ROOMY} territories each for {players} players. Try the {name} map, which has {size}."
