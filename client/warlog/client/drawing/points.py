"""Finds a point for every territory, and spreads the points so that each has room to grow."""

from collections import Counter
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from warlog.client.drawing.distances import Floats, distances_between
from warlog.client.drawing.geography import geography_of
from warlog.rules.board import Board

Points = Floats  # one row of x and y for each territory
Pairs = NDArray[np.intp]  # one row of two territories for each border

_NEAREST = 12  # how many points each one looks at while they spread


def border_pairs(board: Board) -> Pairs:
    """Every border once, whichever ways it runs."""
    pairs = {(min(a, b), max(a, b)) for a, others in enumerate(board.neighbours) for b in others}
    return np.array(sorted(pairs), dtype=np.intp)


def directed_borders(board: Board) -> list[tuple[int, int]]:
    """As `border_pairs`, but a one-way border runs from the first to the second."""
    return [(a, b) if b in board.neighbours[a] else (b, a) for a, b in border_pairs(board).tolist()]


@lru_cache(maxsize=8)
def starting_points(board: Board) -> Points:
    """The middles of its shapes, or its positions, or a layout of its graph if those are of no use."""
    if geography := geography_of(board):
        return _jittered(geography.points)
    positions = [territory.position for territory in board.territories]
    uses = Counter(positions)
    known = np.array([position is not None and uses[position] <= 2 for position in positions])
    points = np.array([position or (0, 0) for position in positions], dtype=np.float64)
    pairs = border_pairs(board)
    if known.mean() < 0.5 or _is_collinear(points[known]):
        return _graph_layout(board, pairs)
    points[~known] = points[known].mean(axis=0)
    ends, others = np.concatenate([pairs, pairs[:, ::-1]]).T
    for _ in range(0 if known.all() else 50):
        points[~known] = (_summed(ends, points[others], len(points)) / np.bincount(ends)[:, None])[~known]
    points = _jittered(points)
    if _border_length_ratio(points, pairs) > 0.8:
        tidy = _graph_layout(board, pairs)
        if _border_length_ratio(points, pairs) > 1.6 * _border_length_ratio(tidy, pairs):
            return tidy
    return points


def spread(points: Points, pairs: Pairs, size: tuple[float, float], spacing: float) -> Points:
    """Points within `size`, about `spacing` from those they are paired with and further from the rest."""
    count = len(points)
    ranks = points.argsort(axis=0, kind="stable").argsort(axis=0) / (count - 1)
    points = (0.6 * _normalised(points) + 0.4 * ranks) * size
    bordering = np.zeros((count, count), dtype=bool)
    bordering[pairs[:, 0], pairs[:, 1]] = bordering[pairs[:, 1], pairs[:, 0]] = True
    steps = 160
    for step in range(steps):
        if step in (30, 60, 90):
            points = _normalised(points) * size
        if step % 10 == 0:
            near = _nearest(points)
            wanted = np.where(np.take_along_axis(bordering, near, axis=1), 1.0, 1.45) * spacing
            bystanders = np.hstack([near[pairs[:, 0], :6], near[pairs[:, 1], :6]])
        x, y = points.T
        dx, dy = x[:, None] - x[near], y[:, None] - y[near]
        distance = _lengths(dx, dy)
        push = np.maximum(wanted - distance, 0) / distance
        force = _border_forces(points, pairs, bystanders, spacing)
        force += (dx * push).sum(axis=1), (dy * push).sum(axis=1)
        longest = spacing * 0.2 * (1.05 - step / steps)
        move = force * np.minimum(0.3, longest / _lengths(*force))
        points = (points + move.T).clip(0, size)
    return np.asarray(points)


def _jittered(points: Points) -> Points:
    """So that no two coincide, and no row of them is exactly straight."""
    moved: Points = points + np.random.default_rng(0).normal(size=points.shape) * points.std() / 500
    return moved


