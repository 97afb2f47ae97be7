"""What a terminal's picture takes from a board's shapes, so that it shows the places that a browser does."""

from functools import lru_cache

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from warlog.rules.board import Board


@frozen
class Geography:
    points: NDArray[np.float64]  # x and y for each territory
    touching: frozenset[tuple[int, int]]  # each pair once, the lower number first


@lru_cache(maxsize=8)
def geography_of(board: Board) -> Geography | None:
    """None if the board has no shapes that can be drawn."""
    if not board.shapes:
        return None
    # These load Shapely, which a terminal needs for no other board.
    from warlog.client.drawing.shaped.crowding import label_points
    from warlog.client.drawing.shaped.lands import lands_of
    from warlog.maps.geometry.polygons import pairs_within

    lands = lands_of(board)
    return None if lands is None else Geography(label_points(lands), frozenset(pairs_within(lands, 0)))
