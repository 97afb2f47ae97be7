"""Grows the picture of any board from its points.

Every territory settles on a box for its label. Short borders become bridges of land and long ones
reserve a lane. Then the land spreads wherever it would touch no stranger, and whatever border is
still not shown gets a pair of portals.
"""

from collections import Counter, defaultdict
from math import ceil, hypot, sqrt

from warlog.client.drawing.captions import keep_water_for_captions, place_captions
from warlog.client.drawing.coast import coast_pixels
from warlog.client.drawing.ground import Ground
from warlog.client.drawing.lanes import Route, find_route, round_the_back, shortened
from warlog.client.drawing.names import text_width
from warlog.client.drawing.picture import Cell, Label, Lane, Picture, Portal
from warlog.client.drawing.points import border_pairs, spread, starting_points
from warlog.client.drawing.signs import SMALLEST_LABEL, place_labels, place_portals, portal_names, short_code
from warlog.client.drawing.smooth import smooth_borders, smooth_coasts
from warlog.rules.board import Board

Border = tuple[int, int]  # if it is one-way, from the first to the second

_LONGEST_BRIDGE = 2.1  # as a multiple of the usual distance between neighbours
_LONGEST_LANE = 7
_HOPELESS = 8  # after so many searches for a lane have failed, a territory is taken to be hemmed in


class NoRoomError(Exception):
    """With how many portals each territory that could not hold its own has; none if the canvas is full."""

    def __init__(self, portals: dict[int, int]) -> None:
        self.portals = portals


