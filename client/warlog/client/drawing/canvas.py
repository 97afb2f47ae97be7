"""The cells on which a map is grown. A territory never claims a cell that touches a non-neighbour."""

from collections import Counter
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from math import hypot

import numpy as np

from warlog.client.drawing.distances import Floats
from warlog.client.drawing.picture import WATER, Cell

OUTSIDE = -2
_PADDING = 5  # cells beyond each edge, so that reading a cell's neighbours needs no bounds check


class Canvas:
    """A cell's index in `owners` is called its "place"."""

    def __init__(self, width: int, height: int, may_touch: list[set[int]]) -> None:
        self.width, self.height = width, height
        self.stride = width + 2 * _PADDING
        self.steps = (1, -1, self.stride, -self.stride)
        self.owners = [OUTSIDE] * (self.stride * (height + 2 * _PADDING))
        for row in range(height):
            self.owners[self.at(0, row) : self.at(width, row)] = [WATER] * width
        self.lands: list[set[int]] = [set() for _ in may_touch]
        self.reserved: dict[int, tuple[int, ...]] = {}  # water kept for a lane, and who may still claim it
        self.lakes: set[int] = set()  # water reserved for captions
        self.contacts = Counter[tuple[int, int]]()  # the length of the border between two territories
        self._allowed_beside = [{own, WATER, OUTSIDE, *others} for own, others in enumerate(may_touch)]

    def at(self, column: int, row: int) -> int:
        return (row + _PADDING) * self.stride + column + _PADDING

    def cell(self, place: int) -> Cell:
        row, column = divmod(place, self.stride)
        return column - _PADDING, row - _PADDING

    def is_open(self, place: int) -> bool:
        return self.owners[place] == WATER and place not in self.reserved

    def beside(self, place: int) -> tuple[int, int, int, int]:
        """The owners of the four cells that share a side with this one, in the order of `steps`."""
        owners, stride = self.owners, self.stride
        return owners[place + 1], owners[place - 1], owners[place + stride], owners[place - stride]

    def around(self, place: int, columns: int = 1) -> set[int]:
        """The owners in this row and the two beside it, up to so many columns away."""
        left, right, stride, owners = place - columns, place + columns + 1, self.stride, self.owners
        above, below = owners[left - stride : right - stride], owners[left + stride : right + stride]
        return {*above, *owners[left:right], *below}

    def may_claim(self, place: int, territory: int) -> bool:
        return self._is_free_for(place, territory) and self.may_hold(place, territory)

    def _is_free_for(self, place: int, territory: int) -> bool:
        return self.owners[place] == WATER and (
            place not in self.reserved or territory in self.reserved[place]
        )

    def may_hold(self, place: int, territory: int, strait: int = 1) -> bool:
        return self.around(place, strait) <= self._allowed_beside[territory]

    def claim(self, place: int, territory: int) -> None:
        """Give a cell to a territory, or back to the WATER."""
        for owner, change in ((self.owners[place], -1), (territory, 1)):
            if owner == WATER:
                continue
            self.lands[owner] ^= {place}
            for other in self.beside(place):
                if WATER < other != owner:
                    self.contacts[owner, other] += change
                    self.contacts[other, owner] += change
        self.owners[place] = territory

    def touch(self, a: int, b: int) -> bool:
        return self.contacts[a, b] > 0

    def claim_box(self, territory: int, centre: Cell, size: Cell) -> bool:
        """Claim a rectangle of this size as near to `centre` as there is room."""
        width, height = size
        for column, row in self._outward_from(centre[0] - width // 2, centre[1] - height // 2):
            if not (1 <= column < self.width - width and 0 <= row <= self.height - height):
                continue
            corner = self.at(column, row)
            if (
                self.owners[corner] != WATER
                or self.owners[corner + height // 2 * self.stride + width] > WATER
            ):
                continue
            # The columns on either side stay free for the lines of its borders.
            rows = range(corner, corner + height * self.stride, self.stride)
            if any(max(self.owners[start - 1 : start + width + 1]) > WATER for start in rows):
                continue
            places = [start + x for start in rows for x in range(width)]
            if all(self.may_claim(place, territory) for place in places):
                for place in places:
                    self.claim(place, territory)
                return True
        return False

    def _outward_from(self, column: int, row: int) -> Iterator[Cell]:
        for distance in range(self.width + 2 * self.height):
            for dy in sorted(range(-(distance // 2), distance // 2 + 1), key=abs):
                dx = distance - 2 * abs(dy)
                yield from ((column + dx, row + dy), (column - dx, row + dy))

    def bridge(self, a: int, b: int, start: Cell, end: Cell) -> bool:
        """Join two territories by a straight strip of land, part for each, if it touches no non-neighbour."""
        line = self._line(start, end)
        last = max((i for i, place in enumerate(line) if self.owners[place] == a), default=None)
        if last is None or self.owners[line[-1]] != b:
            return False
        first = next(i for i in range(last, len(line)) if self.owners[line[i]] == b)
        gap = line[last + 1 : first]
        middle = len(line) // 2 - last - 1
        for split in sorted(range(len(gap) + 1), key=lambda split: abs(split - middle)):
            shares = [(place, a if i < split else b) for i, place in enumerate(gap)]
            if all(self.may_claim(*share) for share in shares):
                for share in shares:
                    self.claim(*share)
                return True
        return False

    def _line(self, start: Cell, end: Cell) -> list[int]:
        dx, dy = end[0] - start[0], end[1] - start[1]
        moves = [((i + 0.5) / abs(dx), 1 if dx > 0 else -1) for i in range(abs(dx))]
        moves += [((i + 0.5) / abs(dy), self.stride if dy > 0 else -self.stride) for i in range(abs(dy))]
        line = [self.at(*start)]
        for _, step in sorted(moves):
            line.append(line[-1] + step)
        return line

    def noise(self, wavelength: float, seed: int) -> Floats:
        """A smooth value from 0 to 1 for every cell."""
        rows = len(self.owners) // self.stride
        x, y = np.arange(self.stride) / wavelength, np.arange(rows) * 2 / wavelength
        knots = np.random.default_rng(seed).random((int(y[-1]) + 2, int(x[-1]) + 2))
        across = np.array([np.interp(x, np.arange(len(line)), line) for line in knots])
        whole, part = y.astype(int), (y % 1)[:, None]
        values: Floats = (across[whole] * (1 - part) + across[whole + 1] * part).ravel()
        return values

    def grow(self, centres: list[Cell], reach: float) -> None:
        """Gives each cell to the nearest territory that may have it, up to a randomly varied distance."""
        coarse, fine = self.noise(reach * 1.6, 1), self.noise(max(reach * 0.6, 2.5), 2)
        limits = (reach * (0.5 + 0.75 * coarse + 0.25 * fine) * self._edge_falloff()).tolist()
        # A strait of one column would look like a thick border. Larger maps get wider straits.
        straits = (reach * 0.3 + 1.6 - 2 * fine).round().clip(2, _PADDING).astype(int).tolist()
        owners, stride = self.owners, self.stride
        queue: list[tuple[float, int, int, int, float]] = []
        for territory, land in enumerate(self.lands):
            column, row = centres[territory]
            for place in land:
                x, y = self.cell(place)
                # Land spreads from bridges too, though less far than from the middle.
                head_start = 0.55 * hypot(x - column, 2 * (y - row) + 1)
                queue.append((head_start, place, territory, place, head_start))
        heapify(queue)
        seen = [set(land) for land in self.lands]
        while queue:
            _, place, territory, origin, head_start = heappop(queue)
            if place != origin:
                if not self._may_spread(place, territory, straits[place]):
                    continue
                self.claim(place, territory)
            for step in self.steps:
                if owners[beside := place + step] == WATER and beside not in seen[territory]:
                    seen[territory].add(beside)
                    dx, dy = beside % stride - origin % stride, beside // stride - origin // stride
                    if (distance := head_start + hypot(dx, 2 * dy)) <= limits[beside]:
                        heappush(queue, (distance, beside, territory, origin, head_start))

    def _may_spread(self, place: int, territory: int, strait: int) -> bool:
        if not self._is_free_for(place, territory) or self._is_beside_vertical_lane(place):
            return False
        if strait > 3:
            return all(self.may_hold(place + dy, territory, strait) for dy in (-self.stride, self.stride))
        return self.may_hold(place, territory, strait)

    def _is_beside_vertical_lane(self, place: int) -> bool:
        """Cells are narrow, so land in this one would crowd a vertical lane in the next column."""
        lanes = self.reserved
        for side in (place - 1, place + 1):
            if side in lanes and (side - self.stride in lanes or side + self.stride in lanes):
                return place not in lanes
        return False

    def _edge_falloff(self) -> Floats:
        """Land thins out towards the edges, so that they do not cut it off in a straight line."""
        rows, columns = np.array(np.divmod(np.arange(len(self.owners)), self.stride)) - _PADDING
        across, down = np.minimum(columns, self.width - 1 - columns), np.minimum(rows, self.height - 1 - rows)
        falloff: Floats = np.minimum(across * 0.4, 0.62 + down * 0.25).clip(max=1)
        return falloff

    def fill_ponds(self, largest: int) -> None:
        """Give small enclosed waters to the land round them."""
        seen: set[int] = set()
        for start, owner in enumerate(self.owners):
            if owner != WATER or start in seen:
                continue
            seen.add(start)
            pond, enclosed = [start], True
            for place in pond:
                for step in self.steps:
                    enclosed = enclosed and self.owners[place + step] != OUTSIDE
                    if self.owners[place + step] == WATER and place + step not in seen:
                        seen.add(place + step)
                        pond.append(place + step)
            for place in pond * 2 if enclosed and len(pond) <= largest else ():
                beside = self.beside(place)
                for territory in sorted(beside, key=beside.count, reverse=True):
                    if territory > WATER and self.may_claim(place, territory):
                        self.claim(place, territory)
