"""Finds the lanes, portals and barriers that are needed wherever the land alone would mislead."""

from collections.abc import Sequence
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from warlog.client.drawing.outlines.paths import polyline
from warlog.client.drawing.outlines.sea_lanes import LaneRouter
from warlog.client.drawing.outlines.shapes import BarrierShape, BorderShape, LaneShape, Point, link
from warlog.client.drawing.points import directed_borders
from warlog.client.drawing.shaped.contacts import PLAIN_BORDER, apparent_border, shared_edges
from warlog.maps.geometry.polygons import Lands
from warlog.maps.graphs import Pair
from warlog.rules.board import Board


class Marks(NamedTuple):
    lanes: list[LaneShape]
    portals: list[BorderShape]
    barriers: list[BarrierShape]


def needed_marks(board: Board, lands: Lands, size: Point, shown: Sequence[BorderShape] = ()) -> Marks:
    """The borders in `shown` have a lane or a portal already."""
    shared, router = shared_edges(lands), LaneRouter(lands, size)
    lanes, portals = [], []
    for a, b in _unseen_borders(board, lands, shared, shown):
        if runs := router.runs(a, b, shared.get((min(a, b), max(a, b)))):
            lanes.append(LaneShape(**link(board, a, b), runs=[polyline(run) for run in runs]))
        else:
            portals.append(link(board, a, b))
    return Marks(lanes, portals, _barriers(board, lands, shared))


def _unseen_borders(
    board: Board, lands: Lands, shared: dict[Pair, BaseGeometry], shown: Sequence[BorderShape]
) -> list[Pair]:
    """Those that are one-way, or whose lands do not plainly touch. The shortest come first."""
    plain = {
        pair for pair, edge in shared.items() if edge.length >= PLAIN_BORDER and _is_two_way(board, *pair)
    }
    seen = plain | {(min(each["ends"]), max(each["ends"])) for each in shown}
    unseen = [ends for ends in directed_borders(board) if (min(ends), max(ends)) not in seen]
    middles = shapely.centroid(lands)
    return sorted(unseen, key=lambda ends: middles[ends[0]].distance(middles[ends[1]]))


def _barriers(board: Board, lands: Lands, shared: dict[Pair, BaseGeometry]) -> list[BarrierShape]:
    """A one-way border has a barrier too, with its lane's arrow across it."""
    seams = {pair: apparent_border(lands, pair, shared) for pair in shared if not _is_two_way(board, *pair)}
    return [
        BarrierShape(
            ends=pair, runs=[polyline(shapely.get_coordinates(line)) for line in shapely.get_parts(seam)]
        )
        for pair, seam in seams.items()
        if not seam.is_empty
    ]


def _is_two_way(board: Board, a: int, b: int) -> bool:
    return a in board.neighbours[b] and b in board.neighbours[a]
