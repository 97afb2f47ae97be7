"""Look-ups that do not change during a game: the shape of the map, and what battles cost."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from warlog.odds.tables import TABLE_ARMIES, BattleTable, battle_table
from warlog.rules.board import Board
from warlog.rules.settings import CombatMode


class PathOdds(NamedTuple):
    chance: float
    survivors: float  # on average, if it succeeds
    stop: int  # the step at which it typically ends, if it fails


class BoardTables:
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
        self._first_defender = TABLE_ARMIES - table.survivors(TABLE_ARMIES, 1)
        self.losses_per_defender = (
            TABLE_ARMIES - table.survivors(TABLE_ARMIES, 50) - self._first_defender
        ) / 49

    def conquest_cost(self, defenders: float) -> float:
        """The armies that a large attack expects to spend on a territory: its losses, and one to stay."""
        return 1 + self._first_defender + self.losses_per_defender * (defenders - 1)

    def path_odds(self, attackers: int, path: tuple[int, ...]) -> PathOdds:
        """The odds of beating these garrisons in turn."""
        return _path_odds(self._table, attackers, path) if attackers >= len(path) else PathOdds(0.0, 0.0, 0)

    def continent_owners(self, owners: Sequence[int]) -> dict[int, int]:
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

    def continent_borders(self, owners: Sequence[int], seat: int) -> list[int]:
        """The exposed territories by which an enemy would enter a continent that pays this seat."""
        paying = {
            c for c, owner in self.continent_owners(owners).items() if owner == seat and self.bonus[c] > 0
        }
        gates = [gate for index in sorted(paying) for gate in self.gates[index]]
        outposts = [t for gate in gates for t in self.approaches[gate] if owners[t] == seat]
        return [t for t in dict.fromkeys(gates + outposts) if self.is_exposed(owners, t)]


@lru_cache(maxsize=16)
def tables_for(board: Board, combat: CombatMode) -> BoardTables:
    return BoardTables(board, combat)


@lru_cache(maxsize=20_000)
def _path_odds(table: BattleTable, attackers: int, path: tuple[int, ...]) -> PathOdds:
    if len(path) == 1 or max(attackers, *path) > TABLE_ARMIES:
        # For armies this large, one battle against all the defenders has nearly the same odds.
        attackers, defenders = attackers - (len(path) - 1) * 2 // 3, sum(path)
        chance, survivors = table.win(attackers, defenders), table.survivors(attackers, defenders)
        return PathOdds(chance, survivors / max(chance, 1e-9), path.index(max(path)))
    chances = np.zeros(attackers + 2)
    chances[-1] = 1
    reach = []
    for defenders in path:
        chances = table.advance(chances[1:], defenders)
        reach.append(min(1.0, float(chances[1:].sum())))
    survivors = float((chances * np.arange(len(chances))).sum())
    half_of_failures = (1 + reach[-1]) / 2
    stop = next(step for step, chance in enumerate(reach) if chance <= half_of_failures)
    return PathOdds(reach[-1], survivors / max(reach[-1], 1e-9), stop)
