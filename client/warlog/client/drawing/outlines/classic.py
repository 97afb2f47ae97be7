"""The outline of the classic board, read from classic-world.json.

Its coasts and most of its borders are simplified from Natural Earth (public domain).
"""

import json
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from warlog.client.drawing.outlines.shapes import (
    LaneShape,
    Outline,
    Point,
    Polyline,
    continent_shape,
    link,
    territory_shape,
)
from warlog.rules.board import Board

_SCALE = 2  # whole numbers at the file's own scale would look jagged from close up
_CURVE_STEPS = 16
_SHORT_NAMES = {
    "NWT": "NW Territory",
    "WUS": "Western US",
    "EUS": "Eastern US",
    "CAM": "C. America",
    "GBR": "Britain",
    "NEU": "N. Europe",
    "WEU": "W. Europe",
    "SEU": "S. Europe",
    "NAF": "N. Africa",
    "EAF": "E. Africa",
    "SAF": "S. Africa",
    "WAU": "W. Australia",
    "EAU": "E. Australia",
}


def classic_outline(board: Board) -> Outline:
    world = json.loads(files(__package__).joinpath("classic-world.json").read_bytes())
    size = _point(world["size"])
    lands = [world["territories"][territory.code] for territory in board.territories]
    continents = [world["continents"][lands[members[0]]["continent"]] for members in board.members]
    codes = [territory.code for territory in board.territories]
    return Outline(
        size=size,
        territories=[
            territory_shape(
                board,
                index,
                _SHORT_NAMES.get(code, land["name"]),
                _point(land["label"]),
                _rings(land["path"]),
            )
            for index, (code, land) in enumerate(zip(codes, lands, strict=True))
        ],
        continents=[
            continent_shape(board, index, _point(continent["caption"]), _rings(continent["outline"]))
            for index, continent in enumerate(continents)
        ],
        lanes=[
            LaneShape(**link(board, *map(codes.index, lane["between"])), runs=_runs(lane, size[0]))
            for lane in world["lanes"]
        ],
        portals=[],
        barriers=[],
    )


def _point(pair: Sequence[float | str]) -> Point:
    return round(float(pair[0]) * _SCALE), round(float(pair[1]) * _SCALE)


def _rings(path: str) -> list[Polyline]:
    return [[_point(pair.split(",")) for pair in ring.strip("Z ").split()] for ring in path.split("M")[1:]]


def _runs(lane: dict[str, Any], width: int) -> list[Polyline]:
    points = [_point(pair) for pair in lane["points"]]
    if lane.get("wraps"):
        west, east = points
        return [[west, (0, west[1])], [(width, east[1]), east]]
    if len(points) == 2:
        return [points]
    return [[_on_curve(points, step / _CURVE_STEPS) for step in range(_CURVE_STEPS + 1)]]


def _on_curve(controls: Polyline, along: float) -> Point:
    left = 1 - along
    weights = (left**3, 3 * left**2 * along, 3 * left * along**2, along**3)
    x, y = (sum(w * point[axis] for w, point in zip(weights, controls, strict=True)) for axis in (0, 1))
    return round(x), round(y)
