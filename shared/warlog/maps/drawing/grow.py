"""Grows the picture of any board from its points.

Every territory settles on a box for its label. Short borders become bridges of land and long ones
reserve a lane. Then the land spreads wherever it would touch no stranger, and whatever border is
still not shown gets a pair of portals.
"""

from collections import Counter
from functools import lru_cache
from math import ceil, hypot, sqrt

from attrs import evolve, frozen

from warlog.maps.drawing.coast import coast_pixels
from warlog.maps.drawing.ground import Ground
from warlog.maps.drawing.lanes import Route, find_route, reserve, shortened
from warlog.maps.drawing.names import text_width
from warlog.maps.drawing.picture import Cell, Label, Lane, Picture, Portal
from warlog.maps.drawing.points import Points, border_pairs, spread, starting_points
from warlog.maps.drawing.signs import SMALLEST_LABEL, place_captions, place_labels, place_portal, short_code
from warlog.maps.drawing.smooth import smooth_borders
from warlog.rules.board import Board

Border = tuple[int, int]  # if it is one-way, from the first to the second

# In cells for each territory, the sea included.
TIGHTEST = 37
_FOR_NAMES = 72
_LOOSEST = 280
_WHEN_PANNING = (64, 110)  # in a narrow window, and in a wide one

_SLOT = 8  # columns for the longest portal and a space
_SHOWN_WITHOUT_PORTALS = 12  # a territory with more borders is given room for portals from the start


@frozen
class Canvas:
    width: int
    height: int


class NoRoomError(Exception):
    """With how many portals each territory that could not hold its own has; none if the canvas is full."""

    def __init__(self, portals: dict[int, int]) -> None:
        self.portals = portals


