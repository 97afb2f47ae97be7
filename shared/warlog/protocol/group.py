"""The parts of the messages that are about the group: its people, their devices, and who asks to join."""

import hashlib
from enum import StrEnum
from typing import NamedTuple

from attrs import frozen

from warlog.log.decoder import Time


class Role(StrEnum):
    """What is at the client's end of a connection."""

    PROGRAM = "program"
    PERSON = "person"  # somebody who can be asked to let a friend in
    TELEVISION = "television"


class Standing(StrEnum):
    GUEST = "guest"
    MEMBER = "member"
    OWNER = "owner"


class WayIn(StrEnum):
    INVITATION = "invitation"
    ASKING = "asking"
    PASSWORD = "password"
    SEAT_CODE = "seat_code"
    TICKET = "ticket"  # from before the server had a group
    # A device that came one of these ways must do so each time.
    OWN_MACHINE = "own_machine"
    OPEN = "open"


class Asking(StrEnum):
    TO_COME_IN = "to_come_in"
    AS_TELEVISION = "as_television"
    TO_BE_MEMBER = "to_be_member"  # the device says that it is this member's, and may be outside still


@frozen
class Person:
    person: int
    name: str


@frozen
class OwnSeat:
    game: str
    person: int
    is_held: bool  # kept in a rematch, and not yet taken
    talk_from: int = 0  # the first record whose private talk this device may read


@frozen
class EntryRequest:
    words: str  # the asker's screen shows the same two
    name: str
    asking: Asking
    is_name_taken: bool = False


@frozen
class NewDevice:
    """Another device has become this person's, so their older ones ask "Was that you?"."""

    number: int
    name: str
    agreed_by: str | None
    time: Time


@frozen
class ListedDevice:
    id: str
    label: str  # the name that it gave at the door, or else its address
    way_in: WayIn
    since: Time
    is_connected: bool


@frozen
class ListedPerson:
    name: str
    devices: tuple[ListedDevice, ...]


class GroupListing(NamedTuple):
    people: tuple[ListedPerson, ...]
    other_devices: tuple[ListedDevice, ...]


def ticket_proof(token: str, identity: str) -> bytes:
    """Shows the server of that identity that a device has an old token, and tells any other nothing."""
    return proof_of_hash(hashlib.sha256(token.encode()).digest(), identity)


def proof_of_hash(token_hash: bytes, identity: str) -> bytes:
    return hashlib.sha256(b"ticket\0" + token_hash + identity.encode()).digest()[:16]
