"""One figure for all of a player's choices."""

from math import exp, sqrt
from statistics import fmean

from warlog.projections.review.error import Comparison

STRICTNESS = 0.6
PLAN_ERROR_WEIGHT = (
    0.5  # the weight of errors against the bot's plan, which are less certain than bad attacks
)


def grade(turn: list[Comparison]) -> tuple[float, float]:
    """A turn's score, and its weight: a turn weighs most while the win chance is near one half."""
    chance = turn[0].own
    return _score(turn), sqrt(chance * (1 - chance) + 0.001)


def accuracy(grades: list[tuple[float, float]]) -> float:
    """From 0 to 100."""
    return 100 * fmean(*zip(*grades, strict=True)) if grades else 100.0


def _score(turn: list[Comparison]) -> float:
    attacks = sum(each.in_log_odds for each in turn if each.choice.battle and not each.choice.other)
    plans = max(each.in_log_odds for each in turn if not each.choice.battle)
    return exp(-STRICTNESS * (attacks + PLAN_ERROR_WEIGHT * plans))
