"""Who is host. Whether one is away is no part of a game's state, so the server checks that first."""

from warlog.rules import events as e
from warlog.rules.decision import Decision
from warlog.rules.errors import Refusal


def name_host(d: Decision, person: int, name: str) -> None:
    if host := d.state.host:
        raise Refusal("no_change", f"{host.name} is the host already.")
    d.emit(e.HostNamed(person, name))


def step_down(d: Decision, seat: int) -> None:
    if not note_if_host_leaves(d, seat):
        raise Refusal("not_host", "Only the host can step down.")


def note_if_host_leaves(d: Decision, seat: int) -> bool:
    """Call this before the seat is given up. Returns whether it was the host's."""
    host = d.state.host
    if is_hosts := host is not None and not host.has_left and host.person == d.state.seats[seat].person:
        d.emit(e.HostLeft())
    return is_hosts


def take_host(d: Decision, index: int, standing_in: bool) -> None:
    host, seat = d.state.host, d.state.seats[index]
    if seat.person is None:
        raise Refusal("no_person", "Only a person can be the host, and this seat has only a token.")
    if standing_in:
        d.emit(e.ActingHostNamed(seat.person, seat.name))
    elif host and host.has_left:
        d.emit(e.HostNamed(seat.person, seat.name))
    else:
        raise Refusal("host_present", f"{host.name if host else 'The host'} has not left the game.")
