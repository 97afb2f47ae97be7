"""Finds which regions border each other, over land and by sea."""

import numpy as np
import shapely

from warlog.maps.geometry.polygons import Lands, as_lands, pairs_within, without_islets
from warlog.maps.graphs import Pair, connected_parts, links_of

_DETOUR = 6  # moves; islands that lie side by side should be nearer than this


def land_borders(lands: Lands, shortest: float) -> list[Pair]:
    """The lands must fit together. Those that share less than `shortest` only meet at a corner."""
    first, second = np.array(pairs_within(lands, 0), int).reshape(-1, 2).T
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
    coasts = as_lands(without_islets(land, 10) for land in lands)
    lanes = _spanning_lanes(coasts, borders, reach)
    return lanes + _shortcuts(coasts, borders, lanes)


def _spanning_lanes(lands: Lands, borders: list[Pair], reach: float) -> list[Pair]:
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


def _shortcuts(lands: Lands, borders: list[Pair], lanes: list[Pair]) -> list[Pair]:
    """Between two lands that are about as near as a lane of one of them is long, but many moves apart."""
    reach = np.zeros(len(lands))
    for a, b in lanes:
        reach[[a, b]] = np.maximum(reach[[a, b]], 1.5 * lands[a].distance(lands[b]))
    tree, links, found = shapely.STRtree(lands), links_of(len(lands), borders + lanes), []
    near = tree.query(lands, "dwithin", reach).T.tolist()
    ways = [
        (shapely.shortest_line(lands[a], lands[b]), a, b) for a, b in near if a != b and reach[a] and reach[b]
    ]
    for way, a, b in sorted(ways, key=lambda each: each[0].length):
        is_clear = set(tree.query(way, "intersects").tolist()) <= {a, b}
        if way.length > 0 and is_clear and b not in _within(links, a, _DETOUR - 1):
            links[a].append(b)
            links[b].append(a)
            found.append((a, b))
    return found


def _within(links: list[list[int]], start: int, moves: int) -> set[int]:
    reached = {start}
    for _ in range(moves):
        reached |= {other for territory in reached for other in links[territory]}
    return reached
