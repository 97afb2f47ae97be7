"""Finds the fewest one-way borders to make two-way so that every territory can reach every other.

This is the minimum dijoin problem. It is solved here by cancelling negative cycles, after
A. Frank, "How to make a digraph strongly connected". Sets of nodes are held as bits of an int.
"""

from collections.abc import Iterable, Iterator, Sequence
from operator import and_

from warlog.rules.board import reachable

# With more separate groups than this the search could take many seconds, and is skipped.
# Each border that is then opened is still needed, but another choice might have been smaller.
MAX_EXACT_GROUPS = 260

Edge = tuple[int, int]
# In the search for an improvement: the target node, the cost, and the edge that is opened or closed.
SearchEdge = tuple[int, int, Edge | None]


def borders_to_open(links: Sequence[Iterable[int]]) -> list[Edge]:
    """`links` must be connected once directions are ignored."""
    borders = [(source, target) for source, targets in enumerate(links) for target in sorted(targets)]
    # Territories that reach the same places reach each other, and count as one group.
    groups: dict[int, int] = {}
    group_of = [groups.setdefault(reach, len(groups)) for reach in _reaches(len(links), borders)]
    between: dict[Edge, Edge] = {}
    for source, target in borders:
        if group_of[source] != group_of[target]:
            between.setdefault((group_of[source], group_of[target]), (source, target))
    size, edges = len(groups), list(between)
    opened = _needed(size, edges, _spanning_tree(size, edges))
    while size <= MAX_EXACT_GROUPS and (change := _improvement(size, edges, opened)):
        opened ^= change
    return sorted(between[edge] for edge in opened)


def _members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def _reaches(size: int, edges: Iterable[Edge]) -> list[int]:
    """For each node, the set of nodes that it can reach."""
    links = [0] * size
    for source, target in edges:
        links[source] |= 1 << target
    found: list[int] = []
    for start in range(size):
        seen = frontier = 1 << start
        while frontier:
            node = (frontier & -frontier).bit_length() - 1
            if node < start:
                seen, frontier = seen | found[node], frontier & ~found[node]
            else:
                seen, frontier = seen | links[node], (frontier | links[node] & ~seen) ^ 1 << node
        found.append(seen)
    return found


def _spanning_tree(size: int, edges: list[Edge]) -> list[Edge]:
    part = list(range(size))
    tree = []
    for source, target in edges:
        if (old := part[source]) != (new := part[target]):
            part = [new if each == old else each for each in part]
            tree.append((source, target))
    return tree


def _needed(size: int, edges: list[Edge], opened: list[Edge]) -> set[Edge]:
    """The opened edges, without those that have another way back."""
    links: list[list[int]] = [[] for _ in range(size)]
    for source, target in [*edges, *(edge[::-1] for edge in opened)]:
        links[source].append(target)
    needed = set()
    for source, target in opened:
        links[target].remove(source)
        if source not in reachable(links, target):
            links[target].append(source)
            needed.add((source, target))
    return needed


def _improvement(size: int, edges: list[Edge], opened: set[Edge]) -> set[Edge]:
    """Edges to open or close so that fewer are open and all stays connected; none if that is impossible."""
    edges_from: list[list[SearchEdge]] = [[] for _ in range(size)]
    for source, target in edges:
        if (source, target) in opened:
            edges_from[target].append((source, -1, (source, target)))
        else:
            edges_from[source].append((target, 1, (source, target)))
    # A jump from u to v is free if v reaches u whichever one opened edge is closed.
    safe = [(1 << size) - 1] * size
    for closed in opened:
        ways_back = [edge[::-1] for edge in opened if edge != closed]
        safe = list(map(and_, safe, _reaches(size, edges + ways_back)))
    for target, sources in enumerate(safe):
        for source in _members(sources):
            edges_from[source].append((target, 0, None))
    # A search edge with no way back is on no cycle, and long chains of those would make the search slow.
    onward = _reaches(size, ((node, out[0]) for node in range(size) for out in edges_from[node]))
    edges_from = [[out for out in edges_from[node] if onward[out[0]] >> node & 1] for node in range(size)]
    # Only a negative cycle with the fewest edges is sure to keep everything connected.
    best: tuple[Edge | None, ...] = ()
    for start in sorted({target for _, target in opened}):
        best = _negative_cycle(edges_from, start, len(best) - 1 if best else size) or best
    return {edge for edge in best if edge}


def _negative_cycle(edges_from: list[list[SearchEdge]], start: int, longest: int) -> tuple[Edge | None, ...]:
    """Every negative cycle has a start from which its cost stays negative, so no other walk is followed."""
    cheapest = [0] * len(edges_from)
    walks: dict[int, tuple[int, tuple[Edge | None, ...]]] = {start: (0, ())}
    for _ in range(longest):
        ends, walks = walks, {}
        for node, (spent, walk) in ends.items():
            for target, cost, edge in edges_from[node]:
                if spent + cost < cheapest[target]:
                    cheapest[target] = spent + cost
                    walks[target] = (spent + cost, (*walk, edge))
        if start in walks:
            return walks[start][1]
    return ()
