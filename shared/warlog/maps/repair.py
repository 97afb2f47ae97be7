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

Arc = tuple[int, int]
# Where a step leads, what it costs, and the arc that it opens or closes.
Step = tuple[int, int, Arc | None]


def borders_to_open(links: Sequence[Iterable[int]]) -> list[Arc]:
    """`links` must be connected once directions are ignored."""
    borders = [(source, target) for source, targets in enumerate(links) for target in sorted(targets)]
    # Territories that reach the same places reach each other, and count as one group.
    groups: dict[int, int] = {}
    group_of = [groups.setdefault(reach, len(groups)) for reach in _reaches(len(links), borders)]
    between: dict[Arc, Arc] = {}
    for source, target in borders:
        if group_of[source] != group_of[target]:
            between.setdefault((group_of[source], group_of[target]), (source, target))
    size, arcs = len(groups), list(between)
    opened = _needed(size, arcs, _spanning_tree(size, arcs))
    while size <= MAX_EXACT_GROUPS and (change := _improvement(size, arcs, opened)):
        opened ^= change
    return sorted(between[arc] for arc in opened)


def _members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def _reaches(size: int, arcs: Iterable[Arc]) -> list[int]:
    """For each node, all that it leads to."""
    links = [0] * size
    for source, target in arcs:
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


def _spanning_tree(size: int, arcs: list[Arc]) -> list[Arc]:
    part = list(range(size))
    tree = []
    for source, target in arcs:
        if (old := part[source]) != (new := part[target]):
            part = [new if each == old else each for each in part]
            tree.append((source, target))
    return tree


def _needed(size: int, arcs: list[Arc], opened: list[Arc]) -> set[Arc]:
    """Close again each opened arc that has another way back."""
    links: list[list[int]] = [[] for _ in range(size)]
    for source, target in [*arcs, *(arc[::-1] for arc in opened)]:
        links[source].append(target)
    needed = set()
    for source, target in opened:
        links[target].remove(source)
        if source not in reachable(links, target):
            links[target].append(source)
            needed.add((source, target))
    return needed


def _improvement(size: int, arcs: list[Arc], opened: set[Arc]) -> set[Arc]:
    """Arcs to open or close so that fewer are open and all stays connected; none if that is impossible."""
    steps: list[list[Step]] = [[] for _ in range(size)]
    for source, target in arcs:
        if (source, target) in opened:
            steps[target].append((source, -1, (source, target)))
        else:
            steps[source].append((target, 1, (source, target)))
    # A jump from u to v is free if v reaches u whichever one opened arc is closed.
    safe = [(1 << size) - 1] * size
    for closed in opened:
        ways_back = [arc[::-1] for arc in opened if arc != closed]
        safe = list(map(and_, safe, _reaches(size, arcs + ways_back)))
    for target, sources in enumerate(safe):
        for source in _members(sources):
            steps[source].append((target, 0, None))
    # A step with no way back is on no cycle, and long chains of those would make the search slow.
    onward = _reaches(size, ((node, step[0]) for node in range(size) for step in steps[node]))
    steps = [[step for step in steps[node] if onward[step[0]] >> node & 1] for node in range(size)]
    # Only a negative cycle with the fewest steps is sure to keep everything connected.
    best: tuple[Arc | None, ...] = ()
    for start in sorted({target for _, target in opened}):
        best = _negative_cycle(steps, start, len(best) - 1 if best else size) or best
    return {arc for arc in best if arc}


def _negative_cycle(steps: list[list[Step]], start: int, longest: int) -> tuple[Arc | None, ...]:
    """Every negative cycle has a start from which its cost stays negative, so no other walk is followed."""
    cheapest = [0] * len(steps)
    walks: dict[int, tuple[int, tuple[Arc | None, ...]]] = {start: (0, ())}
    for _ in range(longest):
        ends, walks = walks, {}
        for node, (spent, walk) in ends.items():
            for target, cost, arc in steps[node]:
                if spent + cost < cheapest[target]:
                    cheapest[target] = spent + cost
                    walks[target] = (spent + cost, (*walk, arc))
        if start in walks:
            return walks[start][1]
    return ()
