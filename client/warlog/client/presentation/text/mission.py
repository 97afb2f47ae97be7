"""How far a player has got with their mission."""

from warlog.client.presentation.text.continents import land_names, still_needed
from warlog.client.presentation.text.narration import Kind, Line, counted
from warlog.rules.board import Mission
from warlog.rules.goals import current_mission
from warlog.rules.state import State
from warlog.rules.text import count


def mission_progress(state: State, seat: int) -> list[Line]:
    """A sentence for each part of it, with the land that is still to be taken. Empty without a mission."""
    if (mission := current_mission(state.position, seat)) is None:
        return []
    if mission.target is not None:
        return [_elimination(state, mission.target)]
    others = sorted(
        (index for index in range(len(state.board.continents)) if index not in mission.continents),
        key=lambda index: len(still_needed(state, index, seat)),
    )
    nearest = others[: max(0, mission.continent_count - len(mission.continents))]
    lines = [_continent(state, seat, index, "") for index in mission.continents]
    lines += [_continent(state, seat, index, ", the nearest of the others") for index in nearest]
    return [*lines, _territories(state, seat, mission)] if mission.territories else lines


def _line(text: str, places: list[int]) -> Line:
    return Line(None, text, Kind.NEWS, places=tuple(places))


def _elimination(state: State, target: int) -> Line:
    left, name = state.position.land_total(target), state.name_of(target)
    if not left.seen:
        return _line(f"{name} is out." if left.is_exact else f"None of {name}'s land is in sight.", [])
    land = [t for t, owner in enumerate(state.position.owners) if owner == target]
    return _line(f"{name} has {counted(left, 'territory', 'territories')}: {land_names(state, land)}.", land)


def _continent(state: State, seat: int, index: int, aside: str) -> Line:
    name, size = state.board.continents[index].name + aside, len(state.board.members[index])
    if needed := still_needed(state, index, seat):
        return _line(f"{name}: {size - len(needed)} of {size}. You need {land_names(state, needed)}.", needed)
    return _line(f"{name}: all {size} held.", list(state.board.members[index]))


def _territories(state: State, seat: int, mission: Mission) -> Line:
    own = state.position.territories_of(seat)
    thin = [t for t in own if max(state.position.armies_on(t), 1) < mission.armies]
    garrisons = f" with {mission.armies} or more armies" if mission.armies > 1 else ""
    text = f"{len(own) - len(thin)} of {count(mission.territories, 'territory', 'territories')}{garrisons}."
    return _line(f"{text} Too few armies are on {land_names(state, thin)}." if thin else text, thin)
