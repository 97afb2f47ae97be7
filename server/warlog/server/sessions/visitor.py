"""Who is at the other end of a connection, as the door found."""

from attrs import Factory, define

from warlog.protocol.group import Role, Standing, WayIn
from warlog.server.group.commands import Arrival


@define
class Visitor:
    standing: Standing = Standing.GUEST
    role: Role = Role.PROGRAM
    arrival: Arrival | None = None  # None for a program that has no key
    tickets: frozenset[bytes] = frozenset()  # the hashes of the old tokens that it has shown
    attended: set[str] = Factory(set)  # the games that it played or watched, on this connection
    key: bytes | None = None  # the hash of the key in its hello
    way_in: WayIn | None = None
    has_only_code: bool = False  # it may do nothing but redeem its seat code
    is_shared_screen: bool = False  # the server's own, from which spectators' pages are drawn

    @property
    def device(self) -> bytes | None:
        return self.arrival.device if self.arrival else None

    @property
    def is_owner(self) -> bool:
        return self.standing is Standing.OWNER

    @property
    def is_guest(self) -> bool:
        return self.standing is Standing.GUEST
