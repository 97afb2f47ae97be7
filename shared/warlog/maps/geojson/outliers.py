"""Brings far-off regions nearer and crops far-off parts, so that a map is not mostly empty sea."""

import numpy as np
import shapely
from shapely import MultiPolygon
from shapely.affinity import translate

from warlog.maps.geometry.polygons import Lands, as_lands, main_hulls, polygons_in, width_of
from warlog.maps.graphs import connected_parts

# As shares of the mainland's width:
_FAR, _BROUGHT_TO = 0.25, 0.06


def gathered(lands: Lands) -> tuple[Lands, list[int], list[int]]:
    """Also returns the regions that were moved nearer, and those that lost a far-off part."""
    groups, width = _groups(main_hulls(lands))
    lands, cropped = lands.copy(), []
    coast = shapely.STRtree(lands[groups[0]])
    for region in (region for group in groups[1:] for region in group):
        # On a map of South America, France is French Guiana.
        if ashore := [part for part in polygons_in(lands[region]) if coast.query(part, "intersects").size]:
            lands[region] = MultiPolygon(ashore)
            cropped.append(region)
    hulls = main_hulls(lands)
    groups, width = _groups(hulls)
    for group in groups:
        frame = shapely.box(*shapely.total_bounds(hulls[group]))
        for region in group:
            parts = polygons_in(lands[region])
            near = [part for part in parts if frame.distance(part.envelope) <= _FAR * width / 2]
            if len(near) < len(parts):
                lands[region] = MultiPolygon(near)
                cropped.append(region)
    mainland, *others = groups
    placed = shapely.GeometryCollection(list(shapely.convex_hull(lands[mainland])))
    for group in sorted(others, key=lambda group: shapely.distance(placed, hulls[group]).min()):
        way = shapely.shortest_line(shapely.GeometryCollection(list(lands[group])).convex_hull, placed)
        start, end = shapely.get_coordinates(way)
        if way.length > _BROUGHT_TO * width:
            shift = (end - start) * (1 - _BROUGHT_TO * width / way.length)
            lands[group] = as_lands(translate(land, *shift) for land in lands[group])
        placed = shapely.GeometryCollection([*placed.geoms, *shapely.convex_hull(lands[group])])
    return lands, sorted(region for group in others for region in group), sorted(set(cropped))


def _groups(hulls: Lands) -> tuple[list[list[int]], float]:
    """The regions that lie near each other, the mainland first, and the mainland's width."""
    centres = shapely.get_coordinates(shapely.centroid(hulls))
    inner = np.argsort(np.linalg.norm(centres - np.median(centres, axis=0), axis=1))[: len(hulls) // 2 + 1]
    width, boxes = width_of(hulls[inner]), shapely.envelope(hulls)
    while True:
        pairs = shapely.STRtree(boxes).query(boxes, "dwithin", _FAR * width).T.tolist()
        groups = sorted(connected_parts(len(hulls), pairs), key=lambda group: -len(group))
        if width_of(hulls[groups[0]]) <= width:
            return groups, width
        width = width_of(hulls[groups[0]])
