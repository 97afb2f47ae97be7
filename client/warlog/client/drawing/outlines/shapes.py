"""What a browser is sent of a board. Coordinates are whole numbers, from the top left."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypedDict

from warlog.rules.board import Board

Point = tuple[int, int]
Polyline = Sequence[Point]


class TerritoryShape(TypedDict):
    name: str
    short: str
    code: str
    continent: int
    label: Point
    path: str  # for SVG, filled even-odd
    neighbours: tuple[int, ...]


class ContinentShape(TypedDict):
    name: str
    bonus: int
    outline: str
    caption: Point


class BorderShape(TypedDict):
    """A border that the land alone does not show."""

    ends: tuple[int, int]
    oneWay: bool  # from the first end to the second


class LaneShape(BorderShape):
    runs: list[Polyline]  # from coast to coast; a lane that wraps round the map's edge has two


class BarrierShape(TypedDict):
    """A wall between territories that touch. Only a lane or a portal leads across it."""

    ends: tuple[int, int]
    runs: list[Polyline]


class Outline(TypedDict):
    size: Point
    territories: list[TerritoryShape]
    continents: list[ContinentShape]
    lanes: list[LaneShape]
    portals: list[BorderShape]  # the borders that no lane could follow
    barriers: list[BarrierShape]


def territory_shape(
    board: Board, index: int, short: str, label: Point, rings: Iterable[Polyline]
) -> TerritoryShape:
    territory = board.territories[index]
    return TerritoryShape(
        name=territory.name,
        short=short,
        code=territory.code,
        continent=territory.continent,
        label=label,
        path=_svg_path(rings),
        neighbours=territory.neighbours,
    )


def continent_shape(board: Board, index: int, caption: Point, rings: Iterable[Polyline]) -> ContinentShape:
    continent = board.continents[index]
    return ContinentShape(
        name=continent.name, bonus=continent.bonus, outline=_svg_path(rings), caption=caption
    )


def link(board: Board, start: int, end: int) -> BorderShape:
    return BorderShape(ends=(start, end), oneWay=start not in board.neighbours[end])


def _svg_path(rings: Iterable[Polyline]) -> str:
    """In relative steps, which take half the room."""
    parts = []
    for ring in rings:
        steps = (f"{x - a} {y - b}" for (a, b), (x, y) in pairwise(ring) if (a, b) != (x, y))
        parts.append(f"M{ring[0][0]} {ring[0][1]}l{' '.join(steps)}z")
    return "".join(parts).replace(" -", "-")
