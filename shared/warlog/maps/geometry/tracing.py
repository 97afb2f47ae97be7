"""Turns a grid of numbered pixels into polygons, and back."""

from collections import defaultdict

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import MultiPolygon, Polygon

from warlog.maps.geometry.polygons import Lands, as_lands, width_of

Grid = NDArray[np.int32]  # rows of pixels, each a territory or SEA
SEA = -1


def trace(grid: Grid, count: int) -> Lands:
    """The land of each of `count` territories. Every pixel's corner on an edge is a point of its ring."""
    padded = np.pad(grid, 1, constant_values=SEA)
    upright = np.argwhere(padded[1:-1, :-1] != padded[1:-1, 1:])[:, ::-1]
    level = np.argwhere(padded[:-1, 1:-1] != padded[1:, 1:-1])[:, ::-1]
    edges = [
        np.stack([starts, starts + step], axis=1) for starts, step in ((upright, (0, 1)), (level, (1, 0)))
    ]
    faces = shapely.get_parts(shapely.polygonize(np.asarray(shapely.linestrings(np.concatenate(edges)))))
    x, y = shapely.get_coordinates(shapely.point_on_surface(faces)).astype(int).T
    parts: dict[int, list[Polygon]] = defaultdict(list)
    for territory, face in zip(grid[y, x].tolist(), faces, strict=True):
        parts[territory].append(face)
    return as_lands(MultiPolygon(parts[territory]) for territory in range(count))


def rasterised(lands: Lands, side: int) -> Grid:
    """A square of so many pixels that holds all the lands."""
    left, top, _, _ = shapely.total_bounds(lands)
    y, x = (np.mgrid[:side, :side] + 0.5) * width_of(lands) / side
    grid = np.full((side, side), SEA, np.int32)
    for territory, land in enumerate(lands):
        grid[shapely.contains_xy(land, left + x, top + y)] = territory
    return grid
