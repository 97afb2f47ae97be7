"""One figure for all of a player's choices."""

from collections.abc import Iterable
from math import exp, sqrt
from statistics import fmean

from warlog.projections.review.findings import Judgement

STRICTNESS = 1.2
PLAN_ERROR_WEIGHT = 0.2  # errors against the bot's plan are less certain than bad attacks
IDLE_FACTOR = 0.5


def turn_score(attack_errors: float, plan_error: float) -> float:
    """The errors are in log odds, so that they also count in a game that is nearly won or lost."""
    return exp(-STRICTNESS * (attack_errors + PLAN_ERROR_WEIGHT * plan_error))


def turn_weight(chance: float) -> float:
    """A turn weighs most while the win chance is near one half."""
    return sqrt(max(0.0, chance * (1 - chance)) + 0.001)


def accuracy(turns: Iterable[Judgement]) -> float:
    """From 0 to 100.

    The model expects everyone to play on normally, so it takes any idle turn for a short pause.
    Each further one in a row therefore counts half as much as the one before.
    """
    scores, weights, idle = [], [], 0
    for turn in turns:
        if turn.score is not None:
            idle = idle + 1 if turn.is_idle else 0
            scores.append(turn.score * IDLE_FACTOR ** max(0, idle - 1))
            weights.append(turn.weight)
    return 100 * fmean(scores, weights) if any(weights) else 100.0