def _border_forces(points: Points, pairs: Pairs, bystanders: Pairs, spacing: float) -> Floats:
    """A border pulls its ends together, and pushes away any of its `bystanders` that would come between them.

    The result has one row for x and one for y.
    """
    (x, y), (a, b) = points.T, pairs.T
    dx, dy = x[b] - x[a], y[b] - y[a]
    length = _lengths(dx, dy)
    dx, dy = dx / length, dy / length
    # The pull fades again, so that a border from edge to edge does not fold the map.
    pull = (length - spacing).clip(0, spacing) * 0.35 * np.minimum(1, (2.2 * spacing / length) ** 2)

    offset_x, offset_y = x[bystanders] - x[a, None], y[bystanders] - y[a, None]
    share = (offset_x * dx[:, None] + offset_y * dy[:, None]) / length[:, None]
    aside = offset_y * dx[:, None] - offset_x * dy[:, None]  # the signed distance from the border
    between = (share > 0.1) & (share < 0.9) & (length < 3 * spacing)[:, None]
    push = between * np.maximum(0.7 * spacing - abs(aside), 0) * aside / (abs(aside) + 1e-9) * 0.6
    reaction = push.sum(axis=1) / 2
    moved = np.concatenate([bystanders.ravel(), a, b])

    def total(along: Floats, across: Floats) -> Floats:
        tug, back = along * pull, across * reaction
        forces = np.concatenate([(push * across[:, None]).ravel(), tug - back, -tug - back])
        return np.asarray(np.bincount(moved, forces, len(points)), float)

    return np.array([total(dx, -dy), total(dy, dx)])


def _graph_layout(board: Board, pairs: Pairs) -> Points:
    """Stress majorisation: distances on the page come to match distances in the graph."""
    count, (a, b) = len(board.territories), pairs.T
    continents = np.array([territory.continent for territory in board.territories])
    steps = np.full((count, count), np.inf, dtype=np.float32)
    steps[a, b] = steps[b, a] = np.where(continents[a] == continents[b], 1.0, 1.6)
    np.fill_diagonal(steps, 0)
    for via in range(count):
        np.minimum(steps, steps[:, via, None] + steps[via], out=steps)

    # Classical scaling gives a start that is rarely folded.
    squares = steps.astype(np.float64) ** 2
    values, vectors = np.linalg.eigh(squares.mean(0) + squares.mean(1)[:, None] - squares - squares.mean())
    points: Points = vectors[:, [-1, -2]] * np.sqrt(np.abs(values[[-1, -2]]) / 2)
    points *= np.where(points[0] > 0, -1, 1)
    points += np.random.default_rng(0).normal(size=points.shape) / 5
    weights = np.divide(1, squares, out=np.zeros_like(squares), where=squares > 0)
    for _ in range(min(200, 30_000 // count)):
        ratio = weights * steps / np.maximum(distances_between(points, points), 1e-9)
        moved = (weights - ratio) @ points + ratio.sum(axis=1)[:, None] * points
        points = moved / weights.sum(axis=1)[:, None]
    return points


def _nearest(points: Points) -> Pairs:
    """For each point the closest others, in order."""
    distances = distances_between(points, points)
    some = distances.argpartition(min(_NEAREST, len(points) - 1), axis=1)[:, : _NEAREST + 1]
    return np.take_along_axis(some, np.lexsort((some, np.take_along_axis(distances, some, 1))), 1)[:, 1:]


def _normalised(points: Points) -> Points:
    scaled: Points = (points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9)
    return scaled


def _is_collinear(points: Points) -> bool:
    narrow, wide = np.linalg.eigvalsh(np.cov(points.T))
    return bool(narrow <= wide / 1000)


def _border_length_ratio(points: Points, pairs: Pairs) -> float:
    """Mean border length over mean distance between points. It is near 1 for random positions."""
    lengths = _lengths(*(points[pairs[:, 0]] - points[pairs[:, 1]]).T)
    return float(lengths.mean() / distances_between(points, points).mean())


def _lengths(x: Floats, y: Floats) -> Floats:
    """Never zero, so that they can be divided by."""
    lengths: Floats = np.sqrt(x * x + y * y) + 1e-9
    return lengths


def _summed(owners: NDArray[np.intp], vectors: Points, count: int) -> Points:
    return np.stack([np.bincount(owners, vectors[:, axis], count) for axis in (0, 1)], axis=1, dtype=float)