class Growth:
    """One try. `slots` says for how many portals each territory must keep room."""

    def __init__(
        self, board: Board, width: int, height: int, slots: dict[int, int], crowding: float, with_names: bool
    ) -> None:
        self.board, self.slots, self.crowding = board, slots, crowding
        count = len(board.territories)
        self.room = width * height / count
        self.with_names = with_names  # or else labels are codes
        self.spacing = sqrt(2 * self.room) * 0.8  # between neighbours, in columns
        pairs = [(a, b) for a, b in border_pairs(board).tolist()]
        self.borders = [(a, b) if b in board.neighbours[a] else (b, a) for a, b in pairs]
        self.centres = self._centres(width, height)
        self.borders.sort(key=self._length)
        may_touch: list[set[int]] = [set() for _ in range(count)]
        self.overland = set(filter(self._is_overland, self.borders))
        for a, b in self.overland:
            may_touch[a].add(b)
            may_touch[b].add(a)
        self.ground = Ground(width, height, may_touch)
        self.routes: dict[Border, Route] = {}
        self.failures = Counter[int]()
        self.lakes: dict[int, range] = {}  # by continent, the water kept for its caption

    def grow(self, with_lakes: bool) -> dict[int, Label]:
        """Fills `ground`, `routes` and `lakes`. Returns the labels that are pinned above their portals."""
        pinned = self._settle()
        boxes = set[int]().union(*self.ground.lands)
        self._link()
        if with_lakes:
            self.lakes = keep_water_for_captions(self.board, self.ground)
        self._spread_land(boxes)
        self._last_lanes()
        return pinned

    def picture(self) -> Picture:
        ground, pinned = self.ground, self.grow(with_lakes=True)
        labels = place_labels(self.board, ground, self.with_names, pinned)
        taken = self._landings() | {
            ground.at(label.column + x, label.row + y)
            for label in labels
            for x in range(label.width)
            for y in (0, 1)
        }
        portals = self._portals(taken)
        captions = place_captions(self.board, ground, self.with_names, self.lakes, taken)
        lanes = (
            Lane(*border, tuple(map(ground.cell, route)), self._is_one_way(border))
            for border, route in self.routes.items()
        )
        return Picture(coast_pixels(ground, taken), tuple(labels), tuple(lanes), tuple(captions), portals)

    def _centres(self, width: int, height: int) -> list[Cell]:
        # Names make territories wider than they are tall, so a row counts for more.
        row = 2.4 if self.with_names else 2.0
        left, top = max(3.0, self.spacing * 0.5), max(1.4, self.spacing * 0.24)
        size = (max(width - 2 * left, 1), max(height - 2 * top, 1) * row)
        spacing = self.spacing * sqrt(row / 2) * self.crowding
        points = spread(starting_points(self.board), border_pairs(self.board), size, spacing)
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
            size = self._box(width, self.slots.get(index, 0))
            if not self.ground.settle(index, self.centres[index], size):
                raise NoRoomError({})
            column, row = self.ground.cell(min(self.ground.lands[index]))
            self.centres[index] = (column + size[0] // 2, row + size[1] // 2)
            if index in self.slots:
                pinned[index] = Label(column + (size[0] - width) // 2, row, width, code)
        return pinned

    def _box(self, label_width: int, slots: int) -> Cell:
        """Columns and rows for a label with so many portals beneath it."""
        if not slots:
            return label_width, 2
        across = ceil(sqrt(slots / 3))
        return max(label_width, across * (len(str(len(self.borders))) + 2) + 1), ceil(slots / across) + 3

    def _link(self) -> None:
        """Shortest first, so that it is the long borders that are left to portals."""
        for border in self.borders:
            a, b = border
            if self.ground.touch(a, b):
                continue
            if border in self.overland and self._length(border) < _LONGEST_BRIDGE:
                (x, y), (other_x, other_y) = self.centres[a], self.centres[b]
                shifts = ((0, 0), (0, -1), (-2, 0), (1, 0), (-2, -1), (1, -1))
                ends = [((x + dx, y + dy), (other_x + dx, other_y + dy)) for dx, dy in shifts]
                if any(self.ground.bridge(a, b, start, end) for start, end in ends):
                    continue
            self._route(border)

    def _spread_land(self, boxes: set[int]) -> None:
        """Twice, because lanes straighten once there are coasts, and leave water to grow into."""
        ground = self.ground
        for _ in range(2):
            ground.grow(self.centres, self.spacing * 0.58)
            self._tidy_routes()
            for border in list(self.routes):
                self._route(border)
        ground.fill_ponds(round(self.room / 6))
        self._tidy_routes()
        smooth_borders(ground, self.centres, boxes | self._landings())
        smooth_coasts(ground, boxes | self._landings())
        self._tidy_routes()

    def _last_lanes(self) -> None:
        for border in [*self.routes, *self.unshown()]:
            self._route(border)
        for a, b in self.unshown():
            far = abs(self.centres[a][0] - self.centres[b][0]) > self.ground.width / 2
            if (
                far
                and not self._is_one_way((a, b))
                and (route := round_the_back(self.ground, a, b, 3 * self.spacing))
            ):
                self.routes[a, b] = route
                self._reserve((a, b))

    def _route(self, border: Border) -> None:
        """Looks for a lane, or for a better one than there is."""
        length = self._length(border)
        if length >= _LONGEST_LANE or max(self.failures[end] for end in border) >= _HOPELESS:
            return
        for place in self.routes.get(border, [])[1:-1]:
            del self.ground.reserved[place]
        if route := find_route(self.ground, *border, (1.5 * length + 5) * self.spacing):
            self.routes[border] = route
        if border in self.routes:
            self._reserve(border)
        else:
            self.failures.update(border)

    def _reserve(self, border: Border) -> None:
        """Territories may grow along their lane, but only meet if it stands for a short land border."""
        route = self.routes[border]
        self.ground.reserved.update(dict.fromkeys(route[1:-1], border))
        if border not in self.overland or self._length(border) >= _LONGEST_BRIDGE:
            middle = len(route) // 2
            self.ground.reserved.update(dict.fromkeys(route[max(middle - 1, 1) : middle + 1], ()))

    def _tidy_routes(self) -> None:
        """Frees the water that lanes no longer need, now that the land has spread."""
        self.ground.reserved = dict.fromkeys(self.ground.lakes, ())
        for (a, b), route in list(self.routes.items()):
            if self.ground.touch(a, b):
                del self.routes[a, b]
            else:
                self.routes[a, b] = shortened(self.ground, route)
                self._reserve((a, b))

    def _landings(self) -> set[int]:
        return {route[end] for route in self.routes.values() for end in (0, -1)}

    def unshown(self) -> list[Border]:
        """The borders that neither land nor a lane shows."""
        return [b for b in self.borders if b not in self.routes and not self.ground.touch(*b)]

    def _portals(self, taken: set[int]) -> tuple[Portal, ...]:
        wanted: dict[int, list[Portal]] = defaultdict(list)
        for (a, b), name in zip(sorted(self.unshown()), portal_names(), strict=False):
            here, there = (f"{name}→", f"→{name}") if self._is_one_way((a, b)) else (f"↔{name}",) * 2
            wanted[a].append(Portal(a, b, self.centres[b], here))
            wanted[b].append(Portal(b, a, self.centres[a], there))
        placed = {territory: place_portals(self.ground, ends, taken) for territory, ends in wanted.items()}
        if crowded := [territory for territory, ends in placed.items() if ends is None]:
            # Where many fail, the others would be next.
            raise NoRoomError({t: len(wanted[t]) for t in (crowded if len(crowded) < 6 else wanted)})
        return tuple(portal for ends in placed.values() for portal in ends or ())
