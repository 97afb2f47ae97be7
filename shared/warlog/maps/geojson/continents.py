"""Groups territories into continents, names those, and gives each its bonus."""

import cmath
import math
import random
from collections.abc import Sequence
from statistics import fmean

from warlog.maps.shapes import Point
from warlog.rules.board import reachable

Links = Sequence[Sequence[int]]  # for each territory, its neighbours

_SMALLEST, _USUAL, _LARGEST = 4, 6.3, 9
_MOVES_EACH = 120  # that are tried, for each territory
_COMPASS = ("East", "South-East", "South", "South-West", "West", "North-West", "North", "North-East")
_CLASSIC_BONUS = 24 / 42  # for each territory
_GATE_WEIGHT = 1.5  # with which the classic board's bonuses come out right, but for Africa's


def group(links: Links) -> list[list[int]]:
    """Connected groups of about four to nine, with few borders between them."""
    wanted = max(2, round(len(links) / _USUAL))
    attempts = range(max(1, min(4, 200 // len(links))))
    best = min((_Grouping(links, wanted, random.Random(seed)) for seed in attempts), key=_Grouping.total_cost)
    return sorted(sorted(members) for members in best.groups)


def bonuses(groups: Sequence[Sequence[int]], links: Links) -> list[int]:
    """As much in all as on the classic board, shared out by size and by territories that must be defended."""
    weights = [
        len(members) + _GATE_WEIGHT * sum(not set(links[t]) <= set(members) for t in members)
        for members in groups
    ]
    return [max(1, round(weight / sum(weights) * _CLASSIC_BONUS * len(links))) for weight in weights]


def names(groups: Sequence[Sequence[int]], places: Sequence[Point], largest: Sequence[str]) -> list[str]:
    """A point of the compass where one fits and is free, or else after the group's `largest` territory."""
    across, down = _centred(places)
    offers = []
    for index, members in enumerate(groups):
        away, angle = cmath.polar(complex(fmean(across[t] for t in members), fmean(down[t] for t in members)))
        if away < 0.35:
            offers.append((away - 1, index, "Centre"))
        for eighth, name in enumerate(_COMPASS):
            turn = abs(math.remainder(angle - eighth * math.pi / 4, math.tau))
            if turn < 0.65 and away > 0.25:
                offers.append((turn + 0.2 * (eighth % 2) - 0.3 * away, index, name))
    chosen: dict[int, str] = {}
    for _, index, name in sorted(offers) if len(groups) <= len(_COMPASS) + 1 else ():
        if index not in chosen and name not in chosen.values():
            chosen[index] = name
    return [chosen.get(index, f"Around {name}") for index, name in enumerate(largest)]


def _centred(places: Sequence[Point]) -> list[list[float]]:
    """All the x and all the y, from about -1 to 1. A narrow map is only a little stretched."""
    axes = list(zip(*places, strict=True))
    halves = [(max(axis) - min(axis)) / 2 for axis in axes]
    middles = [(fmean(axis) + min(axis) + half) / 2 for axis, half in zip(axes, halves, strict=True)]
    return [
        [(value - middle) / max(half, 0.75 * max(halves), 1) for value in axis]
        for axis, middle, half in zip(axes, middles, halves, strict=True)
    ]


class _Grouping:
    """Simulated annealing: territories cross to the group next door, at first even when that is worse."""

    def __init__(self, links: Links, wanted: int, rng: random.Random) -> None:
        self.links = links
        self.groups = [set(range(len(links)))]
        while len(self.groups) < wanted:
            self._halve(max(self.groups, key=len), wanted)
        self.home = {territory: members for members in self.groups for territory in members}
        moves = _MOVES_EACH * len(links)
        for move in range(moves):
            territory = int(rng.random() * len(links))
            neighbour = links[territory][int(rng.random() * len(links[territory]))]
            if self.home[territory] is not self.home[neighbour]:
                heat = 1.2 * (1 - move / moves)
                self._try(territory, self.home[neighbour], -heat * math.log(1 - rng.random()))

    def total_cost(self) -> float:
        return sum(_size_cost(len(own)) + self._borders(own, own, inward=False) / 2 for own in self.groups)

    def _halve(self, members: set[int], wanted: int) -> None:
        """Grows a group from a far corner, to a whole number of usual sizes."""
        usual = len(self.links) / wanted
        size = round(max(1, round(len(members) / usual) // 2) * usual)
        corner = self._nearest_first(min(members), members)[-1]
        rest = members - set(self._nearest_first(corner, members)[: min(size, len(members) - 1)])
        kept = self._largest_part(rest)
        self.groups.append(members - kept)
        members &= kept

    def _nearest_first(self, start: int, members: set[int]) -> list[int]:
        order, left = [start], members - {start}
        for territory in order:  # the list grows as it is read
            order += (onward := [other for other in self.links[territory] if other in left])
            left.difference_update(onward)
        return order

    def _largest_part(self, members: set[int]) -> set[int]:
        largest: set[int] = set()
        left = set(members)
        while len(left) > len(largest):
            part = reachable(self.links, min(left), members.__contains__)
            left -= part
            largest = max(largest, part, key=len)
        return largest

    def _try(self, territory: int, to: set[int], allowance: float) -> None:
        """The territory takes along whatever its leaving would cut off."""
        source = self.home[territory]
        if not (kept := self._largest_part(source - {territory})):
            return
        moved = source - kept
        before = _size_cost(len(source)) + _size_cost(len(to)) + self._borders(moved, to)
        after = _size_cost(len(kept)) + _size_cost(len(to) + len(moved)) + self._borders(moved, kept)
        if after - before <= allowance:
            source -= moved
            to |= moved
            self.home |= dict.fromkeys(moved, to)

    def _borders(self, some: set[int], others: set[int], inward: bool = True) -> int:
        return sum((other in others) == inward for territory in some for other in self.links[territory])


def _size_cost(size: int) -> float:
    return 4 * max(_SMALLEST - size, size - _LARGEST, 0) ** 2 + 0.08 * (size - _USUAL) ** 2
