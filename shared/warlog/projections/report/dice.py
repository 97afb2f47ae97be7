"""The armies that the dice gave or cost each player, against what the same rolls give on average.

It is counted roll by roll, not battle by battle. Players choose when to stop, but no choice can change
the average of a roll not yet thrown, so every style of play expects a total of zero.
"""

from collections import Counter
from functools import lru_cache
from math import sqrt

import numpy as np
from attrs import frozen

from warlog.odds.rolls import roll_table, table_size
from warlog.rules.combat import COMBATS, losses
from warlog.rules.events import Attacked
from warlog.rules.state import MAX_OWNERS, State
from warlog.rules.text import armies


@frozen(eq=False)
class RollOdds:
    """The distribution of one roll's gain for one side: the other side's losses minus its own."""

    gains: tuple[int, ...]
    chances: tuple[float, ...]
    mean: float
    variance: float


@frozen
class DiceTotal:
    rolls: int
    gained: int  # the armies it destroyed less those it lost
    expected: float
    deviation: float
    percentile: float | None  # of 100 players given the same rolls, how many do worse; None with no rolls

    @property
    def armies(self) -> float:
        return self.gained - self.expected

    def sentence(self, name: str) -> str:
        if self.percentile is None:
            return f"{name} was in no battles."
        whole = round(abs(self.armies))
        verb = "gave" if self.armies > 0 else "cost"
        effect = f"{verb} {name} {armies(whole)}" if whole else f"were even for {name}"
        is_good = self.percentile >= 50
        share = min(99, round(self.percentile if is_good else 100 - self.percentile))
        if share < 60:
            return f"The dice {effect}: ordinary rolls."
        return f"The dice {effect}: {'better' if is_good else 'worse'} rolls than {share} players in 100."


class DiceLedger:
    """Rolls that were rewound count too: leaving out those that someone disliked would bias the rest."""

    def __init__(self) -> None:
        self._rolls: list[Counter[RollOdds]] = [Counter() for _ in range(MAX_OWNERS)]
        self._gained = [0] * MAX_OWNERS
        self._expected = [0.0] * MAX_OWNERS

    def see(self, before: State, attack: Attacked) -> None:
        combat, armies = before.settings.combat, before.position.armies_on
        attackers, defenders = armies(attack.source) - 1, armies(attack.target)
        most = table_size(COMBATS[combat])  # beyond this size, more armies do not change a roll
        for roll in attack.rolls:
            dice = roll.attack_dice, roll.defence_dice
            ours, theirs = _roll_odds(combat, *dice, min(attackers, most), min(defenders, most))
            gain = roll.defender_losses - roll.attacker_losses
            self._add(attack.seat, ours, gain)
            self._add(attack.defender, theirs, -gain)
            attackers, defenders = attackers - roll.attacker_losses, defenders - roll.defender_losses

    def _add(self, seat: int, odds: RollOdds, gain: int) -> None:
        self._rolls[seat][odds] += 1
        self._gained[seat] += gain
        self._expected[seat] += odds.mean

    def armies(self, seat: int) -> float:
        return self._gained[seat] - self._expected[seat]

    def total(self, seat: int) -> DiceTotal:
        rolls, gained, expected = self._rolls[seat], self._gained[seat], self._expected[seat]
        deviation = sqrt(sum(odds.variance * times for odds, times in rolls.items()))
        percentile = _percentile(rolls, gained, expected, deviation) if rolls else None
        return DiceTotal(rolls.total(), gained, expected, deviation, percentile)


@lru_cache(maxsize=2048)
def _roll_odds(
    combat: str, attack_dice: int, defence_dice: int, attackers: int, defenders: int
) -> tuple[RollOdds, RollOdds]:
    """For the attacker and the defender. Nobody can lose more armies than they have."""
    chances: dict[int, float] = {}
    table = roll_table(COMBATS[combat], attack_dice, defence_dice).tolist()
    for taken, row in enumerate(table):
        for given, chance in enumerate(row):
            ours, theirs = losses(attackers, defenders, (taken, given))
            chances[theirs - ours] = chances.get(theirs - ours, 0) + chance
    mean = sum(gain * chance for gain, chance in chances.items())
    variance = sum((gain - mean) ** 2 * chance for gain, chance in chances.items())
    return (
        RollOdds(tuple(chances), tuple(chances.values()), mean, variance),
        RollOdds(tuple(-gain for gain in chances), tuple(chances.values()), -mean, variance),
    )


def _percentile(rolls: Counter[RollOdds], gained: int, expected: float, deviation: float) -> float:
    """From the exact distribution, since a normal curve fits short games badly. Ties count half."""
    # The FFT convolves circularly, so the array is made far wider than the spread of the sums.
    size = 1 << int(16 * deviation + 64).bit_length()
    spectrum = np.ones(size // 2 + 1, complex)
    for odds, times in rolls.items():
        spectrum *= np.fft.rfft(np.bincount(np.mod(odds.gains, size), odds.chances, size)) ** times
    lowest = round(expected) - size // 2
    chances = np.roll(np.fft.irfft(spectrum, size), -lowest)
    place = max(0, min(gained - lowest, size - 1))
    return max(0.0, min(100.0, 100 * float(chances[:place].sum() + chances[place] / 2)))
