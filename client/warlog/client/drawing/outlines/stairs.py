"""Traces the edges of grown land and smooths their stair steps.

A corner of the grid is identified by the place of the cell below it and to its right. Every border is one
arc, which the territories on both its sides share, so their outlines match exactly.
"""

from itertools import pairwise, product

import numpy as np
import shapely

from warlog.client.drawing.canvas import OUTSIDE, Canvas
from warlog.client.drawing.picture import WATER
from warlog.client.drawing.points import Points
from warlog.maps.geometry.tracing import trace

Arc = list[int]  # corners, from one junction to the next or all the way round an island

_MAX_SHIFT = 0.44  # of a cell: corners that stay within half of one cannot meet, so no lines cross
_STRAIT_SHIFT = -0.3  # a strait of one column must widen, or it would look like a border
_PASSES = 10


def arcs_of(canvas: Canvas) -> list[Arc]:
    grid = np.maximum(canvas.owners, WATER).astype(np.int32).reshape(-1, canvas.stride)
    edges = shapely.line_merge(shapely.union_all(shapely.boundary(trace(grid, len(canvas.lands)))))
    corners = (shapely.get_coordinates(arc).astype(int) for arc in shapely.get_parts(edges))
    return [(points @ (1, canvas.stride)).tolist() for points in corners]


def relaxed_corners(canvas: Canvas, arcs: list[Arc]) -> Points:
    """Where each corner lies, in columns and rows, once it has moved into line with those beside it."""
    count = len(canvas.owners)
    grid = np.stack(np.divmod(np.arange(count), canvas.stride)[::-1], axis=1) + np.array(
        canvas.cell(0), float
    )
    pairs = np.array([pair for arc in arcs for pair in pairwise(arc)])
    ends, others = np.concatenate([pairs, pairs[:, ::-1]]).T
    least, most = _shift_limits(canvas, arcs)
    corners: Points = grid.copy()
    for _ in range(_PASSES):
        pull = np.zeros_like(corners)
        np.add.at(pull, ends, corners[others] - corners[ends])
        corners = np.clip(corners + pull / 4, grid + least, grid + most)
    return corners


def _shift_limits(canvas: Canvas, arcs: list[Arc]) -> tuple[Points, Points]:
    """How far each corner may move back and forth. It keeps away from non-neighbours and from lanes."""
    stride = canvas.stride
    lands = {
        corner: {canvas.owners[corner - back] for back in (0, 1, stride, stride + 1)} - {WATER, OUTSIDE}
        for arc in arcs
        for corner in arc
    }
    room = np.full((2, len(canvas.owners), 2), _MAX_SHIFT)  # backwards and forwards, by corner and axis
    # Junctions hardly move, or a short border between two of them would shrink to nothing.
    room[:, [arc[end] for arc in arcs if arc[0] != arc[-1] for end in (0, -1)]] = _MAX_SHIFT / 2
    for corner, own in lands.items():
        for dx, dy in product((-1, 0, 1), repeat=2):
            others = lands.get(corner + dx + dy * stride, own) - own
            non_neighbours = any(not canvas.touch(a, b) for a in own for b in others)
            lane = dx and dy and corner + min(dx, 0) + min(dy, 0) * stride in canvas.reserved
            if dx and (non_neighbours or lane):
                room[int(dx > 0), corner, 0] = _STRAIT_SHIFT
            if dy and (non_neighbours or lane):
                room[int(dy > 0), corner, 1] = 0
    return -room[0], room[1]
