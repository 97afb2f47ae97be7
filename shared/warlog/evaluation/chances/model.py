"""The network that turns the sides' rows into chances. `tests/training/train.py` makes its weights."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from warlog.evaluation.chances.features import Features
from warlog.evaluation.simulator import FastPosition, Simulator
from warlog.evaluation.survey import Survey
from warlog.odds.rolls import Floats
from warlog.rules.state import State

WEIGHTS = Path(__file__).with_name("weights.npz")


@cache
def read_weights(path: Path) -> dict[str, Floats]:
    with np.load(path) as stored:
        return {name: stored[name].astype(float) for name in stored}


def weigh(rows: Floats, w: Mapping[str, Floats]) -> Floats:
    """The first layer sees each side alone, and the second sees it beside the average of all sides."""
    alone = np.maximum(rows @ w["alone"] + w["alone_bias"], 0)
    beside = np.maximum(alone @ w["beside"] + alone.mean(0) @ w["field"] + w["beside_bias"], 0)
    scores = beside @ w["score"] + rows @ w["straight"]
    odds: Floats = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def side_chances(
    features: Features, position: FastPosition, weights: Path = WEIGHTS, survey: Survey | None = None
) -> dict[int, float]:
    """By side id, at the start of a turn."""
    if len(side_ids := {features.simulator.sides.side_id[player] for player in position.players}) == 1:
        return dict.fromkeys(side_ids, 1.0)
    rows = features.rows(position, survey)
    return dict(zip(rows, weigh(np.array([*rows.values()]), read_weights(weights)).tolist(), strict=True))


def win_chances(state: State) -> list[float]:
    """By seat, at the start of a turn or once the game is won. Teammates share their team's chance evenly."""
    seats = range(len(state.seats))
    if state.winners:
        return [(seat in state.winners) / len(state.winners) for seat in seats]
    simulator = Simulator(state)
    chances = side_chances(Features(simulator), simulator.start)
    return [chances.get(simulator.sides.side_id[seat], 0.0) / len(state.side_of(seat)) for seat in seats]
