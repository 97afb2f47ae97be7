"""What happened in the group. These never leave the server. The tags are part of the store's format."""

from typing import ClassVar

from attrs import frozen

from warlog.protocol.group import WayIn
from warlog.server.group.state import TalkFrom


@frozen
class DeviceAdmitted:
    """For a device that is known already, only its way in changes."""

    tag: ClassVar = "device_admitted"
    device: bytes
    way_in: WayIn
    label: str


@frozen
class TicketsSpent:
    tag: ClassVar = "tickets_spent"
    tickets: tuple[bytes, ...]


@frozen
class PersonIntroduced:
    tag: ClassVar = "person_introduced"
    person: int
    name: str


@frozen
class DeviceBound:
    tag: ClassVar = "device_bound"
    device: bytes
    person: int
    vouched_from: int
    agreed_by: str | None = None
    talk_from: TalkFrom = ()


@frozen
class DeviceConfirmed:
    tag: ClassVar = "device_confirmed"
    device: bytes
    person: int
    vouched_from: int
    talk_from: TalkFrom


@frozen
class DeviceUnbound:
    tag: ClassVar = "device_unbound"
    device: bytes
    person: int


@frozen
class DeviceRemoved:
    tag: ClassVar = "device_removed"
    device: bytes


@frozen
class PersonRemoved:
    tag: ClassVar = "person_removed"
    person: int


@frozen
class InvitationReplaced:
    tag: ClassVar = "invitation_replaced"


@frozen
class GamesAttended:
    tag: ClassVar = "games_attended"
    device: bytes
    person: int | None
    games: tuple[str, ...]


@frozen
class GameOpened:
    tag: ClassVar = "game_opened"
    device: bytes
    address: str
    game: str


@frozen
class GameRemoved:
    tag: ClassVar = "game_removed"
    game: str


@frozen
class GameRestored:
    tag: ClassVar = "game_restored"
    game: str


@frozen
class TonightChanged:
    tag: ClassVar = "tonight_changed"
    game: str | None


MembershipEvent = DeviceBound | DeviceConfirmed | DeviceUnbound | DeviceRemoved | PersonRemoved
Event = (
    MembershipEvent
    | DeviceAdmitted
    | TicketsSpent
    | PersonIntroduced
    | InvitationReplaced
    | GamesAttended
    | GameOpened
    | GameRemoved
    | GameRestored
    | TonightChanged
)
