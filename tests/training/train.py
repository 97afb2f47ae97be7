"""Trains the win-chance model. From the checkout: python -m tests.training.train FOLDER

FOLDER keeps the games, which take most of the time. Empty it whenever the bots have changed.
"""

import sys
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from tests.training.fitting import examples, fit
from tests.training.games import games
from warlog.evaluation.chances.model import WEIGHTS
from warlog.rules import redact

SERIES = {"normal": 3000, "stacker": 1500, "any": 3500, "giants": 3500, "house": 3000, "normal-capitals": 600}
SERIES |= {"hard": 1000, "any-hard": 300, "house-hard": 400}
EMPHASIS = {"any-hard": 2.0}  # these games are slow to play, so each counts for more


def anyones_view(game, rng):
    """The model serves those who see every secret, only their own, or nobody's."""
    if rng.random() < 0.5:
        return lambda state: state
    return partial(redact.view, viewer=rng.choice([None, rng.randrange(len(game.turns[0].seats))]))


def main(folder):
    rng, played, emphasis = Random(0), [], []
    for series, count in SERIES.items():
        for game in games(series, count, folder):
            played.append(examples(game, anyones_view(game, rng)))
            emphasis.append(EMPHASIS.get(series, 1.0))
    np.savez(WEIGHTS, **fit(played, np.array(emphasis), epochs=14, later=0.8))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
