"""Ways to take a set of territories: who attacks what, in which order, and what that should cost."""

from collections.abc import Collection, Iterable, Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise
from math import sqrt

from attrs import field, frozen

from warlog.evaluation.sides import Sides
from warlog.evaluation.simulator import Simulator
from warlog.evaluation.tables import BoardTables

AttackStep = tuple[int, int]  # source and target

STRANDED_AT_A_FORK = 2  # spare armies that must move into a conquest, and are stuck there if it is a dead end
MARGIN = 1.5  # armies beyond the expected losses, so that the last battle has dice enough


@frozen
class PlanningPosition:
    """A position with armies still to hand out: reinforcements, or those about to move in."""

    simulator: Simulator
    owners: Sequence[int]
    armies: Sequence[int]
    reserve: int
    placements: Collection[int]  # where the reserve may go
    is_next_turn: bool = False  # so the trench holds back none of the seat's land
    tables: BoardTables = field(init=False)
    sides: Sides = field(init=False)
    seat: int = field(init=False)
    side_ids: Sequence[int] = field(init=False)

    @tables.default
    def _tables(self) -> BoardTables:
        return self.simulator.tables

    @sides.default
    def _sides(self) -> Sides:
        return self.simulator.sides

    @seat.default
    def _seat(self) -> int:
        return self.sides.seat

    @side_ids.default
    def _side_ids(self) -> Sequence[int]:
        return self.sides.side_ids(self.owners)

    def may_attack_from(self, territory: int) -> bool:
        """For land that the seat holds here, or takes from here on."""
        if self.is_next_turn and self.owners[territory] == self.seat:
            return True
        return self.simulator.may_attack_from(territory)

    def cost(self, *targets: int) -> float:
        """The armies that conquering these territories is expected to take."""
        return sum([self.tables.conquest_cost(self.armies[target]) for target in targets])


@frozen
class Raid:
    """The conquests that the army on one territory, the root, is to make."""

    root: int
    targets: list[int]
    ends: list[int]  # the targets that it does not go on from

    @property
    def stranded(self) -> int:
        return STRANDED_AT_A_FORK * (len(self.ends) - 1)


def raids_of(steps: Iterable[AttackStep]) -> list[Raid]:
    roots: dict[int, int] = {}
    targets: dict[int, list[int]] = {}
    sources = set()
    for source, target in steps:
        root = roots[target] = roots.get(source, source)
        targets.setdefault(root, []).append(target)
        sources.add(source)
    return [Raid(root, taken, [t for t in taken if t not in sources]) for root, taken in targets.items()]


def in_attack_order(steps: Sequence[AttackStep]) -> list[AttackStep]:
    """Raid by raid, and at a fork the short branch first, so that the main force stays together."""
    branches: dict[int, list[list[AttackStep]]] = {}
    for source, target in reversed(steps):
        onward = sorted(branches.pop(target, []), key=len)
        branches.setdefault(source, []).append([(source, target), *(s for branch in onward for s in branch)])
    return [
        step for raid in raids_of(steps) for branch in sorted(branches[raid.root], key=len) for step in branch
    ]


