"""Fits the network of `warlog.evaluation.chances.model` to games."""

import numpy as np

from warlog.evaluation.chances.features import Features
from warlog.evaluation.simulator import Simulator
from warlog.rules.state import MAX_SEATS

MOST_TURNS = 80  # of one game, or a stand-off would outweigh ten that were decided
ALONE, BESIDE = 48, 24
BATCH, RATE, DECAY = 512, 3e-3, 0.05


def examples(game, as_seen):
    """Each turn's rows, in the order of the sides' first seats, and the winning side."""
    first = game.turns[0]
    sides = list(dict.fromkeys(first.side_of(seat)[0] for seat in range(len(first.seats))))
    found = []
    for state in game.turns:
        seen = state if state.settings.has_fog else as_seen(state)
        simulator = Simulator(seen)
        rows = Features(simulator).rows(simulator.start)
        found.append({sides.index(state.side_of(side)[0]): row for side, row in rows.items()})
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


def looking_ahead(chances, results, is_last, later):
    """Temporal differences: far less noisy than one result for every turn of a game.

    A turn learns from the next one's estimate, and by the share `later` from what came after that.
    """
    targets = results.copy()
    for turn in np.flatnonzero(~is_last)[::-1]:
        targets[turn] = (1 - later) * chances[turn + 1] + later * targets[turn + 1]
    return targets


def untrained(features, rng):
    shapes = {"alone": (features, ALONE), "beside": (ALONE, BESIDE), "field": (ALONE, BESIDE)}
    sizes = {"alone_bias": ALONE, "beside_bias": BESIDE, "score": BESIDE, "straight": features}
    drawn = {name: rng.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    return drawn | {name: np.zeros(size) for name, size in sizes.items()}


def fit(played, emphasis, epochs, later, start=None):
    rng = np.random.default_rng(0)
    rows, playing = (np.concatenate([game[part] for game in played]) for part in (0, 1))
    lengths = np.array([len(game[0]) for game in played])
    results = np.repeat(np.eye(MAX_SEATS)[[game[2] for game in played]], lengths, 0)
    weights = np.repeat(np.minimum(1, MOST_TURNS / lengths) * emphasis, lengths)
    is_last = np.isin(np.arange(len(rows)), np.cumsum(lengths) - 1)
    w = {name: each.astype(np.float32) for name, each in (start or untrained(rows.shape[-1], rng)).items()}
    pull, spread = dict.fromkeys(w, 0.0), dict.fromkeys(w, 1e-4)
    targets, batches = results, len(rows) // BATCH
    for epoch in range(epochs):
        for step, batch in enumerate(np.array_split(rng.permutation(len(rows)), batches)):
            rate = RATE * (1 - (epoch + step / batches) / epochs)
            found = gradients(w, rows[batch], playing[batch], targets[batch], weights[batch])
            for name, gradient in found.items():  # Adam, with weight decay
                pull[name] = 0.9 * pull[name] + 0.1 * gradient
                spread[name] = 0.995 * spread[name] + 0.005 * gradient**2
                w[name] -= rate * (pull[name] / (spread[name] ** 0.5 + 1e-8) + DECAY * w[name])
        parts = np.array_split(np.arange(len(rows)), 50)
        chances = np.concatenate([forward(w, rows[part], playing[part])[0] for part in parts])
        targets = looking_ahead(chances, results, is_last, later) * playing
        targets /= targets.sum(1, keepdims=True)
    return w
