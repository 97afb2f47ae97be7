"""Turns a command to the group into events, or refuses it. One that is done already gives no event.

Who is connected is no part of the group's state, so `sessions/` decides who may agree to what.
"""

from collections.abc import Iterator
from typing import assert_never

from warlog.protocol import limits
from warlog.protocol.group import WayIn
from warlog.rules.errors import Refusal
from warlog.server.group import commands as c, events as e
from warlog.server.group.state import TEMPORARY_WAYS, Binding, Group, TalkFrom

Events = Iterator[e.Event]


def decide(group: Group, command: c.Command) -> tuple[e.Event, ...]:
    return tuple(_events(group, command))


def _events(group: Group, command: c.Command) -> Events:
    match command:
        case c.Admit(arrival, tickets):
            yield from _admit(group, arrival)
            if unspent := tuple(ticket for ticket in tickets if ticket not in group.spent_tickets):
                yield e.TicketsSpent(unspent)
        case c.Introduce(arrival, name):
            yield from _introduce(group, arrival, name)
        case c.Bind():
            yield from _bind(group, command)
        case c.AnswerNewDevice():
            yield from _answer_new_device(group, command)
        case c.Unbind(device, person):
            if person in group.people_of(device):
                yield e.DeviceUnbound(device, person)
        case c.RemovePerson(person):
            for device in group.devices_of(person):
                yield _take_device_from(group, device, person)
            yield from (e.PersonRemoved(person), e.InvitationReplaced())
        case c.RemoveDevice(device):
            yield from (e.DeviceRemoved(device), e.InvitationReplaced())
        case c.Attend(arrival, game, person):
            yield from _admit(group, arrival)
            known = group.devices.get(arrival.device)
            binding = known.binding(person) if known else None
            holder = binding or known
            if (person is None or binding) and not (holder and game in holder.attended):
                yield e.GamesAttended(arrival.device, person, (game,))
        case c.OpenGame(device, address, game):
            if game not in group.openings:
                yield e.GameOpened(device, address, game)
        case c.RemoveGame(game, restore):
            if restore == (game in group.removed_games):
                yield e.GameRestored(game) if restore else e.GameRemoved(game)
        case c.ChangeTonight(game):
            if game != group.tonight:
                yield e.TonightChanged(game)
        case _:
            assert_never(command)


def new_devices(group: Group, device: bytes | None) -> Iterator[tuple[bytes, Binding]]:
    """Devices that joined this one's people later, and that it has not vouched for, even indirectly."""
    for own in group.devices[device].bindings if device and device in group.devices else ():
        for other, binding in group.devices_of(own.person).items():
            if binding.number > own.number and binding.vouched_from > own.vouched_from:
                yield other, binding


def _admit(group: Group, arrival: c.Arrival) -> Events:
    known = group.devices.get(arrival.device)
    if known is None and arrival.way_in not in TEMPORARY_WAYS and arrival.invitation != group.invitation:
        raise Refusal("put_out", "This device has been removed from the group.")
    if known is None and arrival.way_in is WayIn.OPEN:
        guests = sum(device.way_in is WayIn.OPEN for device in group.devices.values())
        if guests >= limits.MAX_GUEST_DEVICES:
            raise Refusal("too_many_devices", f"The server has its limit of {guests:,} guests' devices.")
    if known is None or (known.way_in in TEMPORARY_WAYS and arrival.way_in not in (known.way_in, WayIn.OPEN)):
        yield e.DeviceAdmitted(arrival.device, arrival.way_in, arrival.label)


def check_room_on(group: Group, device: bytes) -> None:
    if len(group.people_of(device)) >= limits.MAX_PEOPLE_PER_DEVICE:
        raise Refusal("too_many_people", f"A device serves at most {limits.MAX_PEOPLE_PER_DEVICE} people.")


def _introduce(group: Group, arrival: c.Arrival, name: str) -> Events:
    if (person := group.person_called(name)) is not None:
        if person not in group.people_of(arrival.device):
            raise name_taken(group.people[person])
        return
    check_room_on(group, arrival.device)
    if arrival.way_in is WayIn.OPEN and len(group.people) >= limits.MAX_GUEST_DEVICES:
        raise Refusal("too_many_people", f"The server has {len(group.people):,} names, and takes no guest's.")
    yield from _admit(group, arrival)
    number = group.seq + 1
    yield from (e.PersonIntroduced(number, name), e.DeviceBound(arrival.device, number, number))


def name_taken(name: str) -> Refusal:
    return Refusal("name_taken", f"Someone in this group is called {name} already.")


def _bind(group: Group, command: c.Bind) -> Events:
    arrival, person = command.arrival, command.person
    if person not in group.people:
        raise Refusal("unknown_person", "That person has been removed from the group.")
    if person in group.people_of(arrival.device):
        return
    check_room_on(group, arrival.device)
    yield from _admit(group, arrival)
    older = group.devices_of(person)
    if own := older.get(command.approver or b""):
        yield e.DeviceBound(arrival.device, person, own.vouched_from, command.agreed_by, own.talk_from)
        yield from _pass_on_games(own, arrival.device)
        return
    yield e.DeviceBound(arrival.device, person, group.seq + 1, command.agreed_by, command.moves)
    if arrival.way_in is not WayIn.OPEN:  # or a passer-by who took the name first would keep a share in it
        yield from (e.DeviceUnbound(key, person) for key in older if group.devices[key].way_in is WayIn.OPEN)


def _answer_new_device(group: Group, command: c.AnswerNewDevice) -> Events:
    """A question that another of their devices has answered meanwhile is no longer open."""
    for device, binding in new_devices(group, command.device):
        if binding.number != command.number:
            continue
        if command.was_me:
            own = group.devices_of(binding.person)[command.device]
            yield e.DeviceConfirmed(device, binding.person, own.vouched_from, _earliest_talk(own, binding))
            yield from _pass_on_games(own, device)
        else:
            yield from _disown(group, command.device, binding)


def _disown(group: Group, own: bytes, binding: Binding) -> Events:
    """Removes a device, and the later ones that it may have let in, unless an older one vouched for them."""
    for device, later in group.devices_of(binding.person).items():
        if later.vouched_from >= binding.vouched_from:
            yield _take_device_from(group, device, binding.person)
    if group.devices[own].way_in is not WayIn.OPEN:
        yield e.InvitationReplaced()


def _take_device_from(group: Group, device: bytes, person: int) -> e.Event:
    """The person's own device leaves the group. One that they had only borrowed stays in it."""
    is_theirs = group.devices[device].bindings[0].person == person
    return e.DeviceRemoved(device) if is_theirs else e.DeviceUnbound(device, person)


def _pass_on_games(giver: Binding, taker: bytes) -> Events:
    if giver.attended:
        yield e.GamesAttended(taker, giver.person, tuple(sorted(giver.attended)))


def _earliest_talk(one: Binding, other: Binding) -> TalkFrom:
    return tuple((game, min(seq, other.first_talk_in(game))) for game, seq in one.talk_from)
