"""Recognises shapes that would take Shapely minutes to repair. Any client can send a board."""

from collections.abc import Sequence

import numpy as np
import shapely

from warlog.maps.shapes import MAX_RINGS, MAX_RINGS_EACH, Shape

_MAX_CLOSE_PAIRS = 2_000_000  # of edges whose bounding boxes meet; a real map has about six for each edge
_MAX_CROSSINGS = 20_000
_SELF_CROSSING = 10  # counts for this many, since it is far slower to repair
_BATCH = 32  # edges looked up at once; each of them might meet all the others


def is_tangled(shapes: Sequence[Shape]) -> bool:
    rings = [np.array(ring, float) for shape in shapes for ring in shape]
    if len(rings) > MAX_RINGS or max(map(len, shapes)) > MAX_RINGS_EACH:
        return True
    ends = np.concatenate([np.stack([ring, np.roll(ring, 1, axis=0)], axis=1) for ring in rings])
    edges = np.asarray(shapely.linestrings(ends))
    owners = np.repeat(np.arange(len(shapes)), [sum(map(len, shape)) for shape in shapes])
    tree, close, crossings = shapely.STRtree(edges), 0, 0
    for start in range(0, len(edges), _BATCH):
        own, other = tree.query(edges[start : start + _BATCH])
        own += start
        close += len(own)
        if close > _MAX_CLOSE_PAIRS:
            return True
        first, second = ends[own], ends[other]
        apart = ~(first[:, :, None] == second[:, None]).all(axis=3).any(axis=(1, 2))  # they share no end
        own, other = own[apart], other[apart]
        weights = np.where(owners[own] == owners[other], _SELF_CROSSING, 1)
        crossings += weights[shapely.intersects(edges[own], edges[other])].sum()
        if crossings > 2 * _MAX_CROSSINGS:  # each is found from both sides
            return True
    return False
