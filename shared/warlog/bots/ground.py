"""What does not change during a game: the shape of the map and the price of a battle."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from warlog.odds.tables import TABLE_ARMIES, BattleTable, battle_table
from warlog.rules.board import Board
from warlog.rules.settings import CombatMode


class Sweep(NamedTuple):
    chance: float
    survivors: float  # on average, if it succeeds
    stop: int  # the step at which it typically ends, if it fails


class Ground:
    def __init__(self, board: Board, combat: CombatMode) -> None:
        self.neighbours, self.approaches, self.members = board.neighbours, board.approaches, board.members
        self.continent = [territory.continent for territory in board.territories]
        self.bonus = [continent.bonus for continent in board.continents]
        self.gates = board.gates
        # For each continent, its territories and all that can attack them.
        self.within_reach = [
            sorted({*ts, *(n for t in ts for n in board.approaches[t])}) for ts in board.members
        ]
        self._table = table = battle_table(combat)
        self._lone = TABLE_ARMIES - table.survivors(TABLE_ARMIES, 1)
        self.rate = (TABLE_ARMIES - table.survivors(TABLE_ARMIES, 50) - self._lone) / 49

    def toll(self, defenders: float) -> float:
        """What a large army expects to give up for a territory: its losses, and one to stay there."""
        return 1 + self._lone + self.rate * (defenders - 1)

    def sweep(self, attackers: int, path: tuple[int, ...]) -> Sweep:
        """The odds of beating these garrisons in turn."""
        return _sweep(self._table, attackers, path) if attackers >= len(path) else Sweep(0.0, 0.0, 0)

    def held(self, owners: Sequence[int]) -> dict[int, int]:
        """The continents that have one owner, and who that is."""
        held = {}
        for index, members in enumerate(self.members):
            owner = owners[members[0]]
            for territory in members:
                if owners[territory] != owner:
                    break
            else:
                held[index] = owner
        return held

    def is_exposed(self, owners: Sequence[int], territory: int) -> bool:
        owner = owners[territory]
        return any(owners[other] != owner for other in self.approaches[territory])

    def guards(self, owners: Sequence[int], seat: int) -> list[int]:
        """The exposed territories by which an enemy would enter a continent that pays this seat."""
        paying = {c for c, owner in self.held(owners).items() if owner == seat and self.bonus[c] > 0}
        gates = [gate for index in sorted(paying) for gate in self.gates[index]]
        outposts = [t for gate in gates for t in self.approaches[gate] if owners[t] == seat]
        return [t for t in dict.fromkeys(gates + outposts) if self.is_exposed(owners, t)]


@lru_cache(maxsize=16)
def ground_of(board: Board, combat: CombatMode) -> Ground:
    return Ground(board, combat)


@lru_cache(maxsize=20_000)
def _sweep(table: BattleTable, attackers: int, path: tuple[int, ...]) -> Sweep:
    if len(path) == 1 or max(attackers, *path) > TABLE_ARMIES:
        # Armies this large hardly notice whether they meet their enemies together or in turn.
        attackers, defenders = attackers - (len(path) - 1) * 2 // 3, sum(path)
        chance, survivors = table.win(attackers, defenders), table.survivors(attackers, defenders)
        return Sweep(chance, survivors / max(chance, 1e-9), path.index(max(path)))
    chances = np.zeros(attackers + 2)
    chances[-1] = 1
    reach = []
    for defenders in path:
        chances = table.advance(chances[1:], defenders)
        reach.append(min(1.0, float(chances[1:].sum())))
    survivors = float((chances * np.arange(len(chances))).sum())
    half_of_failures = (1 + reach[-1]) / 2
    stop = next(step for step, chance in enumerate(reach) if chance <= half_of_failures)
    return Sweep(reach[-1], survivors / max(reach[-1], 1e-9), stop)
