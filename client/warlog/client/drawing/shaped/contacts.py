"""Finds where lands touch, or look as if they did."""

import shapely
from shapely.geometry.base import BaseGeometry

from warlog.client.drawing.shaped.lands import SPACING
from warlog.maps.geometry.polygons import Lands, pairs_within
from warlog.maps.graphs import Pair

_NEAR = 0.06 * SPACING  # on a phone, the lines of two coasts fill a strait that is narrower than this
PLAIN_BORDER = 0.12 * SPACING  # a shorter shared edge could be taken for a corner
_SPECK = _NEAR / 3  # and one shorter than this is a corner to any eye
_WEDGE = 6 * _NEAR  # lands that stay near for this long look joined, even with a sliver of a third between


def shared_edges(lands: Lands) -> dict[Pair, BaseGeometry]:
    """For each pair of near lands, the lines that they share, which may be none."""
    edges = shapely.boundary(lands)
    return {
        (a, b): shapely.line_merge(edges[a].intersection(edges[b])) for a, b in pairs_within(lands, _NEAR)
    }


def apparent_border(lands: Lands, pair: Pair, shared: dict[Pair, BaseGeometry]) -> BaseGeometry:
    """The lines along which two near lands seem to touch. Empty if they only meet at a corner, inland."""
    own, other = pair if lands[pair[0]].area < lands[pair[1]].area else pair[::-1]
    close: BaseGeometry = shapely.line_merge(
        lands[own].boundary.intersection(lands[other].buffer(_NEAR, quad_segs=3))
    )
    thirds = [edge for ends, edge in shared.items() if own in ends and other not in ends]
    facing = shapely.line_merge(close.difference(shapely.union_all(thirds).buffer(0.01, quad_segs=1)))
    if close.length - facing.length >= _WEDGE:
        return close
    return facing if facing.length >= _SPECK else shapely.MultiLineString()
