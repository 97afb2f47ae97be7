"""The group as its owner is shown it."""

from collections.abc import Container

from warlog.protocol.group import GroupListing, ListedDevice, ListedPerson
from warlog.server.group.state import TEMPORARY_WAYS, Group


def list_group(group: Group, connected: Container[bytes | None] = ()) -> GroupListing:
    listed = {
        key: ListedDevice(device_id(key), device.label, device.way_in, device.since, key in connected)
        for key, device in group.devices.items()
    }
    people = tuple(
        ListedPerson(name, tuple(listed[key] for key in group.devices_of(person)))
        for person, name in group.people.items()
    )
    return GroupListing(people, tuple(listed[key] for key in other_devices(group)))


def other_devices(group: Group) -> list[bytes]:
    """The devices that serve no person, and that their key alone lets in."""
    devices = group.devices.items()
    return [key for key, device in devices if not device.bindings and device.way_in not in TEMPORARY_WAYS]


def device_id(key: bytes) -> str:
    return key[:4].hex()
