"""Finds the territories' shapes in the picture of a Domination or Conquest map.

An `InputError` says why a picture cannot be used.
"""

import math
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image
from shapely import MultiPolygon, Polygon

from warlog.maps.draft import Draft
from warlog.maps.geometry.polygons import as_lands, as_multipolygon, label_point, land_of, polygons_in
from warlog.maps.geometry.tidying import fitted, simplified
from warlog.maps.geometry.tracing import SEA, Grid, trace
from warlog.rules.errors import InputError

MAX_PIXELS = 25_000_000

Mask = NDArray[np.bool_]

_FORMATS = ("BMP", "GIF", "JPEG", "PNG")
_TRACED_PIXELS = 2_500_000  # a larger picture is scaled down first
_MAX_EDGES = 400_000  # between unlike pixels; a photograph has more
_UNITS = 6  # of a board, for each pixel
_LEAST_FOUND = 0.8  # the share of the territories that a usable picture shows
_DOMINATION_LINE, _CONQUEST_LINE = 4, 10  # the widest line between two territories, in pixels
_WHITE, _BLACK = 235, 90  # every colour channel is above the first, or below the second
_NEAR_MISS = 4  # how far a Conquest point may lie from its white region, in pixels


def read_domination_picture(draft: Draft, path: Path, ids: Sequence[int]) -> None:
    """A pixel's blue value is the id of its country."""
    picture, step = _open(path)
    blue = np.asarray(picture.getchannel("B"))[::step, ::step]
    territory_of = np.full(256, SEA, np.int32)
    for territory, number in enumerate(ids):
        if 0 <= number < 255:
            territory_of[number] = territory
    grid = territory_of[blue]
    unknown = (grid == SEA) & (blue != 255)
    if unknown.sum() > (grid != SEA).sum():
        raise InputError("its colours are not the ids of the countries.")
    _set_shapes(draft, _joined(draft, grid, grid == SEA, _DOMINATION_LINE), step)


def read_conquest_picture(draft: Draft, path: Path) -> None:
    """A territory is the white region round its x and y."""
    picture, step = _open(path)
    pixels = np.asarray(picture.reduce(step))
    white = _trace(np.where(pixels.min(axis=2) > _WHITE, 0, SEA).astype(np.int32), 1)[0]
    regions = polygons_in(white)
    tree = shapely.STRtree(regions)
    found: dict[int, int] = {}
    for territory, land in enumerate(draft.territories):
        if land.position:
            point = shapely.Point((np.array(land.position, float) + 0.5) / step)
            if near := tree.query_nearest(point, _NEAR_MISS).tolist():
                found[territory] = near[0]
    uses = Counter(found.values())
    grid = np.full(pixels.shape[:2], SEA, np.int32)
    for territory, region in found.items():
        if uses[region] == 1:  # or else a line has a gap, and nobody can tell whose the land is
            left, top, right, bottom = map(int, regions[region].bounds)
            y, x = np.mgrid[top:bottom, left:right] + 0.5
            grid[top:bottom, left:right][shapely.contains_xy(regions[region], x, y)] = territory
    _set_shapes(draft, _joined(draft, grid, pixels.max(axis=2) < _BLACK, _CONQUEST_LINE), step)


def _open(path: Path) -> tuple[Image.Image, int]:
    """The picture, and by how much to scale it down."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as picture:
            if (size := picture.width * picture.height) > MAX_PIXELS:
                raise Image.DecompressionBombError
            return picture.convert("RGB"), math.ceil(math.sqrt(size / _TRACED_PIXELS))
    except Image.DecompressionBombError:
        raise InputError(f"it is too large. The limit is {MAX_PIXELS // 1_000_000} megapixels.") from None
    except (OSError, SyntaxError, ValueError):
        raise InputError("it is damaged, or is no BMP, GIF, JPEG or PNG picture.") from None


def _trace(grid: Grid, count: int) -> Sequence[MultiPolygon]:
    if sum(np.count_nonzero(np.diff(grid, axis=axis)) for axis in (0, 1)) > _MAX_EDGES:
        raise InputError("it has too much fine detail to be a picture of flat regions.")
    return list(trace(grid, count))


def _joined(draft: Draft, grid: Grid, lines: Mask, widest: int) -> Grid:
    """Shares each line between two neighbours out to them. One between others stays, as a river would."""
    count = len(draft.territories)
    bordering = np.zeros((count + 1, count + 1), bool)  # the last row and column are the sea's
    for territory, land in enumerate(draft.territories):
        others = list(land.neighbours - {territory})
        bordering[territory, others] = bordering[others, territory] = True
    for _ in range(2):  # along the rows, and then along the columns
        columns = np.arange(grid.shape[1], dtype=np.int32)
        is_gap = lines & (grid == SEA)
        before = np.maximum.accumulate(np.where(is_gap, 0, columns), axis=1)
        after = np.minimum.accumulate(np.where(is_gap, columns[-1], columns)[:, ::-1], axis=1)[:, ::-1]
        left, right = (np.take_along_axis(grid, ends, axis=1) for ends in (before, after))
        closes = is_gap & (after - before <= widest + 1) & bordering[left, right]
        grid = np.where(closes, np.where(columns - before <= after - columns, left, right), grid).T
        lines = lines.T
    return grid


def _set_shapes(draft: Draft, grid: Grid, step: int) -> None:
    count = len(draft.territories)
    lands = as_lands(map(_smoothed, _trace(grid, count)))
    found = np.count_nonzero(~shapely.is_empty(lands))
    if found < _LEAST_FOUND * count:
        raise InputError(f"it shows only {found:,} of the {count:,} territories.")
    shapes = simplified(fitted(lands, _UNITS / 2), _UNITS * 0.5)
    for territory, shape in zip(draft.territories, shapes, strict=True):
        # The file's own point often lies outside the shape.
        if not (land := land_of(shape)).is_empty:
            territory.shape, territory.position = shape, label_point(land)
        elif territory.position:
            x, y = (axis * _UNITS // step for axis in territory.position)
            territory.position = x, y


def _smoothed(land: MultiPolygon) -> MultiPolygon:
    """In a board's units, without the stair steps of pixels."""

    def smooth(ring: shapely.LinearRing) -> NDArray[np.float64]:
        points = shapely.get_coordinates(ring)[:-1] * _UNITS
        for _ in range(3):
            points = (np.roll(points, 1, axis=0) + 2 * points + np.roll(points, -1, axis=0)) / 4
        return points

    parts = [Polygon(smooth(part.exterior), [*map(smooth, part.interiors)]) for part in land.geoms]
    return as_multipolygon(shapely.make_valid(MultiPolygon(parts), method="structure"))
