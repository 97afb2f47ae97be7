"""Trains the expert's copy of the model, after `train`: python -m tests.training.self_play FOLDER

The experts of the series "pupils" play with the weights from the round before.
"""

import sys
from pathlib import Path

import numpy as np

from tests.training.fitting import examples, fit
from tests.training.games import games
from warlog.bots.expert.evaluator import SELF_PLAY_WEIGHTS
from warlog.evaluation.chances.model import WEIGHTS, read_weights
from warlog.evaluation.simulator import fast_position
from warlog.rules import redact

FIRST = {"hard": 2000, "hard-missions": 300, "hard-fixed": 120, "any-hard": 400}
ROUNDS = [FIRST, FIRST | {"hard-missions": 2000, "pupils": 1000}]


def last_movers_view(state):
    """The expert asks about the position that its own turn would leave."""
    return redact.view(state, fast_position(state).players[-1])


def main(folder):
    for lessons in ROUNDS:
        found = (game for series, count in lessons.items() for game in games(series, count, folder))
        played = [examples(game, last_movers_view) for game in found]
        np.savez(SELF_PLAY_WEIGHTS, **fit(played, 1.0, epochs=20, later=0.6, start=read_weights(WEIGHTS)))
        read_weights.cache_clear()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
