"""What each event does to the group. There are no rules here."""

from collections.abc import Iterable, Mapping
from typing import TypeVar, assert_never

from attrs import evolve as replace

from warlog.server.group import events as e
from warlog.server.group.state import Binding, Device, GameOpening, Group

K = TypeVar("K")
V = TypeVar("V")


def apply(group: Group, seq: int, time: int, events: Iterable[e.Event]) -> Group:
    """The group after one more record."""
    group = replace(group, seq=seq)
    for event in events:
        group = evolve(group, event, time)
    return group


def evolve(group: Group, event: e.Event, time: int) -> Group:
    match event:
        case e.DeviceAdmitted(key, way_in, label):
            device = replace(group.devices.get(key) or Device(way_in, label, time), way_in=way_in)
            return replace(group, devices={**group.devices, key: device})
        case e.DeviceBound() | e.DeviceConfirmed() | e.DeviceUnbound() | e.GamesAttended():
            device = _evolve_device(group.devices[event.device], event, group.seq, time)
            return replace(group, devices={**group.devices, event.device: device})
        case e.DeviceRemoved(key):
            return replace(group, devices=_without(group.devices, key))
        case e.TicketsSpent(tickets):
            return replace(group, spent_tickets=group.spent_tickets.union(tickets))
        case e.PersonIntroduced(person, name):
            return replace(group, people={**group.people, person: name})
        case e.PersonRemoved(person):
            return replace(group, people=_without(group.people, person))
        case e.InvitationReplaced():
            return replace(group, invitation=group.invitation + 1)
        case e.GameOpened(key, address, game):
            return replace(group, openings={**group.openings, game: GameOpening(key, address, time)})
        case e.GameRemoved(game):
            return replace(group, removed_games=group.removed_games | {game})
        case e.GameRestored(game):
            return replace(group, removed_games=group.removed_games - {game})
        case e.TonightChanged(game):
            return replace(group, tonight=game)
        case _:
            assert_never(event)


def _evolve_device(
    device: Device,
    event: e.DeviceBound | e.DeviceConfirmed | e.DeviceUnbound | e.GamesAttended,
    seq: int,
    time: int,
) -> Device:
    if isinstance(event, e.GamesAttended) and event.person is None:
        return replace(device, attended=device.attended.union(event.games))
    bindings: dict[int | None, Binding] = {binding.person: binding for binding in device.bindings}
    match event:
        case e.DeviceBound(_, person, vouched_from, agreed_by, talk_from):
            bindings[person] = Binding(person, seq, time, vouched_from, agreed_by, talk_from)
        case e.DeviceConfirmed(_, person, vouched_from, talk_from):
            bindings[person] = replace(bindings[person], vouched_from=vouched_from, talk_from=talk_from)
        case e.GamesAttended(_, whose, games):
            bindings[whose] = replace(bindings[whose], attended=bindings[whose].attended.union(games))
        case e.DeviceUnbound(_, person):
            del bindings[person]
    return replace(device, bindings=tuple(bindings.values()))


def _without(items: Mapping[K, V], gone: K) -> dict[K, V]:
    return {key: value for key, value in items.items() if key != gone}
