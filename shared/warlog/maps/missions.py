"""Checks a map's own missions, or generates ones about as hard as the classic missions."""

from collections import Counter
from itertools import combinations

from attrs import evolve as replace

from warlog.rules.board import MAX_BONUS, Board, Mission
from warlog.rules.state import MAX_SEATS

_MIN_PLAYERS = 3
_CONTINENT_MISSIONS = 6
_CANDIDATE_CONTINENTS = 12


def _largest_deal(size: int) -> int:
    return -(-size // _MIN_PLAYERS)


def _scaled(classic: int, size: int) -> int:
    """A territory count of the classic board, scaled to this map. It is always more than a deal."""
    return max(-(-classic * size // 42), _largest_deal(size) + 1)


def make_missions(board: Board) -> tuple[Mission, ...]:
    size = len(board.territories)
    expand = Mission(territories=_scaled(24, size))
    return (
        *_continent_missions(board),
        expand,
        Mission(territories=_scaled(18, size), armies=2),
        *(replace(expand, target=seat) for seat in range(MAX_SEATS)),
    )


def _continent_missions(board: Board) -> list[Mission]:
    """Up to three continents that cover from a third to about half of the map, as the classic pairs do.

    Where continents are too small for that, a mission asks for two of them and a number of territories.
    """
    size, sizes = len(board.territories), [len(members) for members in board.members]
    largest = sorted(range(len(sizes)), key=lambda index: -sizes[index])[:_CANDIDATE_CONTINENTS]
    groups = [group for length in (1, 2, 3) for group in combinations(sorted(largest), length)]
    land = {group: sum(sizes[index] for index in group) for group in groups}
    large_enough = [group for group in groups if _largest_deal(size) < land[group] <= _scaled(20, size)]
    too_small: list[tuple[int, ...]] = [
        group for group in groups if len(group) == 2 and land[group] <= _largest_deal(size)
    ]
    missions: list[Mission] = []
    uses: Counter[int] = Counter()
    while (pool := large_enough or too_small) and len(missions) < _CONTINENT_MISSIONS:
        # Spread the missions over the map, so that a player's moves do not give theirs away.
        group = min(pool, key=lambda g: (sum(uses[index] for index in g), len(g), -land[g]))
        missions.append(Mission(group, territories=0 if pool is large_enough else _scaled(16, size)))
        pool.remove(group)
        uses.update(group)
    return missions


def playable_missions(
    board: Board, written: list[tuple[str, Mission]], continents: dict[int, int], warnings: list[str]
) -> tuple[Mission, ...]:
    """The file's missions that can be played, or none if a game of three could use none of them.

    `continents` maps the file's continent numbers to the board's, which skip empty continents.
    """
    kept = []
    for place, mission in written:
        fault = _land_fault(board, mission, continents)
        if mission.target is not None and mission.target >= MAX_SEATS:
            continue  # like any mission against a seat that is not in the game
        if not fault:
            kept.append(replace(mission, continents=tuple(continents[c] for c in mission.continents)))
        elif mission.target is not None:
            kept.append(Mission(territories=_scaled(24, len(board.territories)), target=mission.target))
        else:
            warnings.append(f"{place}: this mission {fault} and is left out.")
    return tuple(kept) if any((mission.target or 0) < _MIN_PLAYERS for mission in kept) else ()


def _land_fault(board: Board, mission: Mission, continents: dict[int, int]) -> str | None:
    size = len(board.territories)
    if not all(index in continents for index in mission.continents):
        return "names an unknown or empty continent"
    if mission.territories > size or mission.continent_count > len(continents) or mission.armies > MAX_BONUS:
        return "asks for more than the map has"
    if mission.continents or mission.continent_count:
        return None
    if mission.territories <= (_largest_deal(size) if mission.armies == 1 else 0):
        return "could be won by the deal alone"
    return None
