"""Makes rough polygons fit together exactly, and simplifies them until a board can carry them."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import MultiPolygon, Polygon

from warlog.maps.geometry.polygons import (
    Lands,
    as_lands,
    land_of,
    largest_polygon,
    polygons_in,
    shape_of,
    width_of,
)
from warlog.maps.shapes import MAX_RINGS, MAX_RINGS_EACH, USUAL_SHAPE_BYTES, Shape, pack_shapes
from warlog.rules.board import MAX_SHAPE_BYTES

_BYTES_EACH = 450  # for each territory of a map that is larger than usual
_SPECK = 4  # an islet or a pond that is narrower than this many tolerances is left out


def fitted(lands: Lands, gap: float) -> Lands:
    """Edges within `gap` of each other become one. Where lands overlap, the smaller keeps the ground."""
    order = np.argsort(shapely.area(lands), kind="stable")  # "min_area" would go by the area given out so far
    cleaned = lands.copy()
    cleaned[order] = shapely.coverage_clean(
        lands[order], gap_width=3 * gap, snapping_distance=gap, merge_strategy="min_index"
    )
    return cleaned


def simplified(lands: Lands, tolerance: float, budget: int | None = None) -> list[Shape]:
    """The lands must fit together, and still do afterwards. The tolerance grows until the budget is met."""
    budget = budget or min(max(USUAL_SHAPE_BYTES, _BYTES_EACH * len(lands)), MAX_SHAPE_BYTES)
    while True:
        lands = _without_specks(lands, (_SPECK * tolerance) ** 2)
        solid = ~shapely.is_empty(lands)
        lands[solid] = shapely.coverage_simplify(lands[solid], tolerance)
        shapes = [shape_of(land) for land in lands]
        if len(pack_shapes(shapes)) <= budget and sum(map(len, shapes)) <= MAX_RINGS:
            return shapes
        tolerance *= 1.5


def within_limit(shapes: Sequence[Shape]) -> list[Shape]:
    lands = as_lands(map(land_of, shapes))
    return simplified(fitted(lands, 0), max(1, width_of(lands) / 4_000), MAX_SHAPE_BYTES)


def _without_specks(lands: Lands, least: float) -> Lands:
    """Each land keeps its largest part, and any hole in which another's largest part lies."""
    enclaves = shapely.STRtree(shapely.point_on_surface(as_lands(map(largest_polygon, lands))))

    def filled(part: Polygon) -> Polygon:
        holes = (Polygon(ring) for ring in part.interiors)
        kept = [hole for hole in holes if hole.area >= least or enclaves.query(hole, "contains").size]
        return Polygon(part.exterior, [hole.exterior for hole in kept])

    def plainer(land: MultiPolygon) -> MultiPolygon:
        parts = sorted(polygons_in(land), key=lambda part: -part.area)[: MAX_RINGS_EACH // 2]
        return MultiPolygon([filled(part) for part in parts if part is parts[0] or part.area >= least])

    return as_lands(map(plainer, lands))
