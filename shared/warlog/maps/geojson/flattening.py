"""Lays regions out flat with a map projection, north at the top."""

from functools import partial

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import MultiPolygon

from warlog.maps.geometry.polygons import Lands, as_lands, main_hulls

Points = NDArray[np.float64]

_WORLD = np.radians(65)  # if many regions lie further than this from the middle, it is a map of the world


def flattened(lands: Lands) -> Lands:
    """Coordinates that cannot be degrees are those of a national grid, which is flat already."""
    west, south, east, north = shapely.total_bounds(lands)
    if max(-west, east) > 361 or max(-south, north) > 90.5:
        return shapely.transform(lands, lambda points: points * (1, -1))
    lands = as_lands(map(_unwrapped, lands))
    places = _on_sphere(shapely.get_coordinates(shapely.centroid(main_hulls(lands))))
    middle = np.median(places, axis=0) + 1e-12
    middle /= np.linalg.norm(middle)
    is_world = np.quantile(places @ middle, 0.15) < np.cos(_WORLD)
    # A long edge along a parallel has to bend. Short ones are left alone.
    curved = lands if is_world else shapely.segmentize(lands, 0.5)
    return shapely.transform(curved, _miller if is_world else partial(_azimuthal, middle))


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
