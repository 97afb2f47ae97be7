"""What a player can do about a host who is gone, and what a host does on going home."""

import asyncio
import time
from contextlib import suppress

from attrs import frozen

from warlog.client.joining.followed import FollowedGame
from warlog.client.net.link import Link
from warlog.client.presentation.text.durations import duration_text
from warlog.protocol import limits
from warlog.protocol.group import Standing
from warlog.protocol.messages import HostVacancy
from warlog.rules.commands import StepDown, TakeHost
from warlog.rules.errors import WarlogError
from warlog.rules.events import ActingHostNamed
from warlog.rules.state import Stage, State

STEPPING_DOWN = "You stop being the host, and any player can take over."
_STEP_DOWN_SECONDS = 2


@frozen
class HostOffer:
    reason: str
    meaning: str
    label: str
    command: TakeHost


def host_offer(link: Link) -> HostOffer | None:
    status = link.session.status
    if not (status and status.host_vacancy) or link.session.person is None or link.is_over:
        return None
    state = link.state
    is_standing_in = state.acting_host is not None and state.acting_host.person == link.session.person
    if link.is_host and not is_standing_in:
        return None
    host = f"{state.host.name}, the host," if state.host else "The host"
    powers = "starts the game" if state.stage is Stage.LOBBY else "can pause, or let a bot play for someone"
    if status.host_vacancy is HostVacancy.TAKE_OVER:
        return HostOffer(f"{host} has left.", f"The host {powers}.", "take over", TakeHost(standing_in=False))
    meaning = f"Until they return, a stand-in {powers}."
    return HostOffer(f"{host} is away.", meaning, "stand in", TakeHost(standing_in=True))


def needs_host(link: Link) -> bool:
    """A host whose phone is only asleep is not missed, unless the table is waiting for a host."""
    state, status = link.state, link.session.status
    if status is None:
        return False
    if state.stage is Stage.LOBBY and (not state.starts_when_full or _is_hosts_seat_held(state)):
        return True
    mover = state.to_move()
    waits_for_absentee = mover is not None and not state.seats[mover].bot and mover not in status.connected
    is_stuck = (state.paused and not state.is_unattended) or bool(state.seat_requests) or waits_for_absentee
    return is_stuck or status.host_vacancy is HostVacancy.TAKE_OVER


def _is_hosts_seat_held(state: State) -> bool:
    return any(seat.held and state.host and seat.person == state.host.person for seat in state.seats)


def stand_in_note(link: Link) -> str:
    """For a table that waits for an absent host, until someone may stand in. Otherwise it is empty."""
    state, status = link.state, link.session.status
    if status is None or status.host_vacancy or link.is_host or link.is_over or not needs_host(link):
        return ""
    hosts = [host.person for host in (state.host, state.acting_host) if host]
    seats = [index for index, seat in enumerate(state.seats) if seat.person in hosts]
    if not seats or any(seat in status.connected for seat in seats):
        return ""
    clock = (state.stage is Stage.PLAYING and state.settings.turn_seconds) or 0
    wait = duration_text(clock) if clock > limits.HOST_AWAY_SECONDS else "a minute"
    return f"After {wait}, anyone can stand in."


def is_too_soon_to_abandon(link: Link) -> bool:
    """For a stand-in. The host's return ends the standing in, so only the owner is an exception."""
    state, group = link.state, link.session.group
    if (
        not state.acting_host
        or state.stage is not Stage.PLAYING
        or (group and group.standing is Standing.OWNER)
    ):
        return False
    since = (time.time() - limits.ACTING_HOST_HOURS * 3600) * 1000
    recent = (record for record in link.session.records if record.time > since)
    return any(isinstance(event, ActingHostNamed) for record in recent for event in record.events)


def departing_host(joined: FollowedGame) -> Link | None:
    """The host's link, if they are at this screen and the game can go on without it."""
    host = joined.link.state.host
    if host is None or host.has_left or joined.own_server or joined.link.is_over:
        return None
    here = {link.session.person: link for link in joined.links}
    has_others = any(seat.person not in (None, *here) for seat in joined.link.state.seats)
    return here.get(host.person) if has_others else None


async def step_down(joined: FollowedGame) -> None:
    """If the server does not answer soon, the host only counts as away."""
    if link := departing_host(joined):
        with suppress(WarlogError, TimeoutError):
            await asyncio.wait_for(link.submit(StepDown()), _STEP_DOWN_SECONDS)