def grown_picture(board: Board, width: int, height: int | None) -> Picture:
    """One that fits if the map is small enough. Without a height, only the width is a limit."""
    count, shape = len(board.territories), _shape(board)
    if height is None:
        rows = ceil(min(max(width / shape, count * 90 / width), count * _LOOSEST / width))
        height = rows if width / rows > shape / 2.5 else 0
    if width * height >= count * TIGHTEST and min(width // 2, height) >= 8:
        picture = _fitted(board, _within(width, height, count, shape))
        if picture:
            return picture
    area = count * _WHEN_PANNING[width >= 110]
    columns = round(sqrt(area * shape * 1.15))
    # Panning one way is much easier than two, and worth some stretching.
    if 0.72 * columns <= width <= 1.5 * columns:
        columns = width
    elif height and 0.72 * area / columns <= height <= 1.5 * area / columns:
        return _roomy(board, Canvas(ceil(area / height), height))
    return _roomy(board, Canvas(columns, ceil(area / columns)))


def _within(width: int, height: int, count: int, shape: float) -> Canvas:
    """As much of the window as the map can use without being stretched or blown up too far."""
    wanted = count * 120
    columns = min(width, max(height * shape * 1.6, wanted / height))
    rows = min(height, max(columns / shape * 1.6, wanted / columns))
    scale = min(1.0, sqrt(count * _LOOSEST / (columns * rows)))
    return Canvas(round(columns * scale), round(rows * scale))


@lru_cache(maxsize=8)
def _points(board: Board) -> Points:
    return starting_points(board)


def _shape(board: Board) -> float:
    """Columns for each row."""
    across, down = _points(board).std(axis=0).tolist()
    return float(2 * min(max(across / down, 0.4), 3))


@lru_cache(maxsize=8)
def _fitted(board: Board, canvas: Canvas) -> Picture | None:
    """The best of a few tries, since a little more or less spacing can save several portals."""
    pictures: list[Picture] = []
    for crowding in (1.0, 1.08, 0.92, 1.16, 0.85)[: 1 + 300 // len(board.territories)]:
        try:
            pictures.append(_Growth(board, canvas, {}, crowding).picture())
        except NoRoomError:
            continue
        if not pictures[-1].portals:
            break
    return min(pictures, key=lambda picture: len(picture.portals), default=None)


@lru_cache(maxsize=8)
def _roomy(board: Board, canvas: Canvas) -> Picture:
    """Always succeeds: territories, and with them the canvas, get larger until all portals fit."""
    degrees = Counter(border_pairs(board).ravel().tolist())
    slots = {t: degree - 2 for t, degree in degrees.items() if degree > _SHOWN_WITHOUT_PORTALS}
    slack = 1.0
    while True:
        extra = sum(1.5 * columns * rows for columns, rows in map(_portal_box, slots.values()))
        scale = slack * sqrt(1 + extra / (canvas.width * canvas.height))
        larger = Canvas(round(canvas.width * scale), round(canvas.height * scale))
        try:
            return _Growth(board, larger, slots, 1.0).picture()
        except NoRoomError as error:
            slots |= {t: max(portals, slots.get(t, 0)) + 1 for t, portals in error.portals.items()}
            if not error.portals:
                slack *= 1.2


def _portal_box(slots: int) -> Cell:
    """Columns and rows for a label with so many portals beneath it."""
    across = ceil(sqrt(slots / 3))
    return across * _SLOT + 2, ceil(slots / across) + 3


class _Growth:
    def __init__(self, board: Board, canvas: Canvas, slots: dict[int, int], crowding: float) -> None:
        self.board, self.slots, self.crowding = board, slots, crowding
        count = len(board.territories)
        self.room = canvas.width * canvas.height / count
        self.with_names = self.room >= _FOR_NAMES
        self.spacing = sqrt(2 * self.room) * 0.8  # between neighbours, in columns
        pairs = [(a, b) for a, b in border_pairs(board).tolist()]
        self.borders = [(a, b) if b in board.neighbours[a] else (b, a) for a, b in pairs]
        self.centres = self._centres(canvas)
        self.borders.sort(key=self._length)
        may_touch: list[set[int]] = [set() for _ in range(count)]
        self.overland = set(filter(self._is_overland, self.borders))
        for a, b in self.overland:
            may_touch[a].add(b)
            may_touch[b].add(a)
        self.ground = Ground(canvas.width, canvas.height, may_touch)
        self.routes: dict[Border, Route] = {}

    def picture(self) -> Picture:
        ground = self.ground
        pinned = self._settle()
        boxes = set().union(*ground.lands)
        self._link()
        strait = 1 if self.room < 50 else 2
        for _ in range(2):
            ground.grow(self.centres, self.spacing * 0.58, strait)
            self._tidy_routes()
        ground.fill_ponds(round(self.room / 6))
        self._tidy_routes()
        smooth_borders(ground, self.centres, boxes | self._landings())
        self._tidy_routes()
        for border in self._unshown():
            self._route(border)

        labels = place_labels(self.board, ground, self.with_names, pinned)
        taken = self._landings() | {
            ground.at(label.column + x, label.row + y)
            for label in labels
            for x in range(label.width)
            for y in (0, 1)
        }
        portals = self._portals(taken)
        captions = place_captions(self.board, ground, self.with_names)
        lanes = (
            Lane(*border, tuple(map(ground.cell, route)), self._is_one_way(border))
            for border, route in self.routes.items()
        )
        return Picture(coast_pixels(ground, taken), tuple(labels), tuple(lanes), tuple(captions), portals)

    def _centres(self, canvas: Canvas) -> list[Cell]:
        # Names make territories wider than they are tall, so a row counts for more.
        row = 2.4 if self.with_names else 2.0
        left, top = max(3.0, self.spacing * 0.5), max(1.4, self.spacing * 0.24)
        size = (max(canvas.width - 2 * left, 1), max(canvas.height - 2 * top, 1) * row)
        spacing = self.spacing * sqrt(row / 2) * self.crowding
        points = spread(_points(self.board), border_pairs(self.board), size, spacing)
        return [(round(left + x), round(top + y / row)) for x, y in points.tolist()]

    def _length(self, border: Border) -> float:
        """As a multiple of the usual one."""
        (x, y), (other_x, other_y) = (self.centres[end] for end in border)
        return hypot(x - other_x, 2 * (y - other_y)) / self.spacing

    def _is_one_way(self, border: Border) -> bool:
        return border[0] not in self.board.neighbours[border[1]]

    def _is_overland(self, border: Border) -> bool:
        """One-way borders need a lane for their arrow, and a lone link between continents is a crossing."""
        a, b = (self.board.territories[end] for end in border)
        if self._is_one_way(border):
            return False
        return a.continent == b.continent or not set(a.neighbours).isdisjoint(b.neighbours)

    def _settle(self) -> dict[int, Label]:
        """Returns the labels that must stay at the top of their boxes, to leave room for portals."""
        pinned = {}
        for index in sorted(range(len(self.centres)), key=lambda t: (-self.slots.get(t, 0), self.centres[t])):
            code = short_code(self.board.territories[index].code)
            width = max(7 if self.room > 100 else 6 if self.with_names else SMALLEST_LABEL, text_width(code))
            size = _portal_box(self.slots[index]) if index in self.slots else (width, 2)
            if not self.ground.settle(index, self.centres[index], size):
                raise NoRoomError({})
            column, row = self.ground.cell(min(self.ground.lands[index]))
            self.centres[index] = (column + size[0] // 2, row + size[1] // 2)
            if index in self.slots:
                pinned[index] = Label(column + (size[0] - width) // 2, row, width, code)
        return pinned

    def _link(self) -> None:
        """Shortest first, so that it is the long borders that are left to portals."""
        for border in self.borders:
            a, b = border
            if b in self.ground.touching(a):
                continue
            if border in self.overland and self._length(border) < 2.1:
                (x, y), (other_x, other_y) = self.centres[a], self.centres[b]
                shifts = ((0, 0), (0, -1), (-2, 0), (1, 0), (-2, -1), (1, -1))
                ends = [((x + dx, y + dy), (other_x + dx, other_y + dy)) for dx, dy in shifts]
                if any(self.ground.bridge(a, b, start, end) for start, end in ends):
                    continue
            self._route(border)

    def _route(self, border: Border) -> None:
        length = self._length(border)
        if length < 7 and (route := find_route(self.ground, *border, (1.5 * length + 3) * self.spacing)):
            self.routes[border] = route
            self._reserve(border)

    def _reserve(self, border: Border) -> None:
        route = self.routes[border]
        reserve(self.ground, route, border)
        if border not in self.overland or self._length(border) >= 2.1:
            middle = len(route) // 2
            self.ground.reserved.update(dict.fromkeys(route[max(middle - 1, 1) : middle + 1], ()))

    def _tidy_routes(self) -> None:
        """Frees the water that lanes no longer need, now that the land has spread."""
        self.ground.reserved.clear()
        for (a, b), route in list(self.routes.items()):
            if b in self.ground.touching(a):
                del self.routes[a, b]
            else:
                self.routes[a, b] = shortened(self.ground, route)
                self._reserve((a, b))

    def _landings(self) -> set[int]:
        return {route[end] for route in self.routes.values() for end in (0, -1)}

    def _unshown(self) -> list[Border]:
        touching = [self.ground.touching(territory) for territory in range(len(self.centres))]
        return [(a, b) for a, b in self.borders if b not in touching[a] and (a, b) not in self.routes]

    def _portals(self, taken: set[int]) -> tuple[Portal, ...]:
        ends = []
        for number, (a, b) in enumerate(sorted(self._unshown()), 1):
            here, there = (f"{number}→", f"→{number}") if self._is_one_way((a, b)) else (f"↔{number}",) * 2
            ends += [Portal(a, b, (0, 0), here), Portal(b, a, (0, 0), there)]
        portals, crowded = [], set()
        for end in ends:
            place = place_portal(self.ground, end.territory, len(end.text), self.centres[end.other], taken)
            if place is None:
                crowded.add(end.territory)
            else:
                portals.append(evolve(end, cell=self.ground.cell(place)))
        if crowded:
            raise NoRoomError(Counter(end.territory for end in ends if end.territory in crowded))
        return tuple(portals)
