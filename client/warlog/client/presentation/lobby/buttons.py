"""The lobby's buttons. Each keeps its place, and is off while it could only fail."""

from attrs import frozen

from warlog.client.net.link import Link
from warlog.client.presentation.core.actions import Action, Do
from warlog.client.presentation.core.giving_hints import hint_candidates
from warlog.client.presentation.core.hosting import host_offer
from warlog.client.presentation.lobby.headcount import bots_text, bots_to_even_teams, expected_seats
from warlog.rules.commands import SetReady
from warlog.rules.lobby import can_start
from warlog.rules.state import MAX_SEATS, State
from warlog.rules.teams import TEAM_NAMES, dealt_teams, places_in_team


@frozen
class LobbyButton:
    label: str
    action: Action
    is_on: bool = True
    why_not: str = ""  # a few words, for when it is off


def main_button(link: Link) -> LobbyButton | None:
    """The prompt beside it says why it is off."""
    state, seat = link.state, link.seat
    if link.is_host and (bots := bots_to_even_teams(state)):
        return LobbyButton(f"Add {bots_text(bots)}", Do.EVEN_TEAMS, not link.notice)
    if link.is_host:
        return LobbyButton("Start", Do.CONFIRM, can_start(state) and not link.notice)
    if seat is None or state.starts_when_full:
        return None
    return LobbyButton("I am ready", SetReady(True), not (state.seats[seat].ready or link.notice))


def seat_buttons(link: Link) -> list[LobbyButton]:
    """Those that can come and go are last."""
    state, seat, buttons = link.state, link.seat, []
    if link.is_host:
        buttons.append(LobbyButton("Add bot", Do.ADD_BOT, can_add_bot(state), "no free seat"))
    if link.is_host and not state.parent:
        buttons.append(LobbyButton("Add seat", Do.ADD_SEAT, can_add_seat(state), f"{MAX_SEATS} is the most"))
    if seat is not None:
        has_colour = next_colour(state, seat) is not None
        buttons.append(LobbyButton("Change colour", Do.COLOUR, has_colour, "none is free"))
        if not (link.is_host or state.starts_when_full):
            buttons.append(LobbyButton("Not ready", SetReady(False), state.seats[seat].ready))
    if link.is_host:
        why_not = "all have them" if state.settings.hints else "once others join"
        buttons.append(LobbyButton("Give hints", Do.GIVE_HINTS, bool(hint_candidates(state)), why_not))
    if seat is not None and state.settings.teams and not state.parent:
        has_team = next_team(state, seat) is not None
        buttons.append(LobbyButton("Change team", Do.TEAM, has_team, "none has room"))
    if offered := host_offer(link):
        buttons.append(LobbyButton(f"{offered.label.capitalize()} as host", Do.TAKE_HOST))
    return buttons


def can_add_seat(state: State) -> bool:
    return len(state.seats) < MAX_SEATS and not state.parent


def can_add_bot(state: State) -> bool:
    return can_add_seat(state) or any(seat.is_open and not seat.held for seat in state.seats)


def can_clear(state: State, index: int) -> bool:
    seat = state.seats[index]
    if seat.is_open:
        return seat.held or (len(state.seats) > 2 and not state.parent)
    return state.is_active(index)


def next_colour(state: State, seat: int) -> int | None:
    """A bot or an open seat gives its colour up, but a person does not."""
    taken = {other.colour for other in state.seats if other.player is not None}
    after = ((state.seats[seat].colour + step) % MAX_SEATS for step in range(1, MAX_SEATS))
    return next((colour for colour in after if colour not in taken), None)


def teams_by_seat(state: State) -> dict[int, str]:
    """As they would be if the game began now."""
    seats = expected_seats(state)
    dealt = dealt_teams([*seats.values()], state.settings.teams) if state.settings.teams else ()
    return {index: TEAM_NAMES[team] for index, team in zip(seats, dealt, strict=False)}


def next_team(state: State, seat: int) -> int | None:
    """The next that has room."""
    if not (teams := state.settings.teams) or state.parent:
        return None
    now, chosen = TEAM_NAMES.index(teams_by_seat(state)[seat]), [other.team for other in state.seats]
    after = ((now + step) % teams for step in range(1, teams))
    return next((team for team in after if chosen.count(team) < places_in_team(teams, len(chosen))), None)
