"""Who plays with whom."""

from collections.abc import Sequence

from warlog.rules.state import MAX_SEATS, Seat, State
from warlog.rules.text import listing

TEAM_NAMES = ("Team A", "Team B", "Team C", "Team D")


def side_name(state: State, seat: int) -> str:
    """Such as "Ann", or with teams "Ann and Cy"."""
    return listing([state.name_of(member) for member in state.side_of(seat)])


def heir_of(state: State, seat: int) -> int | None:
    """Who gets this seat's land and cards when the turn ends: if it has resigned, its next teammate."""
    if (
        not state.seats[seat].resigned
        or not state.settings.inheritance
        or state.position.is_off_the_board(seat)
    ):
        return None
    side = state.side_of(seat)
    place = side.index(seat)
    return next(filter(state.is_active, side[place:] + side[:place]), None)


def seats_fault(teams: int, seats: int) -> str | None:
    fitting = range(2 * teams, MAX_SEATS + 1, teams)
    if seats not in fitting:
        return f"{teams} teams take {listing(list(map(str, fitting)), 'or')} players, not {seats}."
    return None


def places_in_team(teams: int, seats: int) -> int:
    return max(2, -(-seats // teams))


def dealt_teams(seats: Sequence[Seat], teams: int) -> tuple[int, ...]:
    """The team of each seat if the game began now: the chosen ones, and the rest round the teams in order."""
    dealt = [seat.team for seat in seats]
    places = places_in_team(teams, len(seats))
    for index in range(len(seats)):
        if dealt[index] is None and dealt.count(index % teams) < places:
            dealt[index] = index % teams
    for index in range(len(seats)):
        if dealt[index] is None:
            dealt[index] = min(range(teams), key=dealt.count)
    return tuple(team for team in dealt if team is not None)


def alternating(order: Sequence[int], seats: Sequence[Seat]) -> list[int]:
    """The first of each team in this order, then the second of each, and so on."""
    members: dict[int | None, list[int]] = {}
    for seat in order:
        members.setdefault(seats[seat].team, []).append(seat)
    return [seat for row in zip(*members.values(), strict=False) for seat in row]
