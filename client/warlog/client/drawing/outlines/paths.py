"""From Shapely's polygons and lines to the parts of an outline, for grown and shaped boards alike."""

from collections import Counter
from collections.abc import Sequence

import shapely

from warlog.client.drawing.names import shortened_name, text_width
from warlog.client.drawing.outlines.shapes import (
    ContinentShape,
    Point,
    Polyline,
    TerritoryShape,
    continent_shape,
    territory_shape,
)
from warlog.client.drawing.points import Points
from warlog.maps.geometry.polygons import Lands, as_lands, label_point, shape_of
from warlog.rules.board import Board

_SHORT_NAME = 13


def territory_shapes(board: Board, lands: Lands) -> list[TerritoryShape]:
    return [
        territory_shape(board, index, short, label_point(lands[index]), shape_of(lands[index]))
        for index, short in enumerate(_short_names(board))
    ]


def continent_lands(board: Board, lands: Lands) -> Lands:
    return as_lands(shapely.union_all(lands[list(members)]) for members in board.members)


def continent_shapes(board: Board, continents: Lands, captions: Sequence[Point]) -> list[ContinentShape]:
    return [
        continent_shape(board, index, caption, shape_of(continents[index]))
        for index, caption in enumerate(captions)
    ]


def polyline(points: Points) -> Polyline:
    """In whole numbers, and with only the points that matter."""
    line = shapely.simplify(shapely.LineString(points), 1)
    return [(round(x), round(y)) for x, y in shapely.get_coordinates(line).tolist()]


def _short_name(name: str, common_words: set[str]) -> str:
    """A word that many names have, such as "County", is the first to go."""
    if text_width(name) > _SHORT_NAME:
        name = " ".join(word for word in name.split() if word not in common_words) or name
    return shortened_name(name, _SHORT_NAME)


def _short_names(board: Board) -> list[str]:
    word_uses = Counter(word for territory in board.territories for word in set(territory.name.split()))
    common = {word for word, uses in word_uses.items() if uses > max(len(board.territories) / 4, 4)}
    names = [_short_name(territory.name, common) for territory in board.territories]
    uses = Counter(names)
    return [
        name if uses[name] == 1 else land.code for name, land in zip(names, board.territories, strict=True)
    ]
