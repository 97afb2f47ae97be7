"""Income, missions, and when someone has won."""

from collections.abc import Sequence

from attrs import evolve as replace

from warlog.rules.board import MAX_MISSIONS, Board, Mission
from warlog.rules.settings import Mode, Settings
from warlog.rules.state import MAX_SEATS, Ending, Phase, Position, State, Total
from warlog.rules.text import count, listing

LEAST_INCOME = 3
_SIXTH_SEAT = 5


def continents_held(board: Board, owners: Sequence[int | None], *seats: int) -> list[int]:
    """The continents that these seats own between them, as far as `owners` shows."""
    return [
        index
        for index, members in enumerate(board.members)
        if owners[members[0]] in seats and all(owners[t] in seats for t in members)
    ]


def bonus_receiver(board: Board, owners: Sequence[int | None], continent: int, side: Sequence[int]) -> int:
    """The member of a side with the most of a continent. `side` is in turn order, which breaks a tie."""
    return max(side, key=[owners[t] for t in board.members[continent]].count)


def income_of(state: State, seat: int) -> int | None:
    """The armies that a seat gets at the start of its turn. Under fog, None for the viewer's rivals.

    This is the only definition of income. The rules, the screens, the bots and the review all call it.
    """
    if state.position.reserves[seat] is None:
        return None
    board, owners, side = state.board, state.position.owners, state.side_of(seat)
    armies = max(LEAST_INCOME, owners.count(seat) // 3)
    for continent in continents_held(board, owners, *side):
        if bonus_receiver(board, owners, continent, side) == seat:
            armies += board.continents[continent].bonus
    return max(LEAST_INCOME, armies)


def land_needed(settings: Settings, board: Board) -> int | None:
    """How many territories win at once."""
    return settings.land_to_win and -(-len(board.territories) * settings.land_to_win // 100)


def with_missions_against_all(board: Board) -> Board:
    """Maps made for six players have no mission to eliminate the later seats. They get the last one's."""
    last = max(board.missions, key=lambda mission: -1 if mission.target is None else mission.target)
    if last.target is None or last.target < _SIXTH_SEAT:
        return board
    more = (replace(last, target=seat) for seat in range(last.target + 1, MAX_SEATS))
    return replace(board, missions=(*board.missions, *more)[:MAX_MISSIONS])


def current_mission(position: Position, seat: int) -> Mission | None:
    """The seat's mission. It loses its target if that is the seat itself, or was eliminated by another."""
    mission = position.missions[seat]
    if mission is None or mission.target is None:
        return mission
    victor = position.eliminated_by[mission.target]
    # A seat that resigned from a draft before its first claim has nothing left to be taken.
    gone = position.land_total(mission.target) == Total(0) and position.phase is not Phase.CLAIM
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
        return False  # garrisons are counted only after the move in
    held = continents_held(board, position.owners, seat)
    garrisoned = sum(max(position.armies_on(t), 1) >= mission.armies for t in position.territories_of(seat))
    return (
        set(mission.continents) <= set(held)
        and len(held) >= mission.continent_count
        and garrisoned >= mission.territories
    )


def victory(state: State) -> tuple[int, Ending] | None:
    """Who has won, and how. Missions and capitals count in their side's own turn only."""
    position, active = state.position, state.active_seats()
    seat = position.turn
    if position.round > 0 and seat in active:
        if state.settings.mode is Mode.MISSION and _mission_done(state.board, position, seat):
            return seat, Ending.MISSION
        if position.capitals_revealed and all(
            position.owners[capital] in state.side_of(seat)
            for capital in position.capitals
            if capital is not None
        ):
            return seat, Ending.CAPITALS
    first = seat if seat in active else active[0]
    if len(active) == 1 or (state.settings.teams and len(state.active_sides()) == 1):
        return first, Ending.LAST_PLAYER
    if position.round > 0 and (needed := land_needed(state.settings, state.board)):
        for holder in (first, *active):
            if position.land_total(*state.side_of(holder)).seen >= needed:
                return holder, Ending.LAND
    return None


def leader(state: State) -> int | None:
    """The winner on points, or None for a tie. Of a team, it is the first who is still playing."""
    p = state.position
    scores = {side: (p.land_total(*side).seen, p.army_total(*side).seen) for side in state.active_sides()}
    best = [side for side, score in scores.items() if score == max(scores.values())]
    return next(filter(state.is_active, best[0])) if len(best) == 1 else None
