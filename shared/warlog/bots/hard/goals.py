"""What might be worth doing in a turn. The evaluator decides which of these goals is."""

from collections.abc import Iterator
from enum import IntEnum, auto
from heapq import nlargest, nsmallest

from attrs import frozen

from warlog.bots.hard.evaluator import Evaluator
from warlog.bots.hard.routes import PlanningPosition, Route

MOST_TARGETS = 45  # a larger job is done in parts, as sweeps
SWEEP_LENGTHS = (2, 3, 5, 8, 13, 21, 34)
WIDEST_FAN = 5  # neighbours that one army spreads to, with the trench
HUGE_MAP = 300  # beyond this many territories evaluating is slow, so fewer goals are offered


class Purpose(IntEnum):
    """The most important first."""

    WIN = auto()
    WIN_ON_LAND = auto()
    ELIMINATE = auto()
    TAKE = auto()
    BREAK = auto()
    CAPITAL = auto()
    SWEEP = auto()
    STRIKE = auto()


@frozen
class Goal:
    purpose: Purpose
    subject: int  # by purpose: a seat, a continent, a number of territories, or the last territory
    targets: tuple[int, ...] = ()  # to be taken by any route
    path: tuple[int, ...] = ()  # or exactly this path
    only_from: int | None = None  # the one army that is to do it all

    def added_to(self, route: Route) -> Route | None:
        if self.purpose is Purpose.WIN_ON_LAND:
            return route.with_cheapest(self.subject - len(route.steps))
        if self.only_from is not None:
            return None if route.steps else route.covering(self.targets, self.only_from)
        return route.along(self.path) if self.path else route.covering(self.targets)


