"""All the ways in which a battle can end."""

from bisect import bisect_left
from collections import Counter
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from warlog.odds import campaign
from warlog.odds.rolls import roll_table
from warlog.rules.combat import COMBATS, Roll, losses

_EXACT_ARMIES = 150  # a larger battle is scaled down to this size
_SURE = 0.9


class BattleResult(NamedTuple):
    attackers: float
    defenders: float
    chance: float


class BattleResults:
    """Ordered from the attacker's worst result to the best."""

    def __init__(self, results: list[BattleResult]) -> None:
        self.all = [result for result in results if result.chance > 1e-9]
        self.win = sum(result.chance for result in self.all if not result.defenders)
        self._totals = list(accumulate(result.chance for result in self.all))

    def at(self, quantile: float) -> BattleResult:
        """From 0 for the worst dice to 1 for the best."""
        return self.all[min(len(self.all) - 1, bisect_left(self._totals, quantile))]

    def typical_win(self) -> BattleResult:
        return self.at(1 - self.win / 2)

    def in_groups(self) -> list[BattleResult]:
        """A few averages that stand for them all. No group holds both a win and a failure."""
        groups: dict[tuple[bool, int], list[BattleResult]] = {}
        parts = 1 if self.win > _SURE else 3
        for result, total in zip(self.all, self._totals, strict=True):
            part = int(parts * (total - result.chance / 2))
            groups.setdefault((not result.defenders, part), []).append(result)
        return [group for group in map(_average, groups.values()) if group.chance > 0.002]


def _average(results: list[BattleResult]) -> BattleResult:
    chance = sum(result.chance for result in results)
    attackers = sum(result.attackers * result.chance for result in results) / chance
    return BattleResult(
        attackers, sum(result.defenders * result.chance for result in results) / chance, chance
    )


@lru_cache(maxsize=8_192)
def blitz_results(attackers: int, defenders: int, floor: int, combat: str, one_die: bool) -> BattleResults:
    scale = -(-max(attackers, defenders) // _EXACT_ARMIES)
    fewer, against, low = (-(-armies // scale) for armies in (attackers, defenders, floor))
    odds = campaign(fewer, against, combat=combat, floor=low, one_die=one_die)
    failures = [
        BattleResult(floor - 1, min(defenders, n * scale), p) for n, p in enumerate(odds.defenders_left)
    ]
    wins = [BattleResult(min(attackers, n * scale), 0, chance) for n, chance in enumerate(odds.survivors)]
    return BattleResults(failures[:0:-1] + wins[1:])


def roll_results(attackers: int, defenders: int, roll: Roll, combat: str) -> BattleResults:
    chances: Counter[tuple[int, int]] = Counter()
    for taken, row in enumerate(roll_table(COMBATS[combat], roll.attack_dice, roll.defence_dice).tolist()):
        for given, chance in enumerate(row):
            chances[losses(attackers, defenders, (taken, given))] += chance
    results = [BattleResult(attackers - ours, defenders - theirs, p) for (ours, theirs), p in chances.items()]
    return BattleResults(sorted(results, key=lambda result: (-result.defenders, result.attackers)))
