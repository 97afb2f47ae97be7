"""A map as the rules see it. Territories, continents and cards are known by their index."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from typing import Annotated

from attrs import field, frozen

from warlog.rules.text import is_clean

MIN_TERRITORIES = 6
MAX_TERRITORIES = 1_000
MAX_BORDERS = 10_000
MAX_CARDS = 5_000
MAX_MISSIONS = 200
MAX_BONUS = 1_000
MAX_LABEL = 80
MAX_COORDINATE = 1_000_000
MAX_SHAPE_BYTES = 500_000  # so that the largest board still fits in one request

# Every other number in a record or message is zero or more, and the codec insists on it.
Signed = Annotated[int, "signed"]


class Symbol(StrEnum):
    INFANTRY = "infantry"
    CAVALRY = "cavalry"
    ARTILLERY = "artillery"
    WILD = "wild"


@frozen
class Card:
    symbol: Symbol
    territory: int | None = None


@frozen
class Mission:
    """Eliminate `target` if there is one; otherwise, or once that is impossible, meet the rest."""

    continents: tuple[int, ...] = ()
    continent_count: int = 0  # continents to hold altogether, the named ones included
    territories: int = 0
    armies: int = 1  # on each of those territories
    target: int | None = None


@frozen
class Continent:
    name: str
    bonus: Signed


@frozen
class Territory:
    name: str
    code: str  # short and unique, for typing and for small screens
    continent: int
    neighbours: tuple[int, ...]  # where armies can go from here; a one-way border has no way back
    position: tuple[int, int] | None = None


@frozen(cache_hash=True)
class Board:
    name: str
    continents: tuple[Continent, ...]
    territories: tuple[Territory, ...]
    cards: tuple[Card, ...]
    missions: tuple[Mission, ...]
    drawing: str = ""  # names a bundled drawing; without it or shapes, the picture grows from the positions
    shapes: bytes = field(default=b"", repr=False)  # only for pictures; see `warlog.maps.shapes`

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        return tuple(territory.neighbours for territory in self.territories)

    @cached_property
    def approaches(self) -> tuple[tuple[int, ...], ...]:
        """For each territory, those that can attack it."""
        found: list[list[int]] = [[] for _ in self.territories]
        for source, targets in enumerate(self.neighbours):
            for target in targets:
                found[target].append(source)
        return tuple(map(tuple, found))

    @cached_property
    def members(self) -> tuple[tuple[int, ...], ...]:
        """For each continent, its territories."""
        found: list[list[int]] = [[] for _ in self.continents]
        for index, territory in enumerate(self.territories):
            found[territory.continent].append(index)
        return tuple(map(tuple, found))

    @cached_property
    def gates(self) -> tuple[tuple[int, ...], ...]:
        """For each continent, the territories that can be attacked from outside it."""
        return tuple(tuple(t for t in own if not set(self.approaches[t]) <= set(own)) for own in self.members)


def reachable(
    links: Sequence[Sequence[int]], start: int, passable: Callable[[int], bool] = lambda _: True
) -> set[int]:
    """Everything that `links` lead to from `start`, itself included."""
    seen, frontier = {start}, [start]
    while frontier:
        for neighbour in links[frontier.pop()]:
            if neighbour not in seen and passable(neighbour):
                seen.add(neighbour)
                frontier.append(neighbour)
    return seen


def board_fault(board: Board) -> str | None:
    """Why a game cannot be played on this board, if it cannot."""
    return next(_faults(board), None)


def _faults(board: Board) -> Iterator[str]:
    """Each check relies on those before it, so only the first fault may be taken."""
    size = len(board.territories)
    if not MIN_TERRITORIES <= size <= MAX_TERRITORIES:
        yield f"it has {size} territories, and a map needs {MIN_TERRITORIES} to {MAX_TERRITORIES:,}"
    if sum(map(len, board.neighbours)) > 2 * MAX_BORDERS:
        yield f"it has more than {MAX_BORDERS:,} borders"
    if len(board.cards) > MAX_CARDS or not 0 < len(board.missions) <= MAX_MISSIONS:
        yield f"it needs at most {MAX_CARDS:,} cards and 1 to {MAX_MISSIONS} missions"
    names = [territory.name for territory in board.territories]
    codes = [territory.code for territory in board.territories]
    for label in (board.name, *names, *codes, *(continent.name for continent in board.continents)):
        if not 0 < len(label) <= MAX_LABEL or not is_clean(label):
            yield f"a name is empty, has control codes or is over {MAX_LABEL} characters long"
    if len(board.drawing) > MAX_LABEL:
        yield f"the name of its drawing is over {MAX_LABEL} characters long"
    if len(board.shapes) > MAX_SHAPE_BYTES:
        yield f"its shapes take more than {MAX_SHAPE_BYTES // 1_000} kB"
    if len(set(names)) < size or len({code.casefold() for code in codes}) < size:
        yield "two territories share a name or a code"
    for index, territory in enumerate(board.territories):
        if not 0 <= territory.continent < len(board.continents):
            yield f"{territory.name} lies in no continent"
        if len({n for n in territory.neighbours if 0 <= n < size and n != index}) < len(territory.neighbours):
            yield f"{territory.name} has a neighbour that is unknown, repeated or itself"
        if not all(0 <= axis <= MAX_COORDINATE for axis in territory.position or ()):
            yield f"{territory.name} has a coordinate outside 0 to {MAX_COORDINATE:,}"
    if not all(board.members) or any(abs(continent.bonus) > MAX_BONUS for continent in board.continents):
        yield f"a continent is empty or has a bonus beyond {MAX_BONUS:,}"
    if min(len(reachable(links, 0)) for links in (board.neighbours, board.approaches)) < size:
        yield "some territories cannot be reached from the others"
    if any(card.territory is not None and not 0 <= card.territory < size for card in board.cards):
        yield "a card shows an unknown territory"
    for mission in board.missions:
        if not all(0 <= continent < len(board.continents) for continent in mission.continents):
            yield "a mission names an unknown continent"
        if not (mission.continents or mission.continent_count or mission.territories):
            yield "a mission asks for no land"
    if all(mission.target is not None and mission.target > 2 for mission in board.missions):
        yield "no mission suits a game of three"
