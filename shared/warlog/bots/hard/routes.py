"""Ways to take a set of territories: who attacks what, in which order, and what that should cost."""

from collections.abc import Collection, Iterable, Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise
from math import sqrt

from attrs import field as attribute, frozen

from warlog.bots.ground import Ground
from warlog.bots.sides import Sides

Step = tuple[int, int]  # source and target

FORK = 2  # spare armies that follow the dice into a conquest, and are stranded if it leads nowhere
MARGIN = 1.5  # armies beyond the expected losses, so that the last battle has dice enough


@frozen
class Field:
    """A position with armies still to hand out: reinforcements, or those about to move in."""

    ground: Ground
    sides: Sides
    owners: Sequence[int]
    armies: Sequence[int]
    reserve: int
    spots: Collection[int]  # where the reserve may go
    seat: int = attribute(init=False)
    flags: Sequence[int] = attribute(init=False)

    @seat.default
    def _seat(self) -> int:
        return self.sides.seat

    @flags.default
    def _flags(self) -> Sequence[int]:
        return self.sides.flags(self.owners)


@frozen
class Raid:
    """All that the army of one territory is to take."""

    root: int
    targets: list[int]
    ends: list[int]  # the targets that it does not go on from

    @property
    def stranded(self) -> int:
        return FORK * (len(self.ends) - 1)


def raids_of(steps: Iterable[Step]) -> list[Raid]:
    roots: dict[int, int] = {}
    targets: dict[int, list[int]] = {}
    sources = set()
    for source, target in steps:
        root = roots[target] = roots.get(source, source)
        targets.setdefault(root, []).append(target)
        sources.add(source)
    return [Raid(root, taken, [t for t in taken if t not in sources]) for root, taken in targets.items()]


def in_marching_order(steps: Sequence[Step]) -> list[Step]:
    """Raid by raid, and at a fork the short branch first, so that the main force stays together."""
    branches: dict[int, list[list[Step]]] = {}
    for source, target in reversed(steps):
        onward = sorted(branches.pop(target, []), key=len)
        branches.setdefault(source, []).append([(source, target), *(s for branch in onward for s in branch)])
    return [
        step for raid in raids_of(steps) for branch in sorted(branches[raid.root], key=len) for step in branch
    ]


