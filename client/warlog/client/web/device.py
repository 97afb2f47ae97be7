"""A browser as the hub meets it: every link that the gateway opens for it has its key, and no more rights."""

from attrs import evolve as replace, frozen

from warlog.client.net.address import Address, typed_password
from warlog.client.net.link import Link
from warlog.client.net.session import Credentials
from warlog.client.web.intents import OpenRequest
from warlog.protocol import messages as m
from warlog.protocol.group import Role, ticket_proof
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.protocol.site import Dial
from warlog.protocol.wire import VERSION

HUB = Address("localhost")  # only for error messages, since a `Dial` needs no address


@frozen
class Device:
    opening: OpenRequest
    dial: Dial

    @property
    def is_television(self) -> bool:
        return self.opening.path.startswith("/tv")

    def link(self, credentials: Credentials) -> Link:
        return Link(HUB, credentials, dial=self.dial, greeting=lambda _: self._hello())

    def link_at_door(self, asking: str, code: str) -> Link:
        """It also tries the ways in that a device needs only once."""

        def greeting(identity: str) -> m.Hello:
            tickets = tuple(ticket_proof(token, identity) for token in self.opening.tokens)
            invitation = self.opening.invitation
            return replace(self._hello(), invitation=invitation, tickets=tickets, code=code, asking=asking)

        return Link(HUB, dial=self.dial, greeting=greeting)

    def _hello(self) -> m.Hello:
        return m.Hello(
            PROTOCOL_VERSION,
            VERSION,
            typed_password(self.opening.password),
            key=self.opening.key,
            role=Role.TELEVISION if self.is_television else Role.PERSON,
            owner_key=self.opening.owner_key,
        )
