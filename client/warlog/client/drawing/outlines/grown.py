"""The outline of any board: the land that grows for a terminal, on a larger canvas, traced and smoothed."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import ceil, floor, sqrt

import numpy as np

from warlog.client.drawing.canvas import Canvas
from warlog.client.drawing.captions import place_captions
from warlog.client.drawing.grow import MapGrower, NoRoomError
from warlog.client.drawing.lanes import Route
from warlog.client.drawing.names import shortened_name, text_width
from warlog.client.drawing.outlines.curves import rippled, rounded, simplified, smoothed_lane
from warlog.client.drawing.outlines.shapes import (
    LaneShape,
    Outline,
    Point,
    Polyline,
    continent_shape,
    link,
    territory_shape,
)
from warlog.client.drawing.outlines.tracing import Arc, relaxed_corners, rings_round, trace
from warlog.client.drawing.picture import WATER
from warlog.client.drawing.points import Points, starting_points
from warlog.rules.board import Board

_CELL = np.array([1, 2])  # in columns
_COLUMN = 16  # in the units of an outline
_MARGIN = 5  # columns of sea round the canvas, which is more than ripples can shift a coast
_SHORT_NAME = 13


def grown_outline(board: Board) -> Outline:
    grower = _best_grower(board)
    canvas, count = grower.canvas, len(board.territories)
    arcs = trace(canvas)
    corners = relaxed_corners(canvas, arcs)
    tolerance = 1.0 + count / 800  # large maps get fewer points
    lines: dict[Arc, Polyline] = {}
    edges = _placed([rounded(rounded(corners[list(arc)])) for arc in arcs])
    for arc, points in zip(arcs, edges, strict=True):
        lines[arc] = simplified(points, tolerance)
        lines[arc[::-1]] = lines[arc][::-1]

    def rings(regions: list[int]) -> dict[int, list[Polyline]]:
        return {
            region: [[point for arc in chain for point in lines[arc][:-1]] for chain in chains]
            for region, chains in rings_round(arcs, regions).items()
        }

    lands, continents = rings(list(range(count))), rings([land.continent for land in board.territories])
    cells = _placed([_middles(canvas, sorted(land)) for land in canvas.lands])
    labels = [_label_point(cells[index], lands[index]) for index in range(count)]
    coasts = np.concatenate(
        [edge for edge, sides in zip(edges, arcs.values(), strict=True) if WATER in sides]
    )
    width, height = (canvas.width + 2 * _MARGIN) * _COLUMN, (2 * canvas.height + 2 * _MARGIN) * _COLUMN
    return Outline(
        size=(width, height),
        territories=[
            territory_shape(board, index, short, labels[index], lands[index])
            for index, short in enumerate(_short_names(board))
        ],
        continents=[
            continent_shape(board, index, caption, continents[index])
            for index, caption in enumerate(_captions(board, canvas, labels))
        ],
        lanes=[
            LaneShape(**link(board, *border), runs=_runs(canvas, corners, coasts, route, width))
            for border, route in grower.routes.items()
        ],
        portals=[link(board, *border) for border in grower.missing_borders()],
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


def _label_point(inside: Points, rings: list[Polyline]) -> Point:
    """The point that is furthest from the edge, leaning towards the middle."""
    edge = np.concatenate([rounded(np.array([*ring, ring[0]], dtype=float)) for ring in rings])
    depth = np.linalg.norm(inside[:, None] - edge, axis=2).min(axis=1)
    x, y = inside[(depth - 0.25 * np.linalg.norm(inside - inside.mean(axis=0), axis=1)).argmax()]
    return round(x), round(y)


def _short_names(board: Board) -> list[str]:
    names = [shortened_name(territory.name, _SHORT_NAME) for territory in board.territories]
    uses = Counter(names)
    return [
        name if uses[name] == 1 else land.code for name, land in zip(names, board.territories, strict=True)
    ]


def _captions(board: Board, canvas: Canvas, labels: list[Point]) -> list[Point]:
    """Where a terminal would have them, or else in the middle of the continent."""
    points = [np.mean([labels[index] for index in members], axis=0) for members in board.members]
    for caption in place_captions(board, canvas, with_names=True, lakes={}, taken=set()):
        middle = np.array([caption.cell]) + np.array([text_width(caption.text) / 2, 0.5])
        points[caption.continent] = _placed([middle])[0][0]
    return [(round(x), round(y)) for x, y in points]


def _runs(canvas: Canvas, corners: Points, coasts: Points, route: Route, width: int) -> list[Polyline]:
    """From the smoothed coast at one end to that at the other."""

    def landing(land: int, sea: int) -> Points:
        corner = max(land, sea)
        along = canvas.stride if abs(land - sea) == 1 else 1
        return np.array([(corners[corner] + corners[corner + along]) / 2])

    line = np.concatenate([landing(*route[:2]), _middles(canvas, route[1:-1]), landing(*route[:-3:-1])])
    leaps = [index for index, (a, b) in enumerate(pairwise(route), 1) if b - a not in canvas.steps]
    if not leaps:
        return [simplified(smoothed_lane(_placed([_straightened(canvas, route, line)])[0], coasts))]
    out, back = (
        simplified(smoothed_lane(run, coasts)) for run in _placed([line[: leaps[0]], line[leaps[0] :]])
    )
    side = 0 if route[1] < route[0] else width
    return [[*out, (side, out[-1][1])], [(width - side, back[0][1]), *back]]


def _straightened(canvas: Canvas, route: Route, line: Points) -> Points:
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
