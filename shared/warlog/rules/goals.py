"""What land is worth, and when someone has won."""

from collections.abc import Sequence

from attrs import evolve as replace

from warlog.rules.board import Board, Mission
from warlog.rules.settings import Mode
from warlog.rules.state import Ending, Phase, Position, State
from warlog.rules.text import count, listing

LEAST_INCOME = 3


def continents_held(board: Board, owners: Sequence[int], seat: int) -> list[int]:
    return [index for index, members in enumerate(board.members) if all(owners[t] == seat for t in members)]


def income(board: Board, owners: Sequence[int], seat: int) -> int:
    bonus = sum(board.continents[index].bonus for index in continents_held(board, owners, seat))
    return max(LEAST_INCOME, max(LEAST_INCOME, owners.count(seat) // 3) + bonus)


def current_mission(position: Position, seat: int) -> Mission | None:
    """The seat's mission, without its target if that is itself or fell to someone else."""
    mission = position.missions[seat]
    if mission is None or mission.target is None:
        return mission
    victor = position.eliminated_by[mission.target]
    # A seat that resigned from a draft before its first claim has nothing left to be taken.
    gone = mission.target not in position.owners and position.phase is not Phase.CLAIM
    if mission.target == seat or (gone and victor != seat):
        return replace(mission, target=None)
    return mission


def describe_mission(state: State, mission: Mission) -> str:
    """The mission as an order: "hold Asia and Africa"."""
    if mission.target is not None:
        return f"eliminate {state.name_of(mission.target)}"
    goals = [state.board.continents[index].name for index in mission.continents]
    if (others := mission.continent_count - len(goals)) > 0:
        noun = "other continent" if goals else "continent"
        goals.append(f"any {count(others, noun) if others > 1 else noun}")
    if mission.territories:
        garrisons = f" with {mission.armies} or more armies each" if mission.armies > 1 else ""
        goals.append(count(mission.territories, "territory", "territories") + garrisons)
    return f"hold {listing(goals)}"


def _mission_done(board: Board, position: Position, seat: int) -> bool:
    mission = current_mission(position, seat)
    if mission is None:
        return False
    if mission.target is not None:
        return position.eliminated_by[mission.target] == seat
    if mission.armies > 1 and position.phase is Phase.MOVE_IN:
        return False  # garrisons cannot be counted while armies are on the march
    held = continents_held(board, position.owners, seat)
    garrisoned = sum(max(position.armies[t], 1) >= mission.armies for t in position.territories_of(seat))
    return (
        set(mission.continents) <= set(held)
        and len(held) >= mission.continent_count
        and garrisoned >= mission.territories
    )


def victory(state: State) -> tuple[int, Ending] | None:
    """Who has won, and how. Missions and capitals count for the player to move only."""
    position, active = state.position, state.active_seats()
    seat = position.turn
    if position.round > 0 and seat in active:
        if state.settings.mode is Mode.MISSION and _mission_done(state.board, position, seat):
            return seat, Ending.MISSION
        if position.capitals_revealed and all(
            position.owners[capital] == seat for capital in position.capitals if capital is not None
        ):
            return seat, Ending.CAPITALS
    return (active[0], Ending.LAST_PLAYER) if len(active) == 1 else None


def leader(state: State) -> int | None:
    """The winner on points, or None for a tie."""
    position = state.position
    scores = {seat: (position.owners.count(seat), position.armies_of(seat)) for seat in state.active_seats()}
    best = [seat for seat, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else None
