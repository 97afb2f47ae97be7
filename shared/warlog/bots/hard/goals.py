"""What might be worth doing in a turn. The judge decides which of these really is."""

from collections.abc import Iterator
from enum import IntEnum, auto
from heapq import nlargest, nsmallest

from attrs import frozen

from warlog.bots.hard.judge import Judge
from warlog.bots.hard.routes import Field, Route

MOST_TARGETS = 45  # a larger job is done in parts, as sweeps
SWEEP_LENGTHS = (2, 3, 5, 8, 13, 21, 34)
HUGE_MAP = 300  # beyond this many territories each look costs so much that it takes fewer


class Purpose(IntEnum):
    """The weightiest first."""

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
    subject: (
        int  # the seat to eliminate, the continent to take or break, how much land, or the last territory
    )
    targets: tuple[int, ...] = ()  # to be taken by any route
    path: tuple[int, ...] = ()  # or this very one
    only_from: int | None = None  # the one army that is to do it all

    def added_to(self, route: Route) -> Route | None:
        if self.purpose is Purpose.WIN_ON_LAND:
            return route.grabbing(self.subject - len(route.steps))
        if self.only_from is not None:
            return None if route.steps else route.covering(self.targets, self.only_from)
        return route.along(self.path) if self.path else route.covering(self.targets)


class Scout:
    def __init__(self, field: Field, judge: Judge) -> None:
        self.field, self.judge, self.ground = field, judge, field.ground
        self.thinning = 3 if len(field.owners) > HUGE_MAP else 1
        self.held = self.ground.held(field.flags)
        self.rival_flags = field.sides.rival_flags
        owners, seat = field.flags, field.seat
        self.forces = {
            t: field.armies[t] - 1 + (field.reserve if t in field.spots else 0)
            for t, owner in enumerate(field.owners)
            if owner == seat and any(owners[n] != seat for n in self.ground.neighbours[t])
        }
        self.power = field.reserve + sum(field.armies[t] - 1 for t in self.forces)
        self.aim = judge.aim.targets(owners, field.armies) if judge.aim.exists else []
        self.missing = [[t for t in members if owners[t] != seat] for members in self.ground.members]

    def decisive(self) -> Iterator[Goal]:
        """Winning outright, and eliminations."""
        if self._within_reach(self.aim):
            yield Goal(Purpose.WIN, self.aim[-1], tuple(self.aim))
        if needed := self.judge.land_wanted:
            short = needed - self.field.flags.count(self.field.seat)
            if 0 < short <= min(MOST_TARGETS, self.power):
                yield Goal(Purpose.WIN_ON_LAND, short)
        for owner, cards in enumerate(self.judge.hands):
            if owner in self.judge.rivals or (cards and owner not in self.field.sides.own):
                land = [t for t, holder in enumerate(self.field.owners) if holder == owner]
                if self._within_reach(land):
                    yield Goal(Purpose.ELIMINATE, owner, tuple(land))
                    # Small armies are cheaper, but each is one more chance to fail.
                    fist = max(self.forces, key=self.forces.__getitem__, default=None)
                    if fist is not None and land[1:] and self._toll(land) < self.forces[fist]:
                        yield Goal(Purpose.ELIMINATE, owner, tuple(land), only_from=fist)

    def all(self) -> Iterator[Goal]:
        yield from self.decisive()
        if self.power:
            yield from self._continents()
            yield from self._strikes()
            yield from self._sweeps()

    def _toll(self, targets: list[int]) -> float:
        return sum(self.ground.toll(self.field.armies[t]) for t in targets)

    def _within_reach(self, targets: list[int]) -> bool:
        return 0 < len(targets) <= MOST_TARGETS and self._toll(targets) < 1.1 * self.power + 1

    def _continents(self) -> Iterator[Goal]:
        ground, field, aim = self.ground, self.field, set(self.aim)
        prices = {
            index: self._toll(missing) / max(ground.bonus[index], 0.5)
            for index, missing in enumerate(self.missing)
            if (ground.bonus[index] > 0 or aim.issuperset(missing)) and self._within_reach(missing)
        }
        for index in nsmallest(4, prices, key=prices.__getitem__):
            yield Goal(Purpose.TAKE, index, tuple(self.missing[index]))
        theirs = [c for c, owner in self.held.items() if owner in self.rival_flags and ground.bonus[c] > 0]
        for index in nlargest(4 // self.thinning, theirs, key=ground.bonus.__getitem__):
            if path := Route(field).march(set(ground.gates[index])):
                yield Goal(Purpose.BREAK, index, path=tuple(path))
        if self.judge.capital is not None:
            for capital in self.aim:
                if self._within_reach([capital]):
                    yield Goal(Purpose.CAPITAL, capital, (capital,))

    def _appeal(self, target: int) -> float:
        """A rough worth of one conquest, to choose which ones get a closer look."""
        ground, continent = self.ground, self.ground.continent[target]
        appeal: float = ground.bonus[continent] / (1 + len(self.missing[continent])) ** 1.5 + (
            target in self.aim
        )
        if self.held.get(continent) in self.rival_flags:
            appeal += ground.bonus[continent] / 2
        is_rival = self.field.owners[target] in self.judge.rivals
        return appeal - self.field.armies[target] * (1 - is_rival / max(1.2, len(self.rival_flags)))

    def _strikes(self) -> Iterator[Goal]:
        """Single battles: the most appealing, and the one against the largest army it can beat."""
        armies, merits = self.field.armies, {}
        for source, force in self.forces.items():
            for target in self.ground.neighbours[source]:
                if self.field.flags[target] != self.field.seat and force >= max(2, 0.9 * armies[target]):
                    ready = min(armies[source] - armies[target], 4) / 3 + armies[source] / (self.power + 1)
                    merits[source, target] = self._appeal(target) + ready
        chosen = nlargest(6 // self.thinning, merits, key=merits.__getitem__)
        chosen += nlargest(1, merits, key=lambda step: (armies[step[1]], armies[step[0]]))
        for step in dict.fromkeys(chosen):
            yield Goal(Purpose.STRIKE, step[1], path=step)

    def _sweeps(self) -> Iterator[Goal]:
        """Walks by the largest armies through whatever appeals most, stopping at several lengths."""
        field, ground = self.field, self.ground

        def open_from(territory: int) -> list[int]:
            return [t for t in ground.neighbours[territory] if field.flags[t] != field.seat and t not in path]

        for root in nlargest(2, self.forces, key=self.forces.__getitem__):
            path, force = [root], float(self.forces[root])
            while len(path) <= SWEEP_LENGTHS[-1]:
                options = [t for t in open_from(path[-1]) if ground.toll(field.armies[t]) + 2 <= force]
                if not options:
                    break
                path.append(max(options, key=lambda t: self._appeal(t) + 1.5 * bool(open_from(t))))
                force -= ground.toll(field.armies[path[-1]])
            whole = len(path) - 1
            for length in sorted({min(length, whole) for length in SWEEP_LENGTHS[:: self.thinning]} - {0, 1}):
                yield Goal(Purpose.SWEEP, path[length], path=tuple(path[: length + 1]))
