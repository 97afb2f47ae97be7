"""Whether the number of players suits the teams and the map."""

from warlog.client.presentation.text.crowding import crowding_warning
from warlog.rules.state import MAX_SEATS, Seat, State
from warlog.rules.teams import seats_fault
from warlog.rules.text import count


def expected_seats(state: State) -> dict[int, Seat]:
    """Those that will probably play, by index."""
    return {
        n: seat
        for n, seat in enumerate(state.seats)
        if state.starts_when_full or seat.held or not seat.is_open
    }


def _expected_players(state: State) -> int:
    return len(expected_seats(state))


def map_warning(state: State) -> str:
    """A fork cannot change its map."""
    return "" if state.parent else crowding_warning(state.board, _expected_players(state))


def uneven_teams(state: State) -> str:
    """Why the teams cannot be equal, or else empty. Someone who is alone is not told yet."""
    teams, players = state.settings.teams, _expected_players(state)
    return (seats_fault(teams, players) or "") if teams and players > 1 else ""


def bots_to_even_teams(state: State) -> int:
    """0 if the teams are equal, or no number of bots would make them so."""
    teams, seated = state.settings.teams, sum(not seat.is_open for seat in state.seats)
    if not teams or not uneven_teams(state) or seated < _expected_players(state):
        return 0
    most = min(MAX_SEATS - len(state.held_seats), len(state.board.territories))
    return next((total - seated for total in range(seated, most + 1) if not seats_fault(teams, total)), 0)


def bots_text(bots: int) -> str:
    return "a bot" if bots == 1 else count(bots, "bot")
