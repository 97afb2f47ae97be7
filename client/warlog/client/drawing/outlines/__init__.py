"""The geometry of a board in a browser: outlines of land, lanes, portals and barriers, without colours."""

from functools import lru_cache

from warlog.client.drawing.classic import is_classic
from warlog.client.drawing.outlines.classic import classic_outline
from warlog.client.drawing.outlines.shapes import Outline
from warlog.rules.board import Board


@lru_cache(maxsize=16)
def outline(board: Board) -> Outline:
    """Ready for JSON. Callers share the result and must not change it. May take seconds."""
    if is_classic(board):
        return classic_outline(board)
    # These load numpy and Shapely, which a game on the classic board need not wait for.
    from warlog.client.drawing.outlines.grown import grown_outline
    from warlog.client.drawing.outlines.shaped import shaped_outline

    return shaped_outline(board) or grown_outline(board)
