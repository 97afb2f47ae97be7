"""Fights a campaign many times with the rules' own battles, as a check on the exact figures."""

import random
from collections.abc import Sequence
from math import sqrt

from attrs import frozen

from warlog.odds.plan import MAX_ARMIES, PlannedBattle, plan, whole
from warlog.rules.combat import FACES, Die

MAX_TRIALS = 1_000_000
MAX_SIMULATED_ARMIES = 50_000_000  # trials times the smaller side: a few minutes' work


@frozen
class Estimate:
    counts: tuple[int, ...]
    "`counts[k]` trials ended with k armies in the last territory, and `counts[0]` failed."

    @property
    def trials(self) -> int:
        return sum(self.counts)

    @property
    def win(self) -> float:
        return sum(self.counts[1:]) / self.trials

    @property
    def win_error(self) -> float:
        """The standard error. Half a win and half a loss are added, so that a clean sweep has one too."""
        win = (sum(self.counts[1:]) + 0.5) / (self.trials + 1)
        return sqrt(win * (1 - win) / self.trials)

    @property
    def mean(self) -> float:
        return sum(armies * times for armies, times in enumerate(self.counts)) / self.trials

    @property
    def mean_error(self) -> float:
        mean = self.mean
        squares = sum((armies - mean) ** 2 * times for armies, times in enumerate(self.counts))
        return sqrt(squares / max(self.trials - 1, 1) / self.trials)


def simulate(
    attackers: int,
    defenders: int | Sequence[int],
    trials: int = 10_000,
    *,
    seed: int = 0,
    combat: str = "classic",
    floor: int = 1,
    garrisons: int | Sequence[int] | None = None,
    one_die: bool | Sequence[bool] = False,
) -> Estimate:
    """Roll what `campaign` computes. The same seed gives the same estimate."""
    steps = plan(defenders, combat, floor, garrisons, one_die)
    attackers = whole(attackers, "The attackers", 0, MAX_ARMIES)
    size = max(1, min(attackers, sum(step.defenders for step in steps)))
    most = min(MAX_TRIALS, MAX_SIMULATED_ARMIES // size)
    trials = whole(trials, "For armies of this size, the number of simulations", 1, most)
    uniform = random.Random(seed).random  # the one method whose results Python promises to keep

    def die() -> int:
        return FACES[int(uniform() * len(FACES))]

    counts = [0] * (attackers + 1)
    for _ in range(trials):
        counts[_survivors(attackers, steps, die)] += 1
    return Estimate(tuple(counts))


def _survivors(attackers: int, steps: list[PlannedBattle], die: Die) -> int:
    for step in steps:
        attackers, defenders = attackers - step.left_behind, step.defenders
        for roll in step.battle.blitz(attackers, defenders, die, step.floor):
            attackers -= roll.attacker_losses
            defenders -= roll.defender_losses
        if defenders:
            return 0
    return attackers