class Route:
    """Attacks that branch out from own territories. It grows greedily, and never past what it can pay."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.steps: list[Step] = []
        self.root = {t: t for t, owner in enumerate(field.owners) if owner == field.seat}
        self._slack: dict[int, float] = {}  # by root in use: its armies beyond the expected cost
        self._left: set[int] = set()  # territories already attacked from

    def copy(self) -> "Route":
        twin = object.__new__(Route)
        twin.field, twin.steps, twin.root = self.field, self.steps.copy(), self.root.copy()
        twin._slack, twin._left = self._slack.copy(), self._left.copy()
        return twin

    def toll(self) -> float:
        return sum(self.field.ground.toll(self.field.armies[target]) for _, target in self.steps)

    def along(self, path: Sequence[int]) -> "Route | None":
        """This route, and then a given path from a territory that it holds."""
        if path[0] not in self.root or any(territory in self.root for territory in path[1:]):
            return None
        route = self.copy()
        route._follow(path)
        return route if route._is_affordable() else None

    def covering(self, targets: Iterable[int], only_from: int | None = None) -> "Route | None":
        """This route, grown to take all the targets and whatever lies in the way."""
        route = self.copy()
        wanted = {target for target in targets if target not in self.root}
        if only_from is not None:
            route.root = {only_from: only_from}
        if not wanted:
            return None
        while wanted:
            step, shortage = route._next_step(wanted)
            path: Sequence[int] = step or ()
            if step is None or (shortage and route._shortage() + shortage > self.field.reserve):
                path = route.march(wanted) or path
            if not path:
                return None
            route._follow(path)
            wanted.difference_update(path)
            if not route._is_affordable():
                return None
        return route

    def grabbing(self, count: int) -> "Route | None":
        """This route, grown by this many of the cheapest conquests."""
        field, route = self.field, self.copy()
        for _ in range(count):
            prices = {
                (source, target): route._price(source, target)
                for source in route.root
                for target in field.ground.neighbours[source]
                if route._is_open(target)
            }
            if not prices:
                return None
            route._follow(min(prices, key=prices.__getitem__))
            if not route._is_affordable():
                return None
        return route

    def _price(self, source: int, target: int) -> float:
        """Armies that already stand there are cheap, since the reserve could go anywhere."""
        field, root = self.field, self.root[source]
        toll = field.ground.toll(field.armies[target])
        shortage = max(0.0, toll - self._force(source)) - max(0.0, -self._slack.get(root, 0))
        dead_end = not any(map(self._is_open, field.ground.neighbours[target]))
        return toll + dead_end + shortage * (1 if field.reserve and root in field.spots else 4)

    def _is_open(self, territory: int) -> bool:
        return territory not in self.root and self.field.flags[territory] != self.field.seat

    def _follow(self, path: Sequence[int]) -> None:
        root = self.root[path[0]]
        for source, target in pairwise(path):
            self._slack[root] = self._force(source) - self.field.ground.toll(self.field.armies[target])
            self.root[target] = root
            self._left.add(source)
            self.steps.append((source, target))

    def _force(self, source: int) -> float:
        """The armies that could set out from a territory once the route so far is paid for."""
        root = self.root[source]
        slack = self._slack.get(root, self.field.armies[root] - 1 - MARGIN)
        return slack - FORK if source in self._left else slack

    def _shortage(self) -> float:
        return sum(-slack for slack in self._slack.values() if slack < 0)

    def _is_affordable(self) -> bool:
        field, reserve, short = self.field, self.field.reserve, 0.0
        for root, slack in self._slack.items():
            if slack < 0:
                paid = min(reserve, round(-slack)) if root in field.spots else 0
                reserve, short = reserve - paid, short - slack - paid
        return short <= MARGIN + 0.3 * sqrt(field.reserve + sum(field.armies[root] for root in self._slack))

    def _next_step(self, wanted: set[int]) -> tuple[Step | None, float]:
        """The best attack on a target next to the route, and how much of the reserve it would need."""
        field, ground = self.field, self.field.ground
        best, least, its_shortage = None, 1e18, 0.0
        for target in wanted:
            sources = [source for source in ground.approaches[target] if source in self.root]
            if not sources:
                continue
            toll = ground.toll(field.armies[target])
            # Corners first: a walk that leaves them for later has to fork to reach them.
            onward = len(wanted.intersection(ground.neighbours[target])) or (len(wanted) > 1) * 1.5
            for source in sources:
                root, force = self.root[source], self._force(source)
                shortage = max(0.0, toll - force) - max(0.0, -self._slack.get(root, 0))
                cost = (
                    0.3 * onward - min(force, 40) / 50 + shortage / toll * (2 if root in field.spots else 6)
                )
                cost += 1.2 if source in self._left else 0.0 if root in self._slack else 0.4
                if cost < least:
                    best, least, its_shortage = (source, target), cost, shortage
        return best, its_shortage

    def march(self, wanted: set[int]) -> list[int]:
        """The path by which the most armies would be left on taking any one of the targets."""
        field, ground = self.field, self.field.ground
        reserve = max(0.0, field.reserve - self._shortage())
        queue = [
            (-force, source, source)
            for source, root in self.root.items()
            if (force := self._force(source) + (reserve if root in field.spots else 0)) > 0
        ]
        heapify(queue)
        came_from: dict[int, int] = {}
        while queue:
            negated, here, before = heappop(queue)
            if here in came_from:
                continue
            came_from[here] = before
            if here in wanted:
                path = [here]
                while path[-1] not in self.root:
                    path.append(came_from[path[-1]])
                return path[::-1]
            if negated < 0:
                for there in ground.neighbours[here]:
                    if self._is_open(there) and there not in came_from:
                        heappush(queue, (negated + ground.toll(field.armies[there]), there, here))
        return []
