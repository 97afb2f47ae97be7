"""The network that turns the sides' rows into chances. `tests/training/train.py` makes its weights."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from warlog.evaluation.chances.features import Features
from warlog.evaluation.chances.last_round import last_round_chances, race_for_land
from warlog.evaluation.simulator import FastPosition
from warlog.evaluation.survey import Survey
from warlog.odds.rolls import Floats
from warlog.rules.state import MAX_OWNERS

WEIGHTS = Path(__file__).with_name("weights.npz")


@cache
def read_weights(path: Path) -> dict[str, Floats]:
    with np.load(path) as stored:
        return {name: stored[name].astype(float) for name in stored}


def weigh(rows: Floats, w: Mapping[str, Floats]) -> Floats:
    """The first layer sees each side alone, and the second sees it beside the average of all sides.

    `rows` holds those of one position, or a stack of such.
    """
    alone = np.maximum(rows @ w["alone"] + w["alone_bias"], 0)
    field = alone.sum(-2, keepdims=True) / rows.shape[-2]
    beside = np.maximum(alone @ w["beside"] + field @ w["field"] + w["beside_bias"], 0)
    scores = beside @ w["score"] + rows @ w["straight"]
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    chances: Floats = odds / odds.sum(-1, keepdims=True)
    return chances


def side_chances(
    features: Features, position: FastPosition, weights: Path, survey: Survey
) -> dict[int, float]:
    """By side id, at the start of a turn."""
    if len(side_ids := {features.simulator.sides.side_id[player] for player in position.players}) == 1:
        return dict.fromkeys(side_ids, 1.0)
    rows = features.rows(position, survey)
    return dict(zip(rows, weigh(np.array([*rows.values()]), read_weights(weights)).tolist(), strict=True))


def chances_by_seat(features: Features, positions: Sequence[FastPosition]) -> Floats:
    """`[position, seat]` is the chance of that seat's side. Sides that are level at the end share the win."""
    simulator = features.simulator
    side_id, chances = simulator.sides.side_id, np.zeros((len(positions), MAX_OWNERS))
    batches: dict[tuple[int, ...], dict[int, list[list[float]]]] = {}  # by the sides that are playing
    for index, position in enumerate(positions):
        if simulator.is_over(position):
            leaders = [*{side_id[player] for player in simulator.leaders(position)}]
            chances[index, leaders] = 1 / len(leaders)
        else:
            rows = features.rows(position)
            batches.setdefault(tuple(rows), {})[index] = [*rows.values()]
    for sides, batch in batches.items():
        chances[np.ix_([*batch], sides)] = weigh(np.array([*batch.values()]), read_weights(WEIGHTS))
        for index in batch:
            if positions[index].round == simulator.state.final_round:
                race = race_for_land(simulator, positions[index], sides)
                chances[index, sides] = last_round_chances(race, chances[index, sides])
    return chances[:, side_id[: len(simulator.state.seats)]]
