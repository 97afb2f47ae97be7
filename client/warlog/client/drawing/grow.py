"""Grows the picture of any board from its points.

Every territory claims a box for its label. Short borders become bridges of land and long ones
reserve a lane. Then the land spreads wherever it would touch no non-neighbour. Each border that is
still missing gets a pair of portals.
"""

from collections import Counter, defaultdict
from math import ceil, hypot, sqrt

from warlog.client.drawing.canvas import Canvas
from warlog.client.drawing.captions import keep_water_for_captions, place_captions
from warlog.client.drawing.coast import coast_pixels
from warlog.client.drawing.geography import geography_of
from warlog.client.drawing.labels import SMALLEST_LABEL, place_labels, place_portals, portal_names, short_code
from warlog.client.drawing.lanes import LanePath, find_route, shortened, wraparound_route
from warlog.client.drawing.names import text_width
from warlog.client.drawing.picture import Cell, Label, Lane, Picture, Portal
from warlog.client.drawing.points import border_pairs, directed_borders, spread, starting_points
from warlog.client.drawing.smooth import smooth_borders, smooth_coasts
from warlog.rules.board import Board

Border = tuple[int, int]  # if it is one-way, from the first to the second

_LONGEST_BRIDGE = 2.1  # as a multiple of the usual distance between neighbours
_LONGEST_LANE = 7
_MAX_FAILED_ROUTES = 8  # after this many, no more lanes are searched for the territory


class NoRoomError(Exception):
    """`portals` has the number needed by each territory that lacked room. It is empty for a full canvas."""

    def __init__(self, portals: dict[int, int]) -> None:
        self.portals = portals


