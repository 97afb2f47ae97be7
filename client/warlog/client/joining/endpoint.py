"""How this device reaches one server, and what it says at the door."""

from contextlib import aclosing, suppress
from functools import partial

from attrs import evolve as replace, field, frozen

from warlog.client.data.device import device_key, owner_key, saved_password, ticket_proofs
from warlog.client.data.folder import Home, HostKey, Ticket
from warlog.client.joining.followed import OwnServer
from warlog.client.net.address import Address, game_in_link, is_this_machine, parse_address
from warlog.client.net.discovery import CannotSearch, search
from warlog.client.net.link import Link, Unreachable
from warlog.client.net.session import Credentials
from warlog.protocol import messages as m
from warlog.protocol.group import Role
from warlog.protocol.limits import MAX_PASSWORD, PROTOCOL_VERSION
from warlog.protocol.site import Dial
from warlog.protocol.summary import Summary
from warlog.protocol.wire import VERSION
from warlog.rules.errors import InputError
from warlog.rules.text import is_clean


@frozen
class Endpoint:
    """A server's address, and the data folder that holds the keys and tickets for it."""

    home: Home
    address: Address
    own_server: OwnServer | None = None
    patience: float = 1.0  # seconds to keep trying the first connection
    server_name: str = ""  # as it announced itself, if it was found that way
    linked_game: str | None = None  # the one in the link that was pasted as the address
    is_pinned: bool = False  # a server has answered here, and from now on no other will do
    dial: Dial | None = None  # for a server in this process that has no certificate
    owner_key: str = field(default="", repr=False)  # of a server in this process

    @classmethod
    def typed(cls, home: Home, text: str, password: str = "") -> "Endpoint":
        address = parse_address(text, checked_password(password))
        checked_password(address.password)
        return cls(home, address, linked_game=game_in_link(text))

    @property
    def identity(self) -> str:
        """Empty until it is known."""
        return self.address.identity if self.is_pinned else self.address.fingerprint

    def link(
        self,
        credentials: Credentials | None = None,
        *,
        role: Role = Role.PROGRAM,
        asking: str = "",
        code: str = "",
    ) -> Link:
        """With `asking`, it asks under that name if it is not let in. A seat `code` passes the door."""
        link = Link(
            self.address,
            credentials,
            patience=self.patience,
            relocate=self.look_for_server if self.may_move else None,
            dial=self.dial,
            greeting=partial(self._hello, role, asking, code),
        )
        link.identity = self.identity
        return link

    def pinned_to(self, link: Link) -> "Endpoint":
        address = replace(link.address, password=self.address.password, invitation=self.address.invitation)
        return replace(self, address=address, is_pinned=True)

    def _hello(self, role: Role, asking: str, code: str, identity: str) -> m.Hello:
        hello = device_hello(self.home, identity, self.address)
        return replace(
            hello,
            password=self.address.password or hello.password,
            owner_key=self.owner_key or hello.owner_key,
            invitation=self.address.invitation,
            role=role,
            asking=asking,
            code=code,
        )

    @property
    def may_move(self) -> bool:
        """Whether it is a server on the LAN, which its certificate would show at another address."""
        return bool(self.address.fingerprint) and not self.own_server and not is_this_machine(self.address)

    async def look_for_server(self) -> Address | None:
        with suppress(CannotSearch):
            async with aclosing(search()) as servers:
                async for found in servers:
                    answers = not isinstance(found.obstacle, Unreachable)
                    if answers and found.address.fingerprint == self.address.fingerprint:
                        return found.address
        return None

    def address_to_save(self) -> Address:
        password = self.address.password or saved_password(self.home, self.identity)
        return replace(self.address, password=password, invitation="")

    def tickets(self, game: Summary) -> list[Ticket]:
        """Those that this server may be shown. One from 1.1 names no server, so its game must match."""
        return [
            ticket
            for ticket in self.home.tickets(game.game)
            if (ticket.address.identity == self.identity)
            or (not ticket.address.identity and ticket.commitment == game.commitment)
        ]

    def host_key(self, game: str) -> HostKey | None:
        """One from 1.1 names no server. If it was served from this folder, it is for that server alone."""
        if (key := self.home.host_key(game)) is None or key.identity == self.identity:
            return key
        is_ours = self.own_server or owner_key(self.home, self.identity)
        return key if not key.identity and (key.port is None or is_ours) else None


def device_hello(home: Home, identity: str, address: Address | None = None) -> m.Hello:
    """With all that the folder has saved for the server of this identity, and nothing for another."""
    return m.Hello(
        PROTOCOL_VERSION,
        VERSION,
        password=saved_password(home, identity),
        key=device_key(home, identity),
        owner_key=owner_key(home, identity),
        tickets=ticket_proofs(home, identity, address),
    )


def checked_password(password: str) -> str:
    if len(password) > MAX_PASSWORD or not is_clean(password):
        raise InputError(f"A password is at most {MAX_PASSWORD} characters, without control codes.")
    return password
