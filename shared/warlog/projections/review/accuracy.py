"""One figure for all of a player's choices."""

from math import exp, sqrt
from statistics import fmean

from warlog.projections.review.error import Comparison

STRICTNESS = 0.6
ENGINE_DOUBT = 0.5  # that another plan is better is less sure than that an attack was worse than stopping


def grade(turn: list[Comparison]) -> tuple[float, float]:
    """A turn's score, and its weight: it counts for more the more open the game still was."""
    chance = turn[0].own
    return _score(turn), sqrt(chance * (1 - chance) + 0.001)


def accuracy(grades: list[tuple[float, float]]) -> float:
    """From 0 to 100."""
    return 100 * fmean(*zip(*grades, strict=True)) if grades else 100.0


def _score(turn: list[Comparison]) -> float:
    attacks = sum(each.in_log_odds for each in turn if each.choice.battle and not each.choice.other)
    plans = max(each.in_log_odds for each in turn if not each.choice.battle)
    return exp(-STRICTNESS * (attacks + ENGINE_DOUBT * plans))
