"""The outline of any board: the land that grows for a terminal, on a larger canvas, traced and smoothed."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import ceil, floor, sqrt

import numpy as np
import shapely

from warlog.client.drawing.canvas import Canvas
from warlog.client.drawing.captions import place_captions
from warlog.client.drawing.grow import MapGrower, NoRoomError
from warlog.client.drawing.lanes import LanePath
from warlog.client.drawing.names import text_width
from warlog.client.drawing.outlines.curves import rippled, rounded, smoothed_lane
from warlog.client.drawing.outlines.marks import needed_marks
from warlog.client.drawing.outlines.paths import continent_lands, continent_shapes, polyline, territory_shapes
from warlog.client.drawing.outlines.shapes import LaneShape, Outline, Point, Polyline, link
from warlog.client.drawing.outlines.stairs import arcs_of, relaxed_corners
from warlog.client.drawing.picture import WATER
from warlog.client.drawing.points import Points, starting_points
from warlog.maps.geometry.polygons import Lands, as_lands
from warlog.rules.board import Board

_CELL = np.array([1, 2])  # in columns
_COLUMN = 16  # in the units of an outline
_MARGIN = 5  # columns of sea round the canvas, which is more than ripples can shift a coast


def grown_outline(board: Board) -> Outline:
    grower = _best_grower(board)
    canvas = grower.canvas
    arcs = arcs_of(canvas)
    corners = relaxed_corners(canvas, arcs)
    edges = _placed([rounded(rounded(corners[arc])) for arc in arcs])
    lands = _lands(canvas, edges)
    coasts = np.concatenate(edges)
    width, height = (canvas.width + 2 * _MARGIN) * _COLUMN, (2 * canvas.height + 2 * _MARGIN) * _COLUMN
    lanes = [
        LaneShape(**link(board, *border), runs=_runs(canvas, corners, coasts, route, width))
        for border, route in grower.routes.items()
    ]
    portals = [link(board, *border) for border in grower.missing_borders()]
    marks = needed_marks(board, lands, (width, height), shown=[*lanes, *portals])
    return Outline(
        size=(width, height),
        territories=territory_shapes(board, lands),
        continents=continent_shapes(board, continent_lands(board, lands), _captions(board, canvas, lands)),
        lanes=lanes + marks.lanes,
        portals=portals + marks.portals,
        barriers=marks.barriers,
    )


def _best_grower(board: Board) -> MapGrower:
    """The attempt with the fewest portals. Large maps get fewer attempts, and fewer cells."""
    count = len(board.territories)
    across, down = starting_points(board).std(axis=0).tolist()
    shape = 2 * min(max(1.2 * across / down, 0.8), 2)  # columns for each row
    area = count * min(max(40_000 / count, 110), 260)
    grown: list[MapGrower] = []
    crowdings = [1.0, 1.1, 0.9][: 1 + 150 // count]
    while crowdings and all(grower.missing_borders() for grower in grown):
        columns = round(sqrt(area * shape))
        grower = MapGrower(board, columns, ceil(area / columns), {}, crowdings[0], with_names=True)
        try:
            grower.grow(with_lakes=False)  # a browser's captions can lie over land
        except NoRoomError:
            area *= 1.4
        else:
            grown.append(grower)
            del crowdings[0]
    return min(grown, key=lambda grower: len(grower.missing_borders()))


def _placed(lines: list[Points]) -> list[Points]:
    """From columns and rows to the units of an outline."""
    points = (rippled(np.concatenate(lines) * _CELL) + _MARGIN) * _COLUMN
    return np.split(points, np.cumsum([len(line) for line in lines[:-1]], dtype=int))


def _middles(canvas: Canvas, places: Sequence[int]) -> Points:
    return np.array([(column + 0.5, row + 0.5) for column, row in map(canvas.cell, places)])


def _lands(canvas: Canvas, edges: list[Points]) -> Lands:
    """Each area that the edges enclose belongs to the territory that has the most cells in it."""
    tolerance = 1.0 + len(canvas.lands) / 800  # large maps get fewer points
    lines = shapely.simplify([shapely.LineString(edge) for edge in edges], tolerance)
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all(lines)]))
    places = np.flatnonzero(np.array(canvas.owners) >= WATER)
    middles = np.asarray(shapely.points(_placed([_middles(canvas, places.tolist())])[0]))
    cells, owner_of_cell = shapely.STRtree(middles), np.array(canvas.owners)[places]
    votes = (Counter(owner_of_cell[cells.query(face, "contains")].tolist()) for face in faces)
    owners = np.array([max(each, key=each.__getitem__, default=WATER) for each in votes])
    return as_lands(
        shapely.MultiPolygon(faces[owners == index].tolist()) for index in range(len(canvas.lands))
    )


def _captions(board: Board, canvas: Canvas, lands: Lands) -> list[Point]:
    """Where a terminal would have them, or else in the middle of the continent."""
    middles = shapely.get_coordinates(shapely.centroid(lands))
    points = [middles[list(members)].mean(axis=0) for members in board.members]
    for caption in place_captions(board, canvas, with_names=True, lakes={}, taken=set()):
        middle = np.array([caption.cell]) + np.array([text_width(caption.text) / 2, 0.5])
        points[caption.continent] = _placed([middle])[0][0]
    return [(round(x), round(y)) for x, y in points]


def _runs(canvas: Canvas, corners: Points, coasts: Points, route: LanePath, width: int) -> list[Polyline]:
    """From the smoothed coast at one end to that at the other."""

    def landing(land: int, sea: int) -> Points:
        corner = max(land, sea)
        along = canvas.stride if abs(land - sea) == 1 else 1
        return np.array([(corners[corner] + corners[corner + along]) / 2])

    line = np.concatenate([landing(*route[:2]), _middles(canvas, route[1:-1]), landing(*route[:-3:-1])])
    leaps = [index for index, (a, b) in enumerate(pairwise(route), 1) if b - a not in canvas.steps]
    if not leaps:
        return [polyline(smoothed_lane(_placed([_straightened(canvas, route, line)])[0], coasts))]
    out, back = (
        polyline(smoothed_lane(run, coasts)) for run in _placed([line[: leaps[0]], line[leaps[0] :]])
    )
    side = 0 if route[1] < route[0] else width
    return [[*out, (side, out[-1][1])], [(width - side, back[0][1]), *back]]


def _straightened(canvas: Canvas, route: LanePath, line: Points) -> Points:
    """Pulls a lane straight, as far as it can go without nearing a coast or another lane."""
    own = set(route[1:-1])

    def is_clear(x: float, y: float) -> bool:
        near = (canvas.at(floor(x + dx), floor(y + dy)) for dx in (-1, 0, 1) for dy in (-0.7, 0, 0.7))
        return all(place in own or canvas.is_open(place) for place in near)

    points = line.tolist()
    for _ in range(40):
        for index in range(1, len(points) - 1):
            (a, b), (c, d) = points[index - 1], points[index + 1]
            if is_clear((a + c) / 2, (b + d) / 2):
                points[index] = [(a + c) / 2, (b + d) / 2]
    return rounded(np.array(points))
