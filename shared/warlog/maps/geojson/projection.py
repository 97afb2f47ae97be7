"""Lays regions out flat, with north at the top and no wide stretches of empty sea."""

from functools import partial

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import MultiPolygon
from shapely.affinity import translate

from warlog.maps.geometry.polygons import Lands, as_lands, largest_polygon, polygons_in, width_of
from warlog.maps.graphs import connected_parts

Points = NDArray[np.float64]

_WORLD = np.radians(65)  # if many regions lie further than this from the middle, it is a map of the world
# As shares of the mainland's width:
_FAR, _BROUGHT_TO = 0.25, 0.06


def projected(lands: Lands) -> Lands:
    """Coordinates that cannot be degrees are those of a national grid, which is flat already."""
    west, south, east, north = shapely.total_bounds(lands)
    if max(-west, east) > 361 or max(-south, north) > 90.5:
        return shapely.transform(lands, lambda points: points * (1, -1))
    lands = as_lands(map(_unwrapped, lands))
    places = _on_sphere(shapely.get_coordinates(shapely.centroid(_main_hulls(lands))))
    middle = np.median(places, axis=0) + 1e-12
    middle /= np.linalg.norm(middle)
    is_world = np.quantile(places @ middle, 0.15) < np.cos(_WORLD)
    # A long edge along a parallel has to bend. Short ones are left alone.
    curved = lands if is_world else shapely.segmentize(lands, 0.5)
    return shapely.transform(curved, _miller if is_world else partial(_azimuthal, middle))


def gathered(lands: Lands) -> tuple[Lands, list[int], list[int]]:
    """Also returns the regions that were moved nearer, and those that lost a far-off part."""
    groups, width = _groups(_main_hulls(lands))
    lands, cropped = lands.copy(), []
    coast = shapely.STRtree(lands[groups[0]])
    for region in (region for group in groups[1:] for region in group):
        # On a map of South America, France is French Guiana.
        if ashore := [part for part in polygons_in(lands[region]) if coast.query(part, "intersects").size]:
            lands[region] = MultiPolygon(ashore)
            cropped.append(region)
    hulls = _main_hulls(lands)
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


def _unwrapped(land: MultiPolygon) -> MultiPolygon:
    """A ring that steps from 179 to -179 crosses the date line, and not the whole world."""

    def continuous(ring: shapely.LinearRing) -> Points:
        points = shapely.get_coordinates(ring)
        longitudes = np.unwrap(points[:, 0], period=360)
        if abs(longitudes[-1] - longitudes[0]) < 180:  # or else it goes round a pole
            points[:, 0] = longitudes - 360 * round(longitudes.mean() / 360)
        return points

    if land.bounds[2] - land.bounds[0] < 180:
        return land
    return MultiPolygon(
        [(continuous(part.exterior), [*map(continuous, part.interiors)]) for part in land.geoms]
    )


def _main_hulls(lands: Lands) -> Lands:
    return shapely.convex_hull(as_lands(map(largest_polygon, lands)))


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


def _on_sphere(degrees: Points) -> Points:
    longitude, latitude = np.radians(degrees).T
    return np.stack(
        [np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)], axis=1
    )


def _azimuthal(middle: Points, degrees: Points) -> Points:
    """Lambert's equal-area projection, which has no seam at longitude 180."""
    longitude = np.arctan2(middle[1], middle[0])
    east = np.array([-np.sin(longitude), np.cos(longitude), 0])
    places = _on_sphere(degrees)
    stretch = np.sqrt(2 / np.maximum(1 + places @ middle, 1e-6))
    return np.stack([places @ east * stretch, places @ np.cross(east, middle) * stretch], axis=1)


def _miller(degrees: Points) -> Points:
    longitude, latitude = np.radians(degrees).T
    return np.stack([longitude, -1.25 * np.arcsinh(np.tan(0.8 * latitude))], axis=1)
