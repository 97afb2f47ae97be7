"""Finds which regions border each other, over land and by sea."""

import numpy as np
import shapely

from warlog.maps.geometry.polygons import Lands
from warlog.maps.graphs import Pair, connected_parts, links_of


def land_borders(lands: Lands, shortest: float) -> list[Pair]:
    """The lands must fit together. Those that share less than `shortest` only meet at a corner."""
    first, second = shapely.STRtree(lands).query(lands, "intersects")
    first, second = first[first < second], second[first < second]
    edges = shapely.boundary(lands)
    shared = shapely.length(shapely.intersection(edges[first], edges[second]))
    around = shapely.length(edges)
    # All of a tiny region's borders are short.
    is_border = shared >= np.minimum(shortest, np.minimum(around[first], around[second]) / 12)
    return list(zip(first[is_border].tolist(), second[is_border].tolist(), strict=True))


def facing_borders(lands: Lands, borders: list[Pair], widest: float) -> list[Pair]:
    """Many towns leave a street or a river between their districts. Those that face each other along one."""
    reach = np.minimum(np.sqrt(shapely.area(lands)) / 15, widest)
    near = shapely.STRtree(lands).query(lands, "dwithin", reach).T.tolist()
    edges, links = shapely.boundary(lands), links_of(len(lands), borders)
    found = []
    for a, b in near:
        gap = min(reach[a], reach[b])
        if a < b and b not in links[a]:
            facing = edges[a].intersection(lands[b].buffer(gap, quad_segs=2))
            if shapely.difference(facing, shapely.union_all(edges[links[a]])).length >= 6 * gap:
                found.append((a, b))
    return found


def sea_lanes(lands: Lands, borders: list[Pair], reach: float) -> list[Pair]:
    """The fewest lanes that join all the islands, and of those the shortest: a minimum spanning tree."""
    island = np.zeros(len(lands), int)
    for number, members in enumerate(connected_parts(len(lands), borders)):
        island[members] = number
    lanes, tree = [], shapely.STRtree(lands)
    # Looking ever further saves measuring the distance between all pairs.
    while (island != island[0]).any():
        outlying = np.flatnonzero(island != np.bincount(island).argmax())
        found, second = tree.query(lands[outlying], "dwithin", reach)
        first = outlying[found]
        first, second = (ends[island[first] != island[second]] for ends in (first, second))
        for index in np.argsort(shapely.distance(lands[first], lands[second]), kind="stable"):
            a, b = int(first[index]), int(second[index])
            if island[a] != island[b]:
                island[island == island[b]] = island[a]
                lanes.append((a, b))
        reach *= 2
    return lanes
