"""Traces the edges of grown land and smooths their stair steps.

A corner of the grid is identified by the place of the cell below it and to its right. Every border is one
arc, which the territories on both its sides share, so their outlines match exactly.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise, product

import numpy as np

from warlog.client.drawing.canvas import Canvas
from warlog.client.drawing.picture import WATER
from warlog.client.drawing.points import Points

Arc = tuple[int, ...]  # corners, from one junction to the next or all the way round an island
Sides = tuple[int, int]  # who is on the left and on the right

_MAX_SHIFT = 0.44  # of a cell: corners that stay within half of one cannot meet, so no lines cross
_STRAIT_SHIFT = -0.3  # a strait of one column must widen, or it would look like a border
_PASSES = 10


def trace(canvas: Canvas) -> dict[Arc, Sides]:
    owners, stride = np.maximum(canvas.owners, WATER), canvas.stride
    edges: dict[int, dict[int, Sides]] = defaultdict(dict)
    for across, along in ((stride, 1), (1, stride)):
        for place in np.flatnonzero(owners != np.roll(owners, across)).tolist():
            before, own = int(owners[place - across]), int(owners[place])
            sides = (before, own) if along == 1 else (own, before)
            edges[place][place + along], edges[place + along][place] = sides, sides[::-1]

    junctions = {corner for corner, onward in edges.items() if len(onward) > 2}
    arcs = {}
    for start in [*sorted(junctions), *edges]:
        while edges[start]:
            arc, sides = [start], edges[start][min(edges[start])]
            while len(arc) == 1 or (arc[-1] != start and arc[-1] not in junctions):
                onward = min(edges[arc[-1]])
                del edges[arc[-1]][onward], edges[onward][arc[-1]]
                arc.append(onward)
            arcs[tuple(arc)] = sides
    return arcs


def relaxed_corners(canvas: Canvas, arcs: Mapping[Arc, Sides]) -> Points:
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


def _shift_limits(canvas: Canvas, arcs: Mapping[Arc, Sides]) -> tuple[Points, Points]:
    """How far each corner may move back and forth. It keeps away from non-neighbours and from lanes."""
    stride = canvas.stride
    lands: dict[int, set[int]] = defaultdict(set)
    for arc, sides in arcs.items():
        for corner in arc:
            lands[corner].update(side for side in sides if side != WATER)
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


def rings_round(arcs: Mapping[Arc, Sides], regions: list[int]) -> dict[int, list[list[Arc]]]:
    """The closed chains of arcs round each region, given the region of each territory."""
    leaving: dict[int, dict[int, list[Arc]]] = defaultdict(lambda: defaultdict(list))
    for arc, sides in arcs.items():
        left, right = (WATER if side == WATER else regions[side] for side in sides)
        for region, way in ((right, arc), (left, arc[::-1])):
            if left != right and region != WATER:
                leaving[region][way[0]].append(way)
    return {region: list(_chains(ways)) for region, ways in leaving.items()}


def _chains(leaving: dict[int, list[Arc]]) -> Iterator[list[Arc]]:
    for start, ways in leaving.items():
        while ways:
            chain = [ways.pop()]
            while chain[-1][-1] != start:
                chain.append(leaving[chain[-1][-1]].pop())
            yield chain
