"""Makes traced lines look like coasts."""

import numpy as np

from warlog.client.drawing.points import Points

_RIPPLES = (8.0, 4.3, 2.6, 1.6, 0.9)  # their lengths, in columns
_STEEPNESS = 0.15  # how far one shifts a point, as a share of its length; from a quarter it could fold
_KNOTS = 64
_COAST_RANGE = 60  # coasts further than this from a lane are ignored when it is smoothed


def rounded(line: Points) -> Points:
    """With every corner cut, and the ends where they were."""
    cuts = np.stack([0.75 * line[:-1] + 0.25 * line[1:], 0.25 * line[:-1] + 0.75 * line[1:]], axis=1)
    return np.concatenate([line[:1], cuts.reshape(-1, 2), line[-1:]])


def rippled(points: Points) -> Points:
    """Displaces points by smooth noise. The noise is too weak to make separate lines cross."""
    for seed, length in enumerate(_RIPPLES):
        knots = np.random.default_rng(seed).choice([-1, 1], (_KNOTS, _KNOTS, 2)) * length * _STEEPNESS
        # Each ripple lies at its own angle, to hide the grid.
        cos, sin = np.cos(seed + 0.5), np.sin(seed + 0.5)
        whole, part = np.divmod(points @ np.array([[cos, sin], [-sin, cos]]) / length, 1)
        (x, y), (across, down) = whole.astype(int).T, part.T[..., None]
        above, below = (
            knots[x % _KNOTS, row % _KNOTS] * (1 - across) + knots[(x + 1) % _KNOTS, row % _KNOTS] * across
            for row in (y, y + 1)
        )
        points = points + above * (1 - down) + below * down
    return points


def smoothed_lane(lane: Points, coasts: Points) -> Points:
    """Removes the ripples from a lane. No point moves even half way to a coast."""
    near = coasts[
        ((coasts > lane.min(axis=0) - _COAST_RANGE) & (coasts < lane.max(axis=0) + _COAST_RANGE)).all(axis=1)
    ]
    room = np.linalg.norm(lane[1:-1, None] - near, axis=2).min(axis=1, initial=_COAST_RANGE)[:, None] / 3
    smooth = lane.copy()
    for _ in range(60):
        smooth[1:-1] = np.clip((smooth[:-2] + smooth[2:]) / 2, lane[1:-1] - room, lane[1:-1] + room)
    return smooth
