"""Trains the expert's copy of the model, after `train`: python -m tests.training.self_play FOLDER

Each round adds games, and learns from all so far. Its pupils play by what the round before has learned.
"""

import sys
from pathlib import Path

import numpy as np

from tests.training.fitting import examples, fit
from tests.training.games import games
from warlog.bots.chances.features import spot_of
from warlog.bots.chances.model import WEIGHTS, read_weights
from warlog.bots.expert.judge import SCHOOLED
from warlog.rules import redact

ROUNDS = [
    {"hard": 2000, "hard-missions": 300, "hard-fixed": 120, "any-hard": 400},
    {"pupils": 800},
]


def last_movers_view(state):
    """The expert asks about the position that its own turn would leave."""
    return redact.view(state, spot_of(state).players[-1])


def main(folder):
    played = []
    for new in ROUNDS:
        for series, count in new.items():
            played += [examples(game, last_movers_view) for game in games(series, count, folder)]
        np.savez(SCHOOLED, **fit(played, 1.0, epochs=20, later=0.6, start=read_weights(WEIGHTS)))
        read_weights.cache_clear()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
