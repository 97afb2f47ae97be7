"""The exact odds of a path of battles."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from math import fsum
from numbers import Real

import numpy as np
from attrs import field, frozen

from warlog.odds.chain import fight
from warlog.odds.plan import MAX_ARMIES, PlannedBattle, plan, whole
from warlog.rules.errors import InputError

_ROUNDING = 1e-12


@frozen
class Odds:
    """How a campaign ends. The figures are of the armies in the last territory, a failure counting as 0."""

    survivors: tuple[float, ...] = field(repr=False)
    "`survivors[k]` is the chance of k armies in the last territory, and `survivors[0]` of failing."
    defenders_left: tuple[float, ...] = field(repr=False)
    "`defenders_left[k]` is the chance that k defenders remain on the whole path; 0 is a win."
    reach: tuple[float, ...]
    "The chance of taking each territory."
    possible_steps: int
    "How many territories the best of dice could take. No dice make a win certain."

    @property
    def win(self) -> float:
        return self.reach[-1]

    @property
    def impossible(self) -> bool:
        """Whether `win` is exactly 0, and not a chance too small for a float."""
        return self.possible_steps < len(self.reach)

    @cached_property
    def mean(self) -> float:
        return fsum(armies * chance for armies, chance in enumerate(self.survivors))

    @cached_property
    def variance(self) -> float:
        return fsum((armies - self.mean) ** 2 * chance for armies, chance in enumerate(self.survivors))

    @property
    def median(self) -> int:
        return self._quantile(0.5)

    @cached_property
    def mean_defenders_left(self) -> float | None:
        """What the defender keeps on average if the campaign fails; None if that is too rare to tell."""
        failure = fsum(self.defenders_left[1:])
        total = fsum(armies * chance for armies, chance in enumerate(self.defenders_left))
        return total / failure if failure > _ROUNDING else None

    def interval(self, chance: float) -> tuple[int, int]:
        """The central range of survivors, ends included, that has at least this chance."""
        tail = (1 - _checked_chance(chance)) / 2
        return self._quantile(tail), self._quantile(1 - tail)

    def at_least(self, armies: int) -> float:
        return min(1.0, fsum(self.survivors[armies:])) if armies > 0 else 1.0

    def _quantile(self, share: float) -> int:
        totals = list(accumulate(self.survivors))
        return bisect_left(totals, share * totals[-1])


def campaign(
    attackers: int,
    defenders: int | Sequence[int],
    *,
    combat: str = "classic",
    floor: int = 1,
    garrisons: int | Sequence[int] | None = None,
    one_die: bool | Sequence[bool] = False,
) -> Odds:
    """The odds of blitzing through territories that hold `defenders`, every survivor moving in.

    `floor` stops each blitz when its source is down to that many armies, the one behind included.
    `garrisons[i]` stay in the i-th territory taken and do not fight again. Everyone moves in, so the
    minimum move-in is met. `one_die` is the defender's standing order, where the combat has one.
    """
    steps = plan(defenders, combat, floor, garrisons, one_die)
    return solve_steps(whole(attackers, "The attackers", 0, MAX_ARMIES), steps)


def solve_steps(attackers: int, steps: list[PlannedBattle]) -> Odds:
    chances = np.zeros(attackers + 1)
    chances[attackers] = 1
    remaining = sum(step.defenders for step in steps)
    left = np.zeros(remaining + 1)
    reach: list[float] = []
    for step in steps:
        fighting = np.zeros(attackers + 1)
        fighting[0] = chances[: step.left_behind + 1].sum()
        moving_on = chances[step.left_behind + 1 :]
        fighting[1 : len(moving_on) + 1] = moving_on
        chances, held = fight(fighting, step)
        remaining -= step.defenders
        left[remaining : remaining + len(held)] += held
        reach.append(min(float(chances.sum()), reach[-1] if reach else 1.0))
    chances[0], left[0] = min(1.0, left.sum()), reach[-1]
    behind = accumulate(step.left_behind for step in steps)
    too_few = [attackers - gone < step.floor for gone, step in zip(behind, steps, strict=True)]
    possible = [*too_few, True].index(True)
    return Odds(tuple(chances.tolist()), tuple(left.tolist()), tuple(reach), possible)


def needed(
    defenders: int | Sequence[int],
    chance: float,
    *,
    combat: str = "classic",
    floor: int = 1,
    garrisons: int | Sequence[int] | None = None,
    one_die: bool | Sequence[bool] = False,
) -> int:
    """The fewest attackers who win the campaign with at least this chance."""
    steps = plan(defenders, combat, floor, garrisons, one_die)
    chance = _checked_chance(chance)

    def enough(odds: Odds) -> bool:
        # Compare the chance that is nearer to zero, since floats are more precise there.
        return odds.win >= chance if chance < 0.5 else odds.survivors[0] <= 1 - chance

    largest = solve_steps(MAX_ARMIES, steps)
    if not enough(largest):
        raise InputError(f"That takes more than the limit of {MAX_ARMIES:,} attackers. Ask for less.")
    # The largest army's losses are close to the answer, so search from there with a doubling stride.
    guess = MAX_ARMIES - largest._quantile(1 - chance) + steps[-1].floor
    too_few, sufficient, stride = 0, MAX_ARMIES, 1
    while sufficient - too_few > 1:
        if not too_few < guess < sufficient:
            guess = (too_few + sufficient) // 2
        if enough(solve_steps(guess, steps)):
            sufficient, guess = guess, guess - stride
        else:
            too_few, guess = guess, guess + stride
        stride *= 2
    return sufficient


def _checked_chance(chance: float) -> float:
    if not isinstance(chance, Real) or not 0 < chance < 1:
        raise InputError("A chance must be more than 0 and less than 1, as in 0.9.")
    return float(chance)


def percent(chance: float, *, settled: bool = False) -> str:
    """At most six characters. Floats round and underflow, so only a `settled` chance is 0% or 100%."""
    if settled and chance in (0, 1):
        return f"{chance:.0%}"
    return "<0.1%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{chance:.1%}"