class MapGrower:
    """One attempt at a map. `slots` says for how many portals each territory must keep room."""

    def __init__(
        self, board: Board, width: int, height: int, slots: dict[int, int], crowding: float, with_names: bool
    ) -> None:
        self.board, self.slots, self.crowding = board, slots, crowding
        count = len(board.territories)
        self.room = width * height / count
        self.with_names = with_names  # or else labels are codes
        self.spacing = sqrt(2 * self.room) * 0.8  # between neighbours, in columns
        self.borders = directed_borders(board)
        self.geography = geography_of(board)
        self.centres = self._initial_centres(width, height)
        self.borders.sort(key=self._length)
        may_touch: list[set[int]] = [set() for _ in range(count)]
        self.overland = set(filter(self._is_overland, self.borders))
        for a, b in self.overland:
            may_touch[a].add(b)
            may_touch[b].add(a)
        self.canvas = Canvas(width, height, may_touch)
        self.routes: dict[Border, LanePath] = {}
        self.failures = Counter[int]()
        self.lakes: dict[int, range] = {}  # by continent, the water kept for its caption

    def grow(self, with_lakes: bool) -> dict[int, Label]:
        """Fills `canvas`, `routes` and `lakes`. Returns the labels that are pinned above their portals."""
        pinned = self._claim_label_boxes()
        boxes = set[int]().union(*self.canvas.lands)
        self._connect_borders()
        if with_lakes:
            self.lakes = keep_water_for_captions(self.board, self.canvas)
        self._spread_land(boxes)
        self._route_missing_borders()
        return pinned

    def picture(self) -> Picture:
        canvas, pinned = self.canvas, self.grow(with_lakes=True)
        labels = place_labels(self.board, canvas, self.with_names, pinned)
        taken = self._landings() | {
            canvas.at(label.column + x, label.row + y)
            for label in labels
            for x in range(label.width)
            for y in (0, 1)
        }
        portals = self._portals(taken)
        captions = place_captions(self.board, canvas, self.with_names, self.lakes, taken)
        lanes = (
            Lane(*border, tuple(map(canvas.cell, route)), self._is_one_way(border))
            for border, route in self.routes.items()
        )
        return Picture(coast_pixels(canvas, taken), tuple(labels), tuple(lanes), tuple(captions), portals)

    def _initial_centres(self, width: int, height: int) -> list[Cell]:
        # Names make territories wider than they are tall, so a row counts for more.
        row = 2.4 if self.with_names else 2.0
        left, top = max(3.0, self.spacing * 0.5), max(1.4, self.spacing * 0.24)
        size = (max(width - 2 * left, 1), max(height - 2 * top, 1) * row)
        spacing = self.spacing * sqrt(row / 2) * self.crowding
        pairs = border_pairs(self.board)
        # A lane must not pull an island out of its place.
        pairs = pairs[[not self._are_apart((a, b)) for a, b in pairs.tolist()]]
        points = spread(starting_points(self.board), pairs, size, spacing)
        return [(round(left + x), round(top + y / row)) for x, y in points.tolist()]

    def _length(self, border: Border) -> float:
        """As a multiple of the usual distance between neighbours."""
        (x, y), (other_x, other_y) = (self.centres[end] for end in border)
        return hypot(x - other_x, 2 * (y - other_y)) / self.spacing

    def _is_one_way(self, border: Border) -> bool:
        return border[0] not in self.board.neighbours[border[1]]

    def _are_apart(self, border: Border) -> bool:
        """Whether the board's own shapes have water, or other land, between the two."""
        return self.geography is not None and (min(border), max(border)) not in self.geography.touching

    def _is_overland(self, border: Border) -> bool:
        """One-way borders need a lane for their arrow, and a lone link between continents is a crossing."""
        a, b = (self.board.territories[end] for end in border)
        if self._is_one_way(border):
            return False
        if self.geography:
            return not self._are_apart(border)
        return a.continent == b.continent or not set(a.neighbours).isdisjoint(b.neighbours)

    def _claim_label_boxes(self) -> dict[int, Label]:
        """Returns the labels that must stay at the top of their boxes, to leave room for portals."""
        pinned = {}
        for index in sorted(range(len(self.centres)), key=lambda t: (-self.slots.get(t, 0), self.centres[t])):
            code = short_code(self.board.territories[index].code)
            width = max(7 if self.room > 100 else 6 if self.with_names else SMALLEST_LABEL, text_width(code))
            size = self._box(width, self.slots.get(index, 0))
            if not self.canvas.claim_box(index, self.centres[index], size):
                raise NoRoomError({})
            column, row = self.canvas.cell(min(self.canvas.lands[index]))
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

    def _connect_borders(self) -> None:
        """Shortest first, so that only long borders are left for portals."""
        for border in self.borders:
            a, b = border
            if self.canvas.touch(a, b):
                continue
            if border in self.overland and self._length(border) < _LONGEST_BRIDGE:
                (x, y), (other_x, other_y) = self.centres[a], self.centres[b]
                shifts = ((0, 0), (0, -1), (-2, 0), (1, 0), (-2, -1), (1, -1))
                ends = [((x + dx, y + dy), (other_x + dx, other_y + dy)) for dx, dy in shifts]
                if any(self.canvas.bridge(a, b, start, end) for start, end in ends):
                    continue
            self._route(border)

    def _spread_land(self, boxes: set[int]) -> None:
        """Twice, because lanes straighten once there are coasts, and leave water to grow into."""
        canvas = self.canvas
        for _ in range(2):
            canvas.grow(self.centres, self.spacing * 0.58)
            self._tidy_routes()
            for border in list(self.routes):
                self._route(border)
        canvas.fill_ponds(round(self.room / 6))
        self._tidy_routes()
        smooth_borders(canvas, self.centres, boxes | self._landings())
        smooth_coasts(canvas, boxes | self._landings())
        self._tidy_routes()

    def _route_missing_borders(self) -> None:
        for border in [*self.routes, *self.missing_borders()]:
            self._route(border)
        for a, b in self.missing_borders():
            far = abs(self.centres[a][0] - self.centres[b][0]) > self.canvas.width / 2
            if (
                far
                and not self._is_one_way((a, b))
                and (route := wraparound_route(self.canvas, a, b, 3 * self.spacing))
            ):
                self.routes[a, b] = route
                self._reserve((a, b))

    def _route(self, border: Border) -> None:
        """Looks for a lane, or for a better one than there is."""
        length = self._length(border)
        if length >= _LONGEST_LANE or max(self.failures[end] for end in border) >= _MAX_FAILED_ROUTES:
            return
        for place in self.routes.get(border, [])[1:-1]:
            del self.canvas.reserved[place]
        if route := find_route(self.canvas, *border, (1.5 * length + 5) * self.spacing):
            self.routes[border] = route
        if border in self.routes:
            self._reserve(border)
        else:
            self.failures.update(border)

    def _reserve(self, border: Border) -> None:
        """Territories may grow along their lane, but only meet if it stands for a short land border."""
        route = self.routes[border]
        self.canvas.reserved.update(dict.fromkeys(route[1:-1], border))
        if border not in self.overland or self._length(border) >= _LONGEST_BRIDGE:
            middle = len(route) // 2
            self.canvas.reserved.update(dict.fromkeys(route[max(middle - 1, 1) : middle + 1], ()))

    def _tidy_routes(self) -> None:
        """Frees the water that lanes no longer need, now that the land has spread."""
        self.canvas.reserved = dict.fromkeys(self.canvas.lakes, ())
        for (a, b), route in list(self.routes.items()):
            if self.canvas.touch(a, b):
                del self.routes[a, b]
            else:
                self.routes[a, b] = shortened(self.canvas, route)
                self._reserve((a, b))

    def _landings(self) -> set[int]:
        return {route[end] for route in self.routes.values() for end in (0, -1)}

    def missing_borders(self) -> list[Border]:
        """The borders that neither land nor a lane shows."""
        return [b for b in self.borders if b not in self.routes and not self.canvas.touch(*b)]

    def _portals(self, taken: set[int]) -> tuple[Portal, ...]:
        wanted: dict[int, list[Portal]] = defaultdict(list)
        for (a, b), name in zip(sorted(self.missing_borders()), portal_names(), strict=False):
            here, there = (f"{name}→", f"→{name}") if self._is_one_way((a, b)) else (f"↔{name}",) * 2
            wanted[a].append(Portal(a, b, self.centres[b], here))
            wanted[b].append(Portal(b, a, self.centres[a], there))
        placed = {territory: place_portals(self.canvas, ends, taken) for territory, ends in wanted.items()}
        if crowded := [territory for territory, ends in placed.items() if ends is None]:
            # Where many fail, the others would be next.
            raise NoRoomError({t: len(wanted[t]) for t in (crowded if len(crowded) < 6 else wanted)})
        return tuple(portal for ends in placed.values() for portal in ends or ())
