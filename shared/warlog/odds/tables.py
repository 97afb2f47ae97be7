"""The odds of many battles at once: for tables and curves, and for bots, which ask all the time."""

from functools import cache, cached_property, lru_cache
from math import sqrt

import numpy as np

from warlog.odds.chain import expected_values
from warlog.odds.plan import battle_rules, whole
from warlog.odds.rolls import Floats, frozen_array
from warlog.rules.combat import MAX_ATTACK_DICE, Battle

MAX_GRID = 1_000
TABLE_ARMIES = 200


def grid(
    attackers: int, defenders: int, *, combat: str = "classic", floor: int = 1, one_die: bool = False
) -> tuple[Floats, Floats]:
    """The chance of winning and the expected survivors, as `[a, d]`, of every battle up to this size."""
    armies = np.arange(whole(attackers, "The most attackers", 1, MAX_GRID) + 1.0)
    defenders = whole(defenders, "The most defenders", 1, MAX_GRID)
    battle, floor = battle_rules(combat, one_die), whole(floor, "The floor", 1, MAX_GRID)
    win = expected_values(np.ones_like(armies), defenders, battle, floor)
    return np.minimum(win, 1), expected_values(armies, defenders, battle, floor)


class BattleTable:
    """Look-ups for a blitz with no floor: exact up to `TABLE_ARMIES` a side, and close beyond.

    Nothing is checked. No defenders is a sure win, and no attackers a sure loss.
    """

    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        armies = np.arange(TABLE_ARMIES + 1.0)
        self._wins: Floats = np.minimum(expected_values(np.ones_like(armies), TABLE_ARMIES, battle), 1)
        self._means = expected_values(armies, TABLE_ARMIES, battle)
        self.matrix = lru_cache(maxsize=64)(self._matrix)
        half = TABLE_ARMIES // 2
        # The attackers that a large attack loses for each further defender.
        self._cost = self._means.item(-1, half - 1) - self._means.item(-1, half)

    def win(self, attackers: int, defenders: int) -> float:
        if attackers <= 0:
            return 0.0
        if attackers > TABLE_ARMIES or defenders > TABLE_ARMIES:
            attackers, defenders, _ = self._scaled_down(attackers, defenders)
        return self._wins.item(attackers, defenders)

    def survivors(self, attackers: int, defenders: int) -> float:
        """The attackers expected to be left, a failure counting as 0."""
        if attackers <= 0:
            return 0.0
        if attackers <= TABLE_ARMIES and defenders <= TABLE_ARMIES:
            return self._means.item(attackers, defenders)
        fewer, against, scale = self._scaled_down(attackers, defenders)
        if fewer < TABLE_ARMIES:
            return self._means.item(fewer, against) * scale
        return attackers - self._cost * (defenders - against) - (fewer - self._means.item(fewer, against))

    def _matrix(self, defenders: int) -> Floats:
        """`[a, k]` is the chance that a attackers end with k; k = 0 is failure. For 1 to `TABLE_ARMIES`."""
        size = TABLE_ARMIES + 1
        matrix = np.zeros((size, size))
        matrix[:, 0] = 1 - self._wins[:, defenders]
        for survivors in range(1, size):
            # An attack that ends with 3 or more armies always rolled 3 dice, so only its losses matter.
            extra = max(0, survivors - MAX_ATTACK_DICE)
            matrix[extra:, survivors] = self._ends_with[survivors - extra - 1][: size - extra, defenders]
        return frozen_array(matrix)

    def advance(self, chances: Floats, defenders: int) -> Floats:
        """One battle: from the chance of each number of attackers to that of each number of survivors.

        At most `TABLE_ARMIES` of either. To go on along a path, leave one behind: `advance(result[1:], d)`.
        The sum of `result[1:]` is the chance of having got this far.
        """
        size = len(chances)
        result: Floats = np.einsum("a,ak->k", chances, self.matrix(defenders)[:size, :size])  # no BLAS
        return result

    @cached_property
    def _ends_with(self) -> list[Floats]:
        """`[k - 1][a, d]` is the chance of winning with exactly k."""
        payoffs = np.eye(MAX_ATTACK_DICE + 1, TABLE_ARMIES + 1)[1:]
        return [expected_values(payoff, TABLE_ARMIES, self._battle) for payoff in payoffs]

    def _scaled_down(self, attackers: int, defenders: int) -> tuple[int, int, float]:
        """A smaller battle with the same lead in standard deviations, and the ratio of the deviations."""
        fewer = min(defenders, TABLE_ARMIES // 2)
        scale = sqrt(defenders / fewer) if fewer else 1.0
        lead = (attackers - self._cost * defenders) / scale
        return max(0, min(TABLE_ARMIES, round(self._cost * fewer + lead))), fewer, scale


@cache
def battle_table(combat: str = "classic", one_die: bool = False) -> BattleTable:
    """The shared table, built on first use."""
    return _table(battle_rules(combat, one_die))


_table = cache(BattleTable)  # calls with other arguments may mean the same battle
