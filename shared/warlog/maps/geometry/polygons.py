"""Between a board's shapes and Shapely's polygons."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from warlog.maps.graphs import Pair
from warlog.maps.shapes import Point, Shape

Lands = NDArray[Any]  # of Shapely polygons, one for each territory; Shapely works on a whole array at once


def as_lands(geometries: Iterable[BaseGeometry]) -> Lands:
    return np.fromiter(geometries, dtype=object)


def polygons_in(geometry: BaseGeometry) -> list[Polygon]:
    """Without the points and lines that a collection may hold."""
    if isinstance(geometry, Polygon):
        return [] if geometry.is_empty else [geometry]
    return [polygon for part in getattr(geometry, "geoms", ()) for polygon in polygons_in(part)]


def as_multipolygon(geometry: BaseGeometry) -> MultiPolygon:
    """All its polygons as one geometry."""
    return MultiPolygon(polygons_in(geometry))


def largest_polygon(geometry: BaseGeometry) -> Polygon:
    return max(polygons_in(geometry), key=lambda polygon: polygon.area, default=Polygon())


def main_hulls(lands: Lands) -> Lands:
    """The convex hull of each land's largest part."""
    return shapely.convex_hull(as_lands(map(largest_polygon, lands)))


def without_islets(land: BaseGeometry, times_smaller: int) -> MultiPolygon:
    """An islet is a part that is more than so many times smaller than the largest."""
    least = largest_polygon(land).area / times_smaller
    return MultiPolygon([part for part in polygons_in(land) if part.area >= least])


def pairs_within(lands: Lands, distance: float) -> list[Pair]:
    """Each once, the lower number first."""
    first, second = shapely.STRtree(lands).query(lands, "dwithin", distance).tolist()
    return sorted((a, b) for a, b in zip(first, second, strict=True) if a < b)


def width_of(lands: Lands) -> float:
    """Or the height, if that is more."""
    left, top, right, bottom = shapely.total_bounds(lands)
    return float(max(right - left, bottom - top))


def land_of(shape: Shape) -> MultiPolygon:
    """Valid, whatever the rings are."""
    if len(shape) < 2:
        return as_multipolygon(shapely.make_valid(Polygon(*shape)))
    half = len(shape) // 2
    return as_multipolygon(land_of(shape[:half]).symmetric_difference(land_of(shape[half:])))


def shape_of(land: BaseGeometry) -> Shape:
    """Rounded to whole numbers, with the largest part first."""
    polygons = sorted(polygons_in(land), key=lambda polygon: -polygon.area)
    rings = (ring for polygon in polygons for ring in (polygon.exterior, *polygon.interiors))
    return [[(round(x), round(y)) for x, y in shapely.get_coordinates(ring)[:-1].tolist()] for ring in rings]


def label_point(land: BaseGeometry) -> Point:
    """Far from the edge of the largest part, leaning towards its middle."""
    main = largest_polygon(land)
    widest = shapely.maximum_inscribed_circle(main, main.area**0.5 / 30)
    middle = main.centroid
    is_deep = main.contains(middle) and main.boundary.distance(middle) >= 0.7 * widest.length
    x, y = (middle if is_deep else widest).coords[0]
    return round(x), round(y)
