"""All the ways in which a battle can end."""

from bisect import bisect_left
from collections import Counter
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from warlog.odds import campaign
from warlog.odds.rolls import roll_table
from warlog.rules.combat import COMBATS, Roll, losses

_EXACT_ARMIES = 150  # a larger battle is scaled down to this size
_NEGLIGIBLE, _RARE = 0.001, 0.1  # chances
_WIDE = 8  # armies


class BattleResult(NamedTuple):
    attackers: float
    defenders: float
    chance: float

    @property
    def lead(self) -> float:
        return self.attackers - self.defenders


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

    def surprise(self, actual: BattleResult) -> dict[BattleResult, float]:
        """Weights for a few results. Their weighted values add up to the actual result's, less the average's.

        Every result is valued by interpolating between those few, so on average the weights are exactly zero.
        """
        weights = {}
        for is_win in (False, True):
            alike = [r for r in self.all if (not r.defenders) == is_win]
            is_actual = (not actual.defenders) == is_win
            if alike and (is_actual or sum(result.chance for result in alike) > _NEGLIGIBLE):
                anchors = _anchors(alike)
                leads = [anchor.lead for anchor in anchors]
                every, chances = [r.lead for r in (actual, *alike)], [is_actual, *(-r.chance for r in alike)]
                for anchor, shares in zip(anchors, np.eye(len(anchors)), strict=True):
                    weights[anchor] = float(np.interp(every, leads, shares) @ np.array(chances))
        return weights


def _anchors(results: list[BattleResult]) -> list[BattleResult]:
    """A bad, a middling and a good one of these results, or fewer if they are rare or much alike."""
    totals = list(accumulate(result.chance for result in results))
    bad, middling, good = (results[bisect_left(totals, share * totals[-1])] for share in (0.03, 0.5, 0.97))
    chosen = (
        [middling]
        if totals[-1] < _RARE
        else [bad, good]
        if good.lead - bad.lead < _WIDE
        else [bad, middling, good]
    )
    return sorted({result.lead: result for result in chosen}.values(), key=lambda result: result.lead)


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
