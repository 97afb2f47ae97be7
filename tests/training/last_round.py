"""Fits the constants for a game's last round: python -m tests.training.last_round FOLDER

It prints them, to be written into `last_round.py`, and how well they do on games that were kept aside.
"""

import sys
from pathlib import Path
from random import Random

import numpy as np
from attrs import evolve as replace

from tests.training.games import EASY, HARD, NORMAL, any_table, games
from warlog.evaluation.chances.features import Features
from warlog.evaluation.chances.last_round import FITTED, RaceConstants, last_round_chances, race_for_land
from warlog.evaluation.chances.model import WEIGHTS, read_weights, weigh
from warlog.evaluation.simulator import Simulator

GAMES, KEPT_ASIDE = 1_200, 400


def short_game(number):
    rng = Random(f"last round {number}")
    table = any_table(rng, rng.choice([[NORMAL], [NORMAL, NORMAL, HARD], [EASY, NORMAL, HARD]]), 60)
    return replace(table, settings=replace(table.settings, max_rounds=rng.choice([2, 3, 4, 5, 6])))


def examples(game):
    """For each turn of its last round: the race, the network's chances, and the index of the winning side."""
    for state in game.turns:
        simulator = Simulator(state)
        if state.position.round == state.final_round:
            rows = Features(simulator).rows(simulator.start)
            by_network = weigh(np.array([*rows.values()]), read_weights(WEIGHTS))
            won = [*rows].index(simulator.sides.side_id[game.winners[0]])
            yield race_for_land(simulator, simulator.start, [*rows]), by_network, won


def log_loss(found, constants):
    return -np.mean(
        [np.log(last_round_chances(race, chances, constants)[won]) for race, chances, won in found]
    )


def fit(found):
    """One constant at a time, in ever smaller steps."""
    best, loss = FITTED, log_loss(found, FITTED)
    for factor in np.repeat([1.6, 1.3, 1.15, 1.05], 4):
        for name in RaceConstants._fields:
            for scale in (factor, 1 / factor):
                tried = best._replace(**{name: round(float(getattr(best, name) * scale), 3)})
                best, loss = min((best, loss), (tried, log_loss(found, tried)), key=lambda pair: pair[1])
    return best


if __name__ == "__main__":
    played = [[*examples(game)] for game in games("last-round", GAMES, Path(sys.argv[1]), short_game)]
    aside, taught = (
        [each for game in part for each in game] for part in (played[:KEPT_ASIDE], played[KEPT_ASIDE:])
    )
    print(constants := fit(taught))
    by_network = -np.mean([np.log(chances[won]) for _, chances, won in aside])
    print(
        f"{len(aside)} turns: log loss {log_loss(aside, constants):.3f}, the network's alone {by_network:.3f}"
    )
