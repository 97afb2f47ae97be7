"""Distances between points, which are arrays with a row of x and y for each."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def distances_between(points: Floats, others: Floats) -> Floats:
    """A row for each point, and a column for each of the others."""
    (x, y), (other_x, other_y) = points.T, others.T
    distances: Floats = np.sqrt((x[:, None] - other_x) ** 2 + (y[:, None] - other_y) ** 2)
    return distances
