"""Turns whatever shapes a board carries into lands that fit together, at one scale."""

from functools import lru_cache

import numpy as np
import shapely
from shapely.errors import GEOSException

from warlog.client.drawing.distances import Floats
from warlog.client.drawing.shaped.crowding import label_points, magnified, usual_gap
from warlog.client.drawing.shaped.tangles import is_tangled
from warlog.maps.geometry.polygons import (
    Lands,
    as_lands,
    as_multipolygon,
    land_of,
    largest_polygon,
    polygons_in,
    width_of,
)
from warlog.maps.geometry.tidying import fitted, simplified
from warlog.maps.shapes import shapes_of
from warlog.rules.board import Board

SPACING = 200  # the usual distance between labels; a phone shows it as 82 pixels during a turn

_BLOB_RADIUS = 0.3 * SPACING
_TOLERANCE = 1.0
_ISLET = 0.3 * SPACING  # a narrower part of a territory is not worth a larger frame
_MAX_EXTENT = 30 * SPACING  # times the square root of the number of territories
_MAX_COAST = 40 * SPACING  # for each territory
_THIN = 0.33  # the roundness of a strip seven times as long as it is wide; that of a disc is 1
_MUCH_ENCLOSED = 0.15  # as a share of the land
_GOLDEN_ANGLE = 2.4
_TANGLED = "they have too many rings, or cross too often"


class _UndrawableError(Exception):
    """The text says why."""


def lands_of(board: Board) -> Lands | None:
    """One for each territory, or None if the shapes make no map. Callers must not change the array."""
    return _lands_or_reason(board)[0]


def why_not_drawn(board: Board) -> str | None:
    return _lands_or_reason(board)[1]


@lru_cache(maxsize=8)
def _lands_or_reason(board: Board) -> tuple[Lands | None, str | None]:
    try:
        return _prepared(board), None
    except _UndrawableError as error:
        return None, str(error)
    except GEOSException:
        return None, _TANGLED


def _prepared(board: Board) -> Lands:
    shapes = shapes_of(board)
    if any(shapes) and is_tangled(shapes):
        raise _UndrawableError(_TANGLED)
    lands = _enough(as_lands(map(land_of, shapes)))
    scale = _scale_of(lands)
    lands = _in_proportion(_scaled(lands, scale))
    lands = _enough(_valid(as_lands(map(land_of, simplified(fitted(lands, _TOLERANCE), _TOLERANCE)))))
    lands = _complete(_with_blobs(board, _without_remote_islets(lands), scale))
    lands = _complete(_valid(magnified(lands)))
    lands = _in_proportion(shapely.coverage_simplify(_scaled(lands, _scale_of(lands)), _TOLERANCE))
    if _are_a_diagram(lands):
        raise _UndrawableError("they are thin lines, with no room for armies")
    return lands


def _enough(lands: Lands) -> Lands:
    if shapely.is_empty(lands).mean() > 0.5:
        raise _UndrawableError("fewer than half of the territories have one")
    return lands


def _complete(lands: Lands) -> Lands:
    if shapely.is_empty(lands).any():
        raise _UndrawableError("some lie on top of others")
    return lands


def _scale_of(lands: Lands) -> float:
    """What makes the usual distance between labels `SPACING`."""
    zoom = 100  # labels lie on whole numbers, and a map written by hand may be only 20 wide
    labels = label_points(_scaled(lands[~shapely.is_empty(lands)], zoom))
    return SPACING * zoom / max(usual_gap(labels), 1)


def _scaled(lands: Lands, scale: float) -> Lands:
    return shapely.transform(lands, lambda points: points * scale)


def _valid(lands: Lands) -> Lands:
    repaired = as_lands(map(as_multipolygon, shapely.make_valid(lands)))
    return fitted(repaired, _TOLERANCE / 10)


def _in_proportion(lands: Lands) -> Lands:
    solid = lands[~shapely.is_empty(lands)]
    if width_of(solid) > _MAX_EXTENT * len(solid) ** 0.5 or shapely.length(solid).mean() > _MAX_COAST:
        raise _UndrawableError("they are specks far apart, or their middles lie in a heap")
    return lands


def _are_a_diagram(lands: Lands) -> bool:
    """A railway map has thin lines that enclose much empty space, and no land to put a badge on."""
    mains = as_lands(map(largest_polygon, lands))
    roundness = np.median(4 * np.pi * shapely.area(mains) / shapely.length(mains) ** 2)
    network = shapely.union_all(lands).buffer(SPACING / 20, quad_segs=1)
    enclosed = sum(shapely.Polygon(ring).area for part in polygons_in(network) for ring in part.interiors)
    return bool(roundness < _THIN and enclosed > _MUCH_ENCLOSED * network.area)


def _without_remote_islets(lands: Lands) -> Lands:
    large = [part for land in lands for part in polygons_in(land) if part.area >= _ISLET**2]
    frame = shapely.box(*shapely.total_bounds([*large, *map(largest_polygon, lands)])).buffer(SPACING / 2)
    return as_lands(
        shapely.MultiPolygon([part for part in polygons_in(land) if frame.intersects(part)]) for land in lands
    )


def _with_blobs(board: Board, lands: Lands, scale: float) -> Lands:
    """A territory that has no shape, or whose shape lies under others, becomes a disc."""
    missing = shapely.is_empty(lands)
    if not missing.any():
        return lands
    places = dict(zip(np.flatnonzero(~missing).tolist(), label_points(lands[~missing]), strict=True))
    bounds = shapely.box(*shapely.total_bounds(lands))
    surroundings = bounds.buffer(bounds.length / 2)
    lands = lands.copy()
    for index in np.flatnonzero(missing).tolist():
        territory = board.territories[index]
        if territory.position and shapely.contains_xy(surroundings, *np.multiply(territory.position, scale)):
            wanted = np.multiply(territory.position, scale)
        else:
            beside = [places[other] for other in territory.neighbours if other in places]
            wanted = np.mean(beside or list(places.values()), axis=0)
        places[index] = _free_place(wanted, np.array(list(places.values())))
        lands[index] = shapely.Point(places[index]).buffer(_BLOB_RADIUS, quad_segs=6)
    return _valid(lands)


def _free_place(wanted: Floats, taken: Floats) -> Floats:
    """The first point on a spiral from `wanted` where a blob covers no label and meets no other blob."""
    turns = np.arange(10 * len(taken) + 10)  # each point that is taken blocks fewer than ten
    angles = turns * _GOLDEN_ANGLE
    spiral = wanted + _BLOB_RADIUS * turns[:, None] ** 0.6 * np.column_stack([np.cos(angles), np.sin(angles)])
    blocked = shapely.STRtree(np.asarray(shapely.points(spiral))).query(
        shapely.points(taken), "dwithin", 2.3 * _BLOB_RADIUS
    )[1]
    place: Floats = spiral[np.setdiff1d(turns, blocked)[0]]
    return place
