"""Trains the win-chance model. From the checkout: python -m tests.training.train FOLDER

FOLDER keeps the games, which take most of the time. Empty it whenever the bots have changed.
"""

import sys
from pathlib import Path
from random import Random

import numpy as np

from tests.training.games import games
from warlog.bots.chances.features import Measure, spot_of
from warlog.bots.chances.model import WEIGHTS
from warlog.rules import redact
from warlog.rules.state import MAX_SEATS

SERIES = {"normal": 3000, "stacker": 1500, "any": 3000, "hard": 400, "any-hard": 400}
EMPHASIS = {"hard": 3.0, "any-hard": 2.0}  # their games are dear, so each counts for more
MOST_TURNS = 80  # of one game, or a stand-off would outweigh ten that were decided
ALONE, BESIDE = 48, 24
EPOCHS, BATCH, RATE, DECAY = 14, 512, 3e-3, 0.05
LATER = 0.8  # a turn learns from the next one's estimate, and by this share from what came after that


def examples(game, rng):
    """Each turn's rows, in the order of the sides' first seats, and the winning side."""
    first = game.turns[0]
    sides = list(dict.fromkeys(first.side_of(seat)[0] for seat in range(len(first.seats))))
    # The model also serves those who see only their own secrets, or nobody's.
    viewer = rng.choice([..., ..., None, rng.randrange(len(first.seats))])
    found = []
    for state in game.turns:
        seen = state if viewer is ... or state.settings.has_fog else redact.view(state, viewer)
        rows = Measure(seen).rows(spot_of(seen))
        found.append({sides.index(state.side_of(flag)[0]): row for flag, row in rows.items()})
    table = np.zeros((len(found), MAX_SEATS, len(next(iter(found[0].values())))), np.float32)
    playing = np.zeros(table.shape[:2], bool)
    for turn, rows in enumerate(found):
        table[turn, list(rows)], playing[turn, list(rows)] = list(rows.values()), True
    return table, playing, sides.index(first.side_of(game.winners[0])[0])


def forward(w, rows, playing):
    """`model.weigh` for many positions at once."""
    share = (playing / playing.sum(1, keepdims=True)).astype(np.float32)[..., None]
    flat = rows.reshape(-1, rows.shape[-1])
    alone = np.maximum(flat @ w["alone"] + w["alone_bias"], 0)
    field = (alone.reshape(*playing.shape, -1) * share).sum(1)
    beside = np.maximum(
        alone @ w["beside"] + np.repeat(field @ w["field"], MAX_SEATS, 0) + w["beside_bias"], 0
    )
    scores = np.where(playing, (beside @ w["score"] + flat @ w["straight"]).reshape(playing.shape), -1e9)
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True), (flat, share, alone, field, beside)


def gradients(w, rows, playing, targets, weights):
    chances, (flat, share, alone, field, beside) = forward(w, rows, playing)
    at_scores = ((chances - targets) * weights[:, None] / len(rows)).astype(np.float32).ravel()
    at_beside = at_scores[:, None] * w["score"] * (beside > 0)
    by_position = at_beside.reshape(*playing.shape, -1).sum(1)
    through_field = ((by_position @ w["field"].T)[:, None] * share).reshape(alone.shape)
    at_alone = (at_beside @ w["beside"].T + through_field) * (alone > 0)
    return {
        "score": at_scores @ beside,
        "straight": at_scores @ flat,
        "beside": alone.T @ at_beside,
        "field": field.T @ by_position,
        "beside_bias": at_beside.sum(0),
        "alone": flat.T @ at_alone,
        "alone_bias": at_alone.sum(0),
    }


def looking_ahead(chances, results, is_last):
    """Temporal differences: far less noisy than one result for every turn of a game."""
    targets = results.copy()
    for turn in np.flatnonzero(~is_last)[::-1]:
        targets[turn] = (1 - LATER) * chances[turn + 1] + LATER * targets[turn + 1]
    return targets


def fit(played, emphasis):
    rng = np.random.default_rng(0)
    rows, playing = (np.concatenate([game[part] for game in played]) for part in (0, 1))
    lengths = np.array([len(game[0]) for game in played])
    results = np.repeat(np.eye(MAX_SEATS)[[game[2] for game in played]], lengths, 0)
    weights = np.repeat(np.minimum(1, MOST_TURNS / lengths) * emphasis, lengths)
    is_last = np.isin(np.arange(len(rows)), np.cumsum(lengths) - 1)
    shapes = {"alone": (rows.shape[-1], ALONE), "beside": (ALONE, BESIDE), "field": (ALONE, BESIDE)}
    w = {name: rng.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    sizes = {"alone_bias": ALONE, "beside_bias": BESIDE, "score": BESIDE, "straight": rows.shape[-1]}
    w = {
        name: each.astype(np.float32)
        for name, each in (w | {n: np.zeros(s) for n, s in sizes.items()}).items()
    }
    pull, spread = dict.fromkeys(w, 0.0), dict.fromkeys(w, 1e-4)
    targets, batches = results, len(rows) // BATCH
    for epoch in range(EPOCHS):
        for step, batch in enumerate(np.array_split(rng.permutation(len(rows)), batches)):
            rate = RATE * (1 - (epoch + step / batches) / EPOCHS)
            found = gradients(w, rows[batch], playing[batch], targets[batch], weights[batch])
            for name, gradient in found.items():  # Adam, with weight decay
                pull[name] = 0.9 * pull[name] + 0.1 * gradient
                spread[name] = 0.995 * spread[name] + 0.005 * gradient**2
                w[name] -= rate * (pull[name] / (spread[name] ** 0.5 + 1e-8) + DECAY * w[name])
        parts = np.array_split(np.arange(len(rows)), 50)
        chances = np.concatenate([forward(w, rows[part], playing[part])[0] for part in parts])
        targets = looking_ahead(chances, results, is_last) * playing
        targets /= targets.sum(1, keepdims=True)
    return w


def main(folder):
    rng, played, emphasis = Random(0), [], []
    for series, count in SERIES.items():
        for game in games(series, count, folder):
            played.append(examples(game, rng))
            emphasis.append(EMPHASIS.get(series, 1.0))
    np.savez(WEIGHTS, **fit(played, np.array(emphasis)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
