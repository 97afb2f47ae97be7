"""Chooses how large a canvas to grow a map on."""

from contextlib import suppress
from functools import lru_cache
from math import ceil, sqrt

from warlog.client.drawing.grow import MapGrower, NoRoomError
from warlog.client.drawing.picture import Picture
from warlog.client.drawing.points import starting_points
from warlog.rules.board import Board

# In cells for each territory, the sea included.
_MIN_CELLS = 37
_MIN_CELLS_WITH_NAMES = 45
_CELLS_WHEN_PANNING = 70
_PREFERRED_CELLS = 110
_MAX_CELLS = 280

_SMALLEST_WINDOW = 80, 20
_QUICK_TO_GROW = 80  # territories
_STRETCH = 1.6  # the most that a map is stretched to match the window's shape
_SHOWN_WITHOUT_PORTALS = 14  # a territory with more borders is given room for portals from the start


def grown_picture(board: Board, width: int, height: int | None) -> Picture:
    """A picture that fits if the map is small enough. Without a height, only the width is a limit."""
    count = len(board.territories)
    across, down = starting_points(board).std(axis=0).tolist()
    shape = 2 * min(max(across / down, 0.4), 3)  # columns for each row
    if height is None:
        rows = ceil(min(max(width / shape, count * _PREFERRED_CELLS / width), count * _MAX_CELLS / width))
        rows = min(rows, ceil(width / shape * _STRETCH * 2))
    else:
        rows = height

    def fitted(width: int, rows: int, with_names: bool) -> Picture | None:
        min_cells = _MIN_CELLS_WITH_NAMES if with_names else _MIN_CELLS
        if width * rows < count * min_cells or min(width // 2, rows) < 8:
            return None
        return _fitted(board, *_used_part(width, rows, count, shape), with_names)

    if picture := fitted(width, rows, with_names=True):
        return picture
    # A map that pans in the smallest window has names there, and a larger one must not take them away.
    if fitted(*_SMALLEST_WINDOW, with_names=False) and (picture := fitted(width, rows, with_names=False)):
        return picture

    area = count * (_PREFERRED_CELLS if height is None and width >= 110 else _CELLS_WHEN_PANNING)
    columns = round(sqrt(area * shape * 1.15))
    # Panning one way is much easier than two, and worth some stretching.
    if 0.72 * columns <= width <= 1.5 * columns:
        return _oversized(board, width, ceil(area / width), taller=True)
    if height and 0.72 * area / columns <= height <= 1.5 * area / columns:
        return _oversized(board, ceil(area / height), height, taller=False)
    return _oversized(board, columns, ceil(area / columns), taller=True)


def _used_part(width: int, height: int, count: int, shape: float) -> tuple[int, int]:
    """As much of the window as the map can use without being stretched or blown up too far."""
    wanted = count * _PREFERRED_CELLS
    columns = min(width, max(height * shape * _STRETCH, wanted / height))
    rows = min(height, max(columns / shape * _STRETCH, wanted / columns))
    scale = min(1.0, sqrt(count * _MAX_CELLS / (columns * rows)))
    return round(columns * scale), round(rows * scale)


@lru_cache(maxsize=8)
def _fitted(board: Board, width: int, height: int, with_names: bool) -> Picture | None:
    """The best of a few attempts, since a little more or less spacing can save several portals."""
    pictures: list[Picture] = []
    slots = _hubs(board)
    for tries, crowding in enumerate((1.0, 1.08, 0.92, 1.16, 0.85, 1.0)[: 2 + 400 // len(board.territories)]):
        if pictures and (tries >= 3 or len(pictures[-1].portals) <= 2 * tries):
            break
        try:
            pictures.append(MapGrower(board, width, height, slots, crowding, with_names).picture())
        except NoRoomError as error:
            if tries and len(error.portals) > 5:
                break
            slots = _with_more_slots(slots, error)
    return min(pictures, key=lambda picture: len(picture.portals), default=None)


@lru_cache(maxsize=8)
def _oversized(board: Board, width: int, height: int, taller: bool) -> Picture:
    """Always succeeds: territories, and with them the canvas, get larger until all portals fit."""
    slots, slack = _hubs(board), 1.0
    while True:
        more = slack * (1 + 12 * sum(slots.values()) / (width * height))
        wider = sqrt(more) if more > 1.5 else 1 if taller else more
        size = round(width * wider), round(height * more / wider)
        try:
            return _with_fewer_portals(board, MapGrower(board, *size, slots, 1.0, True).picture(), slots)
        except NoRoomError as error:
            slots = _with_more_slots(slots, error)
            if not error.portals:
                slack *= 1.4


def _with_fewer_portals(board: Board, picture: Picture, slots: dict[int, int]) -> Picture:
    """On a map of usual size, other spacings are worth trying to be rid of the last pair."""
    for crowding in (1.08, 0.92):
        if len(picture.portals) == 2 and len(board.territories) <= _QUICK_TO_GROW:
            with suppress(NoRoomError):
                other = MapGrower(board, picture.width, picture.height, slots, crowding, True).picture()
                picture = picture if other.portals else other
    return picture


def _hubs(board: Board) -> dict[int, int]:
    degrees = (len({*out, *back}) for out, back in zip(board.neighbours, board.approaches, strict=True))
    return {index: degree for index, degree in enumerate(degrees) if degree > _SHOWN_WITHOUT_PORTALS}


def _with_more_slots(slots: dict[int, int], error: NoRoomError) -> dict[int, int]:
    return slots | {
        index: max(count, slots.get(index, 0) * 3 // 2 + 1) for index, count in error.portals.items()
    }
