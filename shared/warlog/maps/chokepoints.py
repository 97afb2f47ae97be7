"""Finds a map's chokepoints: the territories and borders that much of the map depends on."""

from collections import defaultdict

from attrs import frozen

from warlog.rules.board import Board, reachable


@frozen
class Chokepoint:
    territory: int
    behind: int  # how many territories have no other connection to the larger part of the map


def chokepoints(board: Board) -> list[Chokepoint]:
    """Territories without which the map falls apart, those with the most behind them first."""
    links = [tuple({*out, *back}) for out, back in zip(board.neighbours, board.approaches, strict=True)]
    found = []
    for gate, adjoining in enumerate(links):
        unseen, largest = set(adjoining), 0
        while unseen:
            part = reachable(links, unseen.pop(), gate.__ne__)
            unseen -= part
            largest = max(largest, len(part))
        if behind := len(links) - 1 - largest:
            found.append(Chokepoint(gate, behind))
    return sorted(found, key=lambda chokepoint: -chokepoint.behind)


def passes(board: Board) -> list[tuple[int, int]]:
    """Borders that are the only one between their two continents."""
    crossings: dict[frozenset[int], set[tuple[int, int]]] = defaultdict(set)
    for source, territory in enumerate(board.territories):
        for target in territory.neighbours:
            if (other := board.territories[target].continent) != territory.continent:
                crossings[frozenset((territory.continent, other))].add(
                    (min(source, target), max(source, target))
                )
    return sorted(borders.pop() for borders in crossings.values() if len(borders) == 1)
