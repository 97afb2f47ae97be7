"""The facts about one position that the judge weighs. This is the bot's inner loop."""

from collections.abc import Mapping, Sequence
from heapq import heapify, heappop, heappush
from math import exp, sqrt

from warlog.bots.ground import Ground
from warlog.bots.sides import Sides
from warlog.rules.goals import LEAST_INCOME
from warlog.rules.state import SIDES

UNREACHED = -1e9


def likely(margin: float, size: float) -> float:
    """A smooth guess at the chance that an attack on `size` armies, with `margin` to spare, succeeds."""
    lead = margin / (1 + 0.6 * sqrt(size))
    return 0.0 if lead < -8 else 1 / (1 + exp(-lead))


class Survey:
    """Lists are by owner, except `owners`, `flags` and `armies`. Armies may be averages."""

    def __init__(self, ground: Ground, sides: Sides, owners: Sequence[int], armies: Sequence[float]) -> None:
        self.ground, self.owners, self.armies = ground, owners, armies
        self.flags = flags = sides.flags(owners)
        self.land = land = [0] * SIDES
        self.spare = spare = [0.0] * SIDES
        self.borders = borders = [0] * SIDES
        self.fist = fist = [0.0] * SIDES  # the most spare armies on one border territory
        self.front: list[int] = []
        self.rear: list[int] = []
        for territory, neighbours in enumerate(ground.neighbours):
            owner, flag, free = owners[territory], flags[territory], armies[territory] - 1
            land[owner] += 1
            spare[owner] += free
            for other in neighbours:
                if flags[other] != flag:
                    borders[owner] += 1
                    self.front.append(territory)
                    if free > fist[owner]:
                        fist[owner] = free
                    break
            else:
                self.rear.append(territory)
        self.held = ground.held(flags)  # and whom each one pays
        for continent in self.held if sides.has_teams else ():
            present = [owners[t] for t in ground.members[continent]]
            self.held[continent] = max(present, key=present.count)
        self.income = [max(LEAST_INCOME, count // 3) for count in land]
        for continent, owner in self.held.items():
            self.income[owner] += ground.bonus[continent]

    def falls(self, muster: Mapping[int, float], stamina: float, seat: int) -> list[float]:
        """For each territory, the chance that the strongest enemy able to get there would take it.

        Every player adds its `muster` wherever that hurts most. `seat` has just moved, so it only
        threatens its neighbours. Armies spread like Dijkstra's paths, and so chokepoints stop them.
        """
        owners, flags, armies, neighbours = self.owners, self.flags, self.armies, self.ground.neighbours
        base, rate = self.ground.toll(0), self.ground.rate
        arriving = [UNREACHED] * len(owners)
        marching = [
            (1 - armies[t] - muster[owners[t]], t, flags[t], owners[t] != seat)
            for t in self.front
            if owners[t] in muster
        ]
        heapify(marching)
        while marching:
            negated, here, invader, goes_on = heappop(marching)
            force = -negated - base
            for there in neighbours[here]:
                if flags[there] != invader:
                    left = force - rate * armies[there]
                    if left > 0:
                        left *= stamina
                    if left > arriving[there]:
                        arriving[there] = left
                        if left > 0.5 and goes_on:
                            heappush(marching, (-left, there, invader, True))
        return list(map(likely, arriving, armies))

    def ambitions(self, muster: Mapping[int, float]) -> tuple[list[float], list[float]]:
        """Bonus per gate: summed over continents partly held, and of the best that could be taken next.

        These, and the `muster`, are by flag.
        """
        ground, owners, armies = self.ground, self.flags, self.armies
        base, rate = ground.toll(0), ground.rate
        footholds, prospects = [0.0] * SIDES, [0.0] * SIDES
        for continent, members in enumerate(ground.members):
            if (bonus := ground.bonus[continent]) <= 0:
                continue
            inside, missing, largest = [0.0] * SIDES, [len(members)] * SIDES, [0.0] * SIDES
            for territory in members:
                inside[owners[territory]] += armies[territory]
                missing[owners[territory]] -= 1
            for territory in ground.within_reach[continent]:
                if armies[territory] > largest[owners[territory]]:
                    largest[owners[territory]] = armies[territory]
            total, gates = sum(inside), len(ground.gates[continent]) or 1
            for player, added in muster.items():
                if largest[player] and missing[player]:
                    footholds[player] += (
                        (inside[player] / (total + missing[player])) ** 2 * bonus * 2 / (1 + gates)
                    )
                    toll = base * missing[player] + rate * (total - inside[player])
                    prospect = likely(largest[player] + added - 2 - toll, 2 * toll) * bonus / gates
                    if prospect > prospects[player]:
                        prospects[player] = prospect
        return footholds, prospects
