"""The outline of a board that carries shapes."""

from math import ceil

import shapely
from shapely.errors import GEOSException

from warlog.client.drawing.outlines.caption_places import caption_places
from warlog.client.drawing.outlines.marks import needed_marks
from warlog.client.drawing.outlines.paths import continent_lands, continent_shapes, territory_shapes
from warlog.client.drawing.outlines.shapes import Outline, Point
from warlog.client.drawing.shaped.lands import SPACING, lands_of
from warlog.maps.geometry.polygons import Lands
from warlog.rules.board import Board

_MARGIN = 0.6 * SPACING  # room for a name beside a badge on the coast


def shaped_outline(board: Board) -> Outline | None:
    """None if the board has no shapes that can be drawn."""
    lands = lands_of(board)
    try:
        return None if lands is None else _outline(board, *_framed(lands))
    except GEOSException:
        return None


def _framed(lands: Lands) -> tuple[Lands, Point]:
    left, top, right, bottom = shapely.total_bounds(lands)
    size = ceil(right - left + 2 * _MARGIN), ceil(bottom - top + 2 * _MARGIN)
    return shapely.transform(lands, lambda points: points - (left - _MARGIN, top - _MARGIN)), size


def _outline(board: Board, lands: Lands, size: Point) -> Outline:
    marks = needed_marks(board, lands, size)
    territories, continents = territory_shapes(board, lands), continent_lands(board, lands)
    labels = [territory["label"] for territory in territories]
    captions = caption_places(board, continents, size, labels, marks.lanes)
    return Outline(
        size=size,
        territories=territories,
        continents=continent_shapes(board, continents, captions),
        lanes=marks.lanes,
        portals=marks.portals,
        barriers=marks.barriers,
    )
