import numpy as np
import pytest

from tests.training import fitting, trial
from tests.training.games import NORMAL, four, play
from warlog.evaluation.chances import model
from warlog.evaluation.chances.features import Features
from warlog.evaluation.simulator import Simulator


@pytest.fixture(scope="module")
def games():
    return [play(four(NORMAL), seed) for seed in range(25)]


def test_it_beats_the_best_power_of_the_armies(games):
    loss, baseline, _ = trial.measured(games)

    assert loss < 0.97 * baseline


def test_the_network_that_ships_is_the_one_that_is_trained(games):
    rows, playing, _ = fitting.examples(games[0], lambda state: state)
    with np.load(model.WEIGHTS) as weights:
        in_training = fitting.forward(weights, rows, playing)[0]

    for state, chances in zip(games[0].turns, in_training, strict=True):
        simulator = Simulator(state)
        [shipped] = model.chances_by_seat(Features(simulator), [simulator.start])
        assert shipped == pytest.approx(chances[:4], abs=1e-4)
