"""The facts about one position that the bots and the win-chance model weigh. This is their inner loop."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from heapq import heapify, heappop, heappush
from math import exp, sqrt
from typing import NamedTuple

from warlog.evaluation.simulator import Simulator
from warlog.rules.goals import bonus_receiver
from warlog.rules.state import MAX_OWNERS

CARRY_OVER = 0.82  # the part of an invading army that goes on after each conquest
CHEAP_CONQUEST = 2.2  # the armies that a territory costs someone who picks the cheap ones
_UNREACHED = -1e9


def rough_win_chance(margin: float, size: float) -> float:
    """A smooth guess at the chance that an attack on `size` armies, with `margin` to spare, succeeds."""
    lead = margin / (1 + 0.6 * sqrt(size))
    return 0.0 if lead < -8 else 1 / (1 + exp(-lead))


class Outlook(NamedTuple):
    """What the next round may bring. The last two are by side id, in continent bonus for each gate."""

    loss_chances: list[float]  # by territory: that the strongest enemy who can reach it would take it
    footholds: list[float]  # summed over the continents that a side partly holds
    prospects: list[float]  # of the best continent that a side could take in its next turn


class Survey:
    """`owners`, `side_ids` and `armies` are by territory, and the counts are by owner."""

    def __init__(self, simulator: Simulator, owners: Sequence[int], armies: Sequence[float]) -> None:
        tables, sides, state = simulator.tables, simulator.sides, simulator.state
        self.tables, self.sides, self.owners, self.armies = tables, sides, owners, armies
        self.side_ids = side_ids = sides.side_ids(owners)
        self.has_trench = simulator.has_trench
        self.income = simulator.incomes(owners)
        self.land = land = [0] * MAX_OWNERS
        self.spare = spare = [0.0] * MAX_OWNERS  # armies beyond the one that stays on each territory
        self.borders = borders = [0] * MAX_OWNERS
        self.largest_border_stack = largest = [0.0] * MAX_OWNERS  # in spare armies
        self.front: list[int] = []  # the territories with an enemy beside them
        self.rear: list[int] = []  # all others
        for territory, neighbours in enumerate(tables.neighbours):
            owner, side_id, free = owners[territory], side_ids[territory], armies[territory] - 1
            land[owner] += 1
            spare[owner] += free
            for other in neighbours:
                if side_ids[other] != side_id:
                    borders[owner] += 1
                    self.front.append(territory)
                    if free > largest[owner]:
                        largest[owner] = free
                    break
            else:
                self.rear.append(territory)
        self.bonus_receivers = tables.continent_owners(side_ids)  # by continent, of those held whole
        if sides.has_teams:
            for continent, side_id in self.bonus_receivers.items():
                receiver = bonus_receiver(state.board, owners, continent, state.side_of(side_id))
                self.bonus_receivers[continent] = receiver
        self._outlooks: dict[object, Outlook] = {}

    def elimination_cost(self, player: int) -> float:
        """Roughly, the armies that it takes to conquer all of a player's land."""
        return self.tables.losses_per_defender * self.spare[player] + 2.15 * self.land[player]

    def could_eliminate(self, attacker: int, victim: int) -> bool:
        """In one turn. With the trench, that takes a border with every territory of the victim's."""
        return not self.has_trench or attacker in self._bordering_all_land.get(victim, ())

    @cached_property
    def _bordering_all_land(self) -> dict[int, set[int]]:
        """By owner, those who border every one of its territories."""
        found: dict[int, set[int]] = {}
        for owner, approaches in zip(self.owners, self.tables.approaches, strict=True):
            if found.get(owner, True):
                near = {self.owners[other] for other in approaches}
                found[owner] = found.get(owner, near) & near
        return found

    def outlook(self, reinforcements: Mapping[int, float], carry_over: float, last_mover: int) -> Outlook:
        """`reinforcements` is by player. Answers are kept, since `expert` often asks the same twice."""
        key = *reinforcements.items(), carry_over, last_mover
        if key not in self._outlooks:
            losses = self._loss_chances(reinforcements, carry_over, last_mover)
            self._outlooks[key] = Outlook(losses, *self._continent_hopes(reinforcements))
        return self._outlooks[key]

    def _loss_chances(
        self, reinforcements: Mapping[int, float], carry_over: float, last_mover: int
    ) -> list[float]:
        """Invasions spread as in Dijkstra's algorithm, the strongest first, so chokepoints stop them.

        Each starts with all of its player's reinforcements. The last mover threatens only its neighbours,
        and with the trench so does everyone.
        """
        owners, side_ids, armies, neighbours = self.owners, self.side_ids, self.armies, self.tables.neighbours
        base, rate = self.tables.conquest_cost(0), self.tables.losses_per_defender
        arriving = [_UNREACHED] * len(owners)
        may_go_on = not self.has_trench
        invasions = [
            (1 - armies[t] - reinforcements[owners[t]], t, side_ids[t], may_go_on and owners[t] != last_mover)
            for t in self.front
            if owners[t] in reinforcements
        ]
        heapify(invasions)
        while invasions:
            negated, here, invader, goes_on = heappop(invasions)
            force = -negated - base
            for there in neighbours[here]:
                if side_ids[there] != invader:
                    left = force - rate * armies[there]
                    if left > 0:
                        left *= carry_over
                    if left > arriving[there]:
                        arriving[there] = left
                        if left > 0.5 and goes_on:
                            heappush(invasions, (-left, there, invader, True))
        return [
            0.0 if left == _UNREACHED else rough_win_chance(left, n)
            for left, n in zip(arriving, armies, strict=True)
        ]

    def _continent_hopes(self, reinforcements: Mapping[int, float]) -> tuple[list[float], list[float]]:
        """The footholds and the prospects. A side counts on the largest reinforcement of any member."""
        tables, side_ids, armies = self.tables, self.side_ids, self.armies
        base, rate = tables.conquest_cost(0), tables.losses_per_defender
        ascending = sorted(reinforcements, key=reinforcements.__getitem__)
        by_side = {self.sides.side_id[player]: reinforcements[player] for player in ascending}
        footholds, prospects = [0.0] * MAX_OWNERS, [0.0] * MAX_OWNERS
        for continent, members in enumerate(tables.members):
            if (bonus := tables.bonus[continent]) <= 0:
                continue
            inside, missing, largest = [0.0] * MAX_OWNERS, [len(members)] * MAX_OWNERS, [0.0] * MAX_OWNERS
            for territory in members:
                inside[side_ids[territory]] += armies[territory]
                missing[side_ids[territory]] -= 1
            for territory in tables.within_reach[continent]:
                if armies[territory] > largest[side_ids[territory]]:
                    largest[side_ids[territory]] = armies[territory]
            total, gates = sum(inside), len(tables.gates[continent]) or 1
            for side, added in by_side.items():
                if largest[side] and missing[side]:
                    footholds[side] += (inside[side] / (total + missing[side])) ** 2 * bonus * 2 / (1 + gates)
                    if prospects[side] >= bonus / gates:
                        continue  # it could not be the best, even if it were certain
                    if self.has_trench and not self._borders_all(side, members):
                        continue
                    cost = base * missing[side] + rate * (total - inside[side])
                    prospect = rough_win_chance(largest[side] + added - 2 - cost, 2 * cost) * bonus / gates
                    if prospect > prospects[side]:
                        prospects[side] = prospect
        return footholds, prospects

    def _borders_all(self, side: int, territories: Sequence[int]) -> bool:
        side_ids, approaches = self.side_ids, self.tables.approaches
        return all(side in [side_ids[near] for near in (t, *approaches[t])] for t in territories)