class Route:
    """Attacks that branch out from own territories. It grows greedily, as far as the armies are enough."""

    def __init__(self, position: PlanningPosition) -> None:
        self.position = position
        self.steps: list[AttackStep] = []
        self.root = {t: t for t, owner in enumerate(position.owners) if owner == position.seat}
        self._surplus: dict[int, float] = {}  # by root in use: its armies beyond the expected cost
        self._attacked_from: set[int] = set()

    def copy(self) -> "Route":
        twin = object.__new__(Route)
        twin.position, twin.steps, twin.root = self.position, self.steps.copy(), self.root.copy()
        twin._surplus, twin._attacked_from = self._surplus.copy(), self._attacked_from.copy()
        return twin

    def cost(self) -> float:
        return self.position.cost(*(target for _, target in self.steps))

    def along(self, path: Sequence[int]) -> "Route | None":
        """This route, and then a given path from a territory that it holds."""
        if path[0] not in self.root or any(territory in self.root for territory in path[1:]):
            return None
        if not all(map(self.position.may_attack_from, path[:-1])):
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
            if step is None or (shortage and route._shortage() + shortage > self.position.reserve):
                path = route.best_path_to(wanted) or path
            if not path:
                return None
            route._follow(path)
            wanted.difference_update(path)
            if not route._is_affordable():
                return None
        return route

    def with_cheapest(self, count: int) -> "Route | None":
        """This route, grown by this many of the cheapest conquests."""
        position, route = self.position, self.copy()
        for _ in range(count):
            prices = {
                (source, target): route._price(source, target)
                for source in filter(position.may_attack_from, route.root)
                for target in position.tables.neighbours[source]
                if route._is_open(target)
            }
            if not prices:
                return None
            route._follow(min(prices, key=prices.__getitem__))
            if not route._is_affordable():
                return None
        return route

    def _price(self, source: int, target: int) -> float:
        """An attack costs more if it needs armies from the reserve, or leads into a dead end."""
        position, root = self.position, self.root[source]
        cost = position.cost(target)
        shortage = max(0.0, cost - self._force(source)) - max(0.0, -self._surplus.get(root, 0))
        dead_end = not any(map(self._is_open, position.tables.neighbours[target]))
        return cost + dead_end + shortage * (1 if position.reserve and root in position.placements else 4)

    def _is_open(self, territory: int) -> bool:
        return territory not in self.root and self.position.side_ids[territory] != self.position.seat

    def _follow(self, path: Sequence[int]) -> None:
        root = self.root[path[0]]
        for source, target in pairwise(path):
            self._surplus[root] = self._force(source) - self.position.cost(target)
            self.root[target] = root
            self._attacked_from.add(source)
            self.steps.append((source, target))

    def _force(self, source: int) -> float:
        """The armies that could set out from a territory once the route so far is paid for."""
        root = self.root[source]
        surplus = self._surplus.get(root, self.position.armies[root] - 1 - MARGIN)
        return surplus - STRANDED_AT_A_FORK if source in self._attacked_from else surplus

    def _shortage(self) -> float:
        return sum(-surplus for surplus in self._surplus.values() if surplus < 0)

    def _is_affordable(self) -> bool:
        position, reserve, short = self.position, self.position.reserve, 0.0
        for root, surplus in self._surplus.items():
            if surplus < 0:
                paid = min(reserve, round(-surplus)) if root in position.placements else 0
                reserve, short = reserve - paid, short - surplus - paid
        armies = position.reserve + sum(position.armies[root] for root in self._surplus)
        return short <= MARGIN + 0.3 * sqrt(armies)

    def _next_step(self, wanted: set[int]) -> tuple[AttackStep | None, float]:
        """The best attack on a target next to the route, and how much of the reserve it would need."""
        position, tables = self.position, self.position.tables
        best, least, its_shortage = None, 1e18, 0.0
        held = self.root.keys()
        for target in wanted:
            if held.isdisjoint(sources := tables.approaches[target]):
                continue
            cost = tables.conquest_cost(position.armies[target])
            # Corners first: a walk that leaves them for later has to fork to reach them.
            onward = len(wanted.intersection(tables.neighbours[target])) or (1.5 if len(wanted) > 1 else 0)
            for source in filter(position.may_attack_from, filter(held.__contains__, sources)):
                root, force = self.root[source], self._force(source)
                shortage = max(0.0, cost - force) - max(0.0, -self._surplus.get(root, 0))
                penalty = 2 if root in position.placements else 6
                score = 0.3 * onward - min(force, 40) / 50 + shortage / cost * penalty
                score += 1.2 if source in self._attacked_from else 0.0 if root in self._surplus else 0.4
                if score < least:
                    best, least, its_shortage = (source, target), score, shortage
        return best, its_shortage

    def best_path_to(self, wanted: set[int]) -> list[int]:
        """The path by which the most armies would be left on taking any one of the targets."""
        position, tables = self.position, self.position.tables
        reserve = max(0.0, position.reserve - self._shortage())
        queue = [
            (-force, source, source)
            for source, root in self.root.items()
            if (force := self._force(source) + (reserve if root in position.placements else 0)) > 0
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
            if negated < 0 and position.may_attack_from(here):
                for there in tables.neighbours[here]:
                    if self._is_open(there) and there not in came_from:
                        heappush(queue, (negated + tables.conquest_cost(position.armies[there]), there, here))
        return []
