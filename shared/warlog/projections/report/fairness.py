"""Whether the six faces came up about equally often: Pearson's chi-squared test."""

from math import erfc, exp, pi, sqrt

from attrs import frozen

from warlog.odds import percent

MIN_DICE = 30  # five of each face, below which the test means little
UNUSUAL_P_VALUE = 0.01


@frozen
class Fairness:
    faces: tuple[int, ...]  # how often each came up, from 1 to 6

    @property
    def dice(self) -> int:
        return sum(self.faces)

    @property
    def chi_squared(self) -> float | None:
        if self.dice < MIN_DICE:
            return None
        even = self.dice / len(self.faces)
        return sum((times - even) ** 2 / even for times in self.faces)

    @property
    def p_value(self) -> float | None:
        """How often fair dice are at least this uneven. The closed form is for five degrees of freedom."""
        if (x := self.chi_squared) is None:
            return None
        return min(1.0, erfc(sqrt(x / 2)) + sqrt(2 * x / pi) * exp(-x / 2) * (1 + x / 3))

    def sentence(self) -> str:
        if (p := self.p_value) is None:
            return "Too few dice were thrown to test them."
        how_often = f"fair dice are at least this uneven in {percent(p)} of games."
        if p < UNUSUAL_P_VALUE:
            return f"The {self.dice:,} dice fell unusually: {how_often} An audit shows if any was altered."
        return f"The {self.dice:,} dice look fair: {how_often}"
