"""What can be asked of the group. The tags are part of the store's format."""

from typing import ClassVar

from attrs import frozen

from warlog.protocol.group import WayIn
from warlog.server.group.state import TalkFrom


@frozen
class Arrival:
    """A device and how it got in. The first command that has one puts the device in the group."""

    device: bytes
    way_in: WayIn
    label: str
    invitation: int  # `Group.invitation` when the device was let in


@frozen
class Admit:
    tag: ClassVar = "admit"
    arrival: Arrival
    tickets: tuple[bytes, ...] = ()  # the hashes of the old tokens that it showed


@frozen
class Introduce:
    tag: ClassVar = "introduce"
    arrival: Arrival
    name: str


@frozen
class Bind:
    """Adds the device to a person's. If `approver` is one of theirs, the new one may read what that may."""

    tag: ClassVar = "bind"
    arrival: Arrival
    person: int
    approver: bytes | None
    agreed_by: str | None
    moves: TalkFrom  # in each game that the person is playing, the record that notes the move


@frozen
class AnswerNewDevice:
    tag: ClassVar = "answer_new_device"
    device: bytes
    number: int
    was_me: bool


@frozen
class Unbind:
    tag: ClassVar = "unbind"
    device: bytes
    person: int


@frozen
class RemovePerson:
    tag: ClassVar = "remove_person"
    person: int


@frozen
class RemoveDevice:
    tag: ClassVar = "remove_device"
    device: bytes


@frozen
class Attend:
    tag: ClassVar = "attend"
    arrival: Arrival
    game: str
    person: int | None


@frozen
class OpenGame:
    tag: ClassVar = "open_game"
    device: bytes
    address: str
    game: str


@frozen
class RemoveGame:
    tag: ClassVar = "remove_game"
    game: str
    restore: bool


@frozen
class ChangeTonight:
    tag: ClassVar = "change_tonight"
    game: str | None


Command = (
    Admit
    | Introduce
    | Bind
    | AnswerNewDevice
    | Unbind
    | RemovePerson
    | RemoveDevice
    | Attend
    | OpenGame
    | RemoveGame
    | ChangeTonight
)