class GoalFinder:
    def __init__(self, position: PlanningPosition, evaluator: Evaluator, thinning: int = 1) -> None:
        """With a `thinning` of 2, it offers half as many of the lesser goals."""
        self.position, self.evaluator, self.tables = position, evaluator, position.tables
        self.thinning = 3 if len(position.owners) > HUGE_MAP else thinning
        self.held = self.tables.continent_owners(position.side_ids)
        self.rival_side_ids = position.sides.rival_side_ids
        owners, seat = position.side_ids, position.seat
        self.forces = {
            t: position.armies[t] - 1 + (position.reserve if t in position.placements else 0)
            for t, owner in enumerate(position.owners)
            if owner == seat and any(owners[n] != seat for n in self.tables.neighbours[t])
            if position.may_attack_from(t)
        }
        self.all_force = position.reserve + sum(position.armies[t] - 1 for t in self.forces)
        self.winning_land = evaluator.objective.targets(owners, position.armies)
        self.missing = [[t for t in members if owners[t] != seat] for members in self.tables.members]

    def decisive(self) -> Iterator[Goal]:
        """Winning outright, and eliminations."""
        if self._within_reach(self.winning_land):
            yield Goal(Purpose.WIN, self.winning_land[-1], tuple(self.winning_land))
        if needed := self.evaluator.land_wanted:
            short = needed - self.position.side_ids.count(self.position.seat)
            if 0 < short <= min(MOST_TARGETS, self.all_force):
                yield Goal(Purpose.WIN_ON_LAND, short)
        for owner, cards in enumerate(self.evaluator.hands):
            if owner in self.position.sides.rivals or (cards and owner not in self.position.sides.own):
                land = [t for t, holder in enumerate(self.position.owners) if holder == owner]
                if self._within_reach(land):
                    yield Goal(Purpose.ELIMINATE, owner, tuple(land))
                    # Small armies are cheaper, but each is one more chance to fail.
                    largest = max(self.forces, key=self.forces.__getitem__, default=None)
                    if largest is not None and land[1:] and self.position.cost(*land) < self.forces[largest]:
                        yield Goal(Purpose.ELIMINATE, owner, tuple(land), only_from=largest)

    def all(self) -> Iterator[Goal]:
        yield from self.decisive()
        if self.all_force:
            yield from self._continents()
            yield from self._strikes()
            yield from self._fans() if self.position.simulator.has_trench else self._sweeps()

    def _within_reach(self, targets: list[int]) -> bool:
        return 0 < len(targets) <= MOST_TARGETS and self.position.cost(*targets) < 1.1 * self.all_force + 1

    def _continents(self) -> Iterator[Goal]:
        tables, position, winning_land = self.tables, self.position, set(self.winning_land)
        prices = {
            index: self.position.cost(*missing) / max(tables.bonus[index], 0.5)
            for index, missing in enumerate(self.missing)
            if (tables.bonus[index] > 0 or winning_land.issuperset(missing)) and self._within_reach(missing)
        }
        for index in nsmallest(4, prices, key=prices.__getitem__):
            yield Goal(Purpose.TAKE, index, tuple(self.missing[index]))
        theirs = [c for c, owner in self.held.items() if owner in self.rival_side_ids and tables.bonus[c] > 0]
        for index in nlargest(4 // self.thinning, theirs, key=tables.bonus.__getitem__):
            if path := Route(position).best_path_to(set(tables.gates[index])):
                yield Goal(Purpose.BREAK, index, path=tuple(path))
        if self.evaluator.capital is not None:
            for capital in self.winning_land:
                if self._within_reach([capital]):
                    yield Goal(Purpose.CAPITAL, capital, (capital,))

    def _rough_worth(self, target: int) -> float:
        """A rough worth of one conquest, to choose which ones get a closer look."""
        tables, continent = self.tables, self.tables.continent[target]
        worth: float = tables.bonus[continent] / (1 + len(self.missing[continent])) ** 1.5
        if target in self.winning_land:
            worth += 1
        if self.held.get(continent) in self.rival_side_ids:
            worth += tables.bonus[continent] / 2
        is_rival = self.position.owners[target] in self.position.sides.rivals
        return worth - self.position.armies[target] * (1 - is_rival / max(1.2, len(self.rival_side_ids)))

    def _strikes(self) -> Iterator[Goal]:
        """Single battles: those worth most, and the one against the largest army it can beat."""
        armies, merits = self.position.armies, {}
        for source, force in self.forces.items():
            for target in self.tables.neighbours[source]:
                is_enemy = self.position.side_ids[target] != self.position.seat
                if is_enemy and force >= max(2, 0.9 * armies[target]):
                    ready = min(armies[source] - armies[target], 4) / 3 + armies[source] / (
                        self.all_force + 1
                    )
                    merits[source, target] = self._rough_worth(target) + ready
        chosen = nlargest(6 // self.thinning, merits, key=merits.__getitem__)
        chosen += nlargest(1, merits, key=lambda step: (armies[step[1]], armies[step[0]]))
        for step in dict.fromkeys(chosen):
            yield Goal(Purpose.STRIKE, step[1], path=step)

    def _fans(self) -> Iterator[Goal]:
        """With the trench, the two largest armies can only spread to several of their neighbours."""
        position = self.position
        for root in nlargest(2, self.forces, key=self.forces.__getitem__):
            beside = [t for t in self.tables.neighbours[root] if position.side_ids[t] != position.seat]
            best = nlargest(WIDEST_FAN, beside, key=self._rough_worth)
            for length in range(2, len(best) + 1, self.thinning):
                yield Goal(Purpose.SWEEP, best[length - 1], tuple(best[:length]), only_from=root)

    def _sweeps(self) -> Iterator[Goal]:
        """Paths for the two largest armies through the land worth most, cut at several lengths."""
        position, tables = self.position, self.tables

        def open_from(territory: int) -> list[int]:
            beside = tables.neighbours[territory]
            return [t for t in beside if position.side_ids[t] != position.seat and t not in path]

        for root in nlargest(2, self.forces, key=self.forces.__getitem__):
            path, force = [root], float(self.forces[root])
            while len(path) <= SWEEP_LENGTHS[-1]:
                options = [t for t in open_from(path[-1]) if position.cost(t) + 2 <= force]
                if not options:
                    break
                path.append(max(options, key=lambda t: self._rough_worth(t) + (1.5 if open_from(t) else 0)))
                force -= position.cost(path[-1])
            whole = len(path) - 1
            for length in sorted({min(length, whole) for length in SWEEP_LENGTHS[:: self.thinning]} - {0, 1}):
                yield Goal(Purpose.SWEEP, path[length], path=tuple(path[: length + 1]))
