"""Adds lanes, portals and barriers wherever the land alone would mislead."""

import shapely
from shapely.geometry.base import BaseGeometry

from warlog.client.drawing.outlines.paths import polyline
from warlog.client.drawing.outlines.sea_lanes import LaneRouter
from warlog.client.drawing.outlines.shapes import BarrierShape, BorderShape, LaneShape, Point, link
from warlog.client.drawing.points import border_pairs
from warlog.client.drawing.shaped.contacts import PLAIN_BORDER, apparent_border, shared_edges
from warlog.maps.geometry.polygons import Lands
from warlog.maps.graphs import Pair
from warlog.rules.board import Board


class Marks:
    """`lanes` and `portals` start with those that have been chosen already."""

    def __init__(
        self, board: Board, lands: Lands, size: Point, lanes: list[LaneShape], portals: list[BorderShape]
    ) -> None:
        self._board, self._lands, self._shared = board, lands, shared_edges(lands)
        self.lanes, self.portals = [*lanes], [*portals]
        router = LaneRouter(lands, size)
        for a, b in self._unseen_borders():
            if runs := router.runs(a, b, self._shared_edge(a, b)):
                self.lanes.append(LaneShape(**link(board, a, b), runs=[polyline(run) for run in runs]))
            else:
                self.portals.append(link(board, a, b))
        self.barriers = self._barriers()

    def _unseen_borders(self) -> list[Pair]:
        """Those that are one-way, or whose lands do not plainly touch. The shortest come first."""
        board, middles = self._board, shapely.centroid(self._lands)
        shown = {tuple(sorted(each["ends"])) for each in (*self.lanes, *self.portals)}
        unseen = [
            (a, b) if b in board.neighbours[a] else (b, a)
            for a, b in border_pairs(board).tolist()
            if (a, b) not in shown and not (self._is_two_way(a, b) and self._plainly_touch(a, b))
        ]
        return sorted(unseen, key=lambda ends: middles[ends[0]].distance(middles[ends[1]]))

    def _barriers(self) -> list[BarrierShape]:
        """A one-way border has a barrier too, with its lane's arrow across it."""
        closed = (pair for pair in self._shared if not self._is_two_way(*pair))
        seams = {pair: apparent_border(self._lands, pair, self._shared) for pair in closed}
        return [
            BarrierShape(
                ends=pair, runs=[polyline(shapely.get_coordinates(line)) for line in shapely.get_parts(seam)]
            )
            for pair, seam in seams.items()
            if not seam.is_empty
        ]

    def _shared_edge(self, a: int, b: int) -> BaseGeometry | None:
        return self._shared.get((min(a, b), max(a, b)))

    def _plainly_touch(self, a: int, b: int) -> bool:
        edge = self._shared_edge(a, b)
        return edge is not None and edge.length >= PLAIN_BORDER

    def _is_two_way(self, a: int, b: int) -> bool:
        return a in self._board.neighbours[b] and b in self._board.neighbours[a]
