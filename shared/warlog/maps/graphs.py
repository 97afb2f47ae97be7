"""Territories as a graph whose borders all run both ways."""

from collections.abc import Iterable, Sequence

from warlog.rules.board import reachable

Pair = tuple[int, int]


def links_of(count: int, pairs: Iterable[Sequence[int]]) -> list[list[int]]:
    links: list[list[int]] = [[] for _ in range(count)]
    for a, b in pairs:
        links[a].append(b)
        links[b].append(a)
    return links


def connected_parts(count: int, pairs: Iterable[Sequence[int]]) -> list[list[int]]:
    links, left = links_of(count, pairs), set(range(count))
    parts: list[list[int]] = []
    while left:
        parts.append(sorted(reachable(links, min(left))))
        left.difference_update(parts[-1])
    return parts
