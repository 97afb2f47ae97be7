"""Finds a place among real shapes for each continent's caption: off its coast, or else between its badges."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from warlog.client.drawing.names import text_width
from warlog.client.drawing.outlines.shapes import LaneShape, Point
from warlog.client.drawing.points import Points
from warlog.client.drawing.shaped.lands import SPACING
from warlog.maps.geometry.polygons import Lands
from warlog.rules.board import Board

_HEIGHT = 0.55 * SPACING
_LETTER = 0.13 * SPACING
_REACH = 1.2 * SPACING  # from the continent's bounds
_ELBOW_ROOM = 0.4 * SPACING  # from other continents, whose caption it would seem to be
_STEPS = 24  # places tried, across and down
_ALL_PLACES = 20_000  # a board of very many continents gets fewer for each


def caption_places(
    board: Board, continents: Lands, size: Point, labels: Sequence[Point], lanes: Sequence[LaneShape]
) -> list[Point]:
    coasts = shapely.simplify(continents, SPACING / 20)
    shapely.prepare(coasts)
    land = shapely.STRtree(coasts)
    # A badge, with the name below it.
    badges = shapely.STRtree(_boxes(np.add(labels, (0, 0.1 * SPACING)), 0.8 * SPACING, 0.6 * SPACING))
    routes = shapely.STRtree([shapely.LineString(run) for lane in lanes for run in lane["runs"]])
    steps = min(_STEPS, int((_ALL_PLACES / len(coasts)) ** 0.5))
    places: list[Point] = []
    taken: list[shapely.Polygon] = []
    for index, continent in enumerate(board.continents):
        width = _LETTER * min(max(text_width(continent.name), 5), 20)
        bulk, radius = coasts[index].centroid, (coasts[index].area / np.pi) ** 0.5 + SPACING / 2
        centres = _grid_round(coasts[index].bounds, steps).clip(
            (width / 2, _HEIGHT / 2), np.subtract(size, (width / 2, _HEIGHT / 2))
        )
        points, boxes = np.asarray(shapely.points(centres)), _boxes(centres, width, _HEIGHT)
        is_ours = land.query_nearest(points, all_matches=False)[1] == index
        near, neighbours = land.query(boxes, "dwithin", _ELBOW_ROOM)
        off_centre = shapely.distance(bulk, points)
        costs = (
            10 * _meetings(shapely.STRtree(taken), boxes)
            + 8 * ~is_ours
            + 4 * _meetings(badges, boxes)
            + _meetings(land, boxes)
            + _meetings(land, points)
            + np.bincount(near[neighbours != index], minlength=len(boxes))
            + 2 * _meetings(routes, boxes)
            + 2 * shapely.distance(coasts[index], boxes) / SPACING
            + 0.3 * off_centre / radius
            + 2 * np.maximum(off_centre - radius, 0) / SPACING
        )
        x, y = centres[costs.argmin()].tolist()
        places.append((round(x), round(y)))
        taken.append(boxes[costs.argmin()])
    return places


def _grid_round(bounds: Sequence[float], steps: int) -> Points:
    left, top, right, bottom = bounds
    across, down = (
        np.linspace(low - _REACH, high + _REACH, steps) for low, high in ((left, right), (top, bottom))
    )
    return np.stack(np.meshgrid(across, down), axis=2).reshape(-1, 2)


def _boxes(centres: Points, width: float, height: float) -> Lands:
    x, y = centres.T
    return np.asarray(shapely.box(x - width / 2, y - height / 2, x + width / 2, y + height / 2))


def _meetings(tree: shapely.STRtree, boxes: Lands) -> NDArray[np.intp]:
    """How many things in the tree each box meets."""
    return np.bincount(tree.query(boxes, "intersects")[0], minlength=len(boxes))
