"""Magnifies tiny lands and crowded districts, until each land has room for its badge.

The whole map swells round them like a rubber sheet, so every land keeps the neighbours that it had.
"""

import numpy as np
import shapely
from numpy.typing import NDArray

from warlog.client.drawing.distances import Floats, distances_between
from warlog.maps.geometry.polygons import Lands, as_lands, label_point, largest_polygon

_LEAST_GAP = 0.45  # between labels, as a share of the gap if they were spread evenly over the map
_MAX_GAP = 1.5  # but at most this many times the usual gap, or a chain of islets would outgrow the map
_LEAST_RADIUS = 0.3  # of a land, as a share of the least gap
_STEPS = 40
_SWELLINGS_PER_STEP = 40
_MAX_UNBENT = 500  # islands, the largest first
_GROWTH = 0.25  # in one step; the sheet could fold if this came near 1


def label_points(lands: Lands) -> Floats:
    return np.array([label_point(land) for land in lands], float)


def usual_gap(points: Floats) -> float:
    """The median distance from a point to the nearest other, which a browser calls the spacing."""
    return float(np.median(_nearest(points)[1]))


def magnified(lands: Lands) -> Lands:
    """The edges have moved, and may cross a little."""
    labels = label_points(lands)
    even_gap = (shapely.GeometryCollection(lands.tolist()).convex_hull.area / len(lands)) ** 0.5
    least_gap = min(_LEAST_GAP * even_gap, _MAX_GAP * usual_gap(labels))
    lands = before = shapely.segmentize(lands, least_gap / 4)  # so that long edges can bend
    mains = as_lands(map(largest_polygon, lands))
    for _ in range(_STEPS):
        swellings = _swellings(labels, np.sqrt(shapely.area(mains) / np.pi), least_gap)
        if not len(swellings):
            break
        labels = _swollen(labels, swellings)
        lands, mains = (
            shapely.set_coordinates(each.copy(), _swollen(shapely.get_coordinates(each), swellings))
            for each in (lands, mains)
        )
    return _with_islets_unbent(before, lands, least_gap)


def _with_islets_unbent(before: Lands, after: Lands, least_gap: float) -> Lands:
    """Swellings stretch what lies between them. A small island gets back its shape, if there is room."""
    old_parts, parts = shapely.get_parts(before), shapely.get_parts(after)
    islands = shapely.get_parts(shapely.union_all(old_parts))
    island_of = shapely.STRtree(islands).query_nearest(
        shapely.point_on_surface(old_parts), all_matches=False
    )[1]
    tree = shapely.STRtree(parts.copy())
    for index in np.argsort(-shapely.area(islands), kind="stable")[:_MAX_UNBENT]:
        island, own = islands[index], np.flatnonzero(island_of == index)
        bent = shapely.MultiPolygon(parts[own].tolist())
        if not (least_gap / 10) ** 2 < bent.area < (2 * least_gap) ** 2:
            continue
        others = shapely.MultiPolygon(
            parts[np.setdiff1d(tree.query(bent, "dwithin", least_gap), own)].tolist()
        )
        strait = min(least_gap / 12, 0.9 * bent.distance(others))
        for shrinking in (1, 0.85, 0.7):
            zoom = shrinking * (bent.area / island.area) ** 0.5
            unbent = _moved(old_parts[own], island.centroid, bent.centroid, zoom)
            if not shapely.dwithin(shapely.multipolygons(unbent), others, strait):
                parts[own] = unbent
                break
    return shapely.set_coordinates(after.copy(), shapely.get_coordinates(parts))


def _moved(parts: Lands, start: shapely.Point, end: shapely.Point, zoom: float) -> Lands:
    return shapely.transform(parts, lambda points: (points - start.coords[0]) * zoom + end.coords[0])


def _nearest(points: Floats) -> tuple[NDArray[np.intp], Floats]:
    """For each point, the nearest other and the distance to it."""
    distances = distances_between(points, points)
    np.fill_diagonal(distances, np.inf)
    return distances.argmin(axis=1), distances.min(axis=1)


def _swellings(labels: Floats, radii: Floats, least_gap: float) -> Floats:
    """Rows of x, y, reach and growth, for the lands that are most in need."""
    nearest, gaps = _nearest(labels)
    centres = np.concatenate([labels, (labels + labels[nearest]) / 2])
    reaches = np.concatenate([1.5 * radii, 0.8 * gaps]).clip(min=1)
    sizes = np.concatenate([radii / _LEAST_RADIUS, gaps]) / least_gap
    chosen = np.argsort(sizes, kind="stable")[: min((sizes < 0.95).sum(), _SWELLINGS_PER_STEP)]
    centres, reaches = centres[chosen], reaches[chosen]
    # Swellings that lie on each other share their growth.
    overlap = (reaches**2 / (((centres[:, None] - centres) ** 2).sum(axis=2) + reaches**2)).sum(axis=1)
    return np.column_stack([centres, reaches, np.minimum(1.05 - sizes[chosen], _GROWTH) / overlap])


def _swollen(points: Floats, swellings: Floats) -> Floats:
    """Within its reach a swelling magnifies. Beyond, it only pushes land aside, and shrinks none."""
    x, y = points.T.copy()
    moved_x, moved_y = x.copy(), y.copy()
    for centre_x, centre_y, reach, growth in swellings:
        dx, dy = x - centre_x, y - centre_y
        push = growth / np.sqrt(1 + ((dx * dx + dy * dy) / reach**2) ** 2)
        moved_x += dx * push
        moved_y += dy * push
    return np.column_stack([moved_x, moved_y])
