"""Who is host, and how seats and the host's role changed hands, in words."""

from warlog.rules import events as e
from warlog.rules.state import State


def host_role(state: State, seat: int) -> str:
    person = state.seats[seat].person
    if state.acting_host and state.acting_host.person == person:
        return "acting host"
    return "host" if state.host and state.host.person == person and not state.host.has_left else ""


def host_news(event: e.Event, before: State) -> str:
    """Empty for any other event, and for the first host of a game."""
    host = f"{before.host.name}, the host," if before.host else "The host"
    match event:
        case e.HostNamed(_, name) if before.host:
            return f"{name} took over as host"
        case e.ActingHostNamed(_, name):
            return f"{name} stands in as host"
        case e.HostLeft():
            return f"{host} left, so any player can take over"
        case e.HostReturned():
            return f"{host} is back"
    return ""


def seat_moved(event: e.SeatMoved) -> str:
    """It follows the player's name."""
    if event.by_own_choice:
        return "moved to another device"
    agreed = f"{event.agreed_by} agreed" if event.agreed_by else "no player was asked"
    return f"moved to a new device ({agreed})"
