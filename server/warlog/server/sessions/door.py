"""Who gets in, and as what. Whoever is turned away learns only the machine's name."""

import asyncio
import hmac
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import structlog
from attrs import evolve as replace, field, frozen

from warlog.protocol import limits, messages as m
from warlog.protocol.group import Role, Standing, WayIn, proof_of_hash
from warlog.rules.errors import Refusal
from warlog.rules.names import visible_name
from warlog.server.game.runtime import Runtime
from warlog.server.game.tokens import token_hash
from warlog.server.group.commands import Admit, Arrival
from warlog.server.group.keys import Invitations
from warlog.server.group.state import TEMPORARY_WAYS
from warlog.server.sessions.consent import Approver
from warlog.server.sessions.entry_requests import EntryRequests
from warlog.server.sessions.guards import PasswordAttempts
from warlog.server.sessions.members import Members
from warlog.server.sessions.peer import Peer
from warlog.server.sessions.seat_codes import SeatCodes
from warlog.server.sessions.visitor import Visitor

_GUESS_POLL_SECONDS = 0.25

logger = structlog.get_logger()


@frozen
class DoorPolicy:
    owner_key: str = field(repr=False)
    password: str = field(default="", repr=False)
    is_open: bool = False  # anyone may come in as a guest
    identity: str = ""  # the fingerprint of the server's own certificate
    machine: str = "this server"
    run_key: str = field(default="", repr=False)  # the owner's too, for this process and its browser


class Door:
    def __init__(
        self,
        runtime: Runtime,
        policy: DoorPolicy,
        members: Members,
        invitations: Invitations,
        requests: EntryRequests,
        codes: SeatCodes,
        welcome: Callable[[Peer], None],
    ) -> None:
        self._runtime, self._policy, self._members = runtime, policy, members
        self._invitations, self._requests, self._codes, self._welcome = invitations, requests, codes, welcome
        self._attempts = PasswordAttempts()
        self._own_device: bytes | None = None  # the first that came with the key of this run
        self._old_tickets: dict[bytes, bytes] = {}  # the hash of each, by its proofs

    def expect(self, old_tickets: set[bytes]) -> None:
        identities = ("", self._policy.identity)
        self._old_tickets = {proof_of_hash(old, each): old for old in old_tickets for each in identities}

    async def knock(self, peer: Peer, hello: m.Hello) -> None:
        """Welcomes the peer, now or once a member has agreed, or else raises a `Refusal`."""
        key = device = token_hash(hello.key) if hello.key else None
        if key and _matches(hello.owner_key, self._policy.run_key):
            # The browser that `--web` opens counts as this computer's terminal, and needs no key of that.
            device = self._own_device = self._own_device or key
        shown = frozenset(filter(None, map(self._old_tickets.get, hello.tickets[: limits.MAX_TICKETS])))
        way_in = await self._way_in(peer, hello, device, shown)
        label = "Television" if hello.role is Role.TELEVISION else peer.address
        arrival = (
            Arrival(device, way_in or WayIn.ASKING, label, self._members.group.invitation) if device else None
        )
        peer.visitor = Visitor(
            self._standing(hello, way_in), hello.role, arrival, shown, key=key, way_in=way_in
        )
        peer.visitor.has_only_code = way_in is WayIn.OPEN and not self._policy.is_open
        if way_in is None:
            self._ask(peer, hello)
        else:
            await self._let_in(peer)

    async def _way_in(
        self, peer: Peer, hello: m.Hello, device: bytes | None, tickets: frozenset[bytes]
    ) -> WayIn | None:
        policy, group = self._policy, self._members.group
        if (known := group.devices.get(device or b"")) and known.way_in not in TEMPORARY_WAYS:
            return known.way_in
        if self._is_owner(hello):
            return WayIn.OWN_MACHINE
        if self._invitations.is_good(hello.invitation, group.invitation):
            return WayIn.INVITATION
        if device and tickets - group.spent_tickets:
            return WayIn.TICKET
        if policy.password and (hello.password or not hello.code):
            await self._check_password(peer, hello.password)
            return WayIn.OWN_MACHINE if peer.is_own_machine else WayIn.PASSWORD
        if not policy.password and (peer.is_own_machine or policy.is_open):
            return WayIn.OWN_MACHINE if peer.is_own_machine else WayIn.OPEN
        if hello.code:  # it comes in as a guest, until it has redeemed the code
            await self._wait_for_turn_to_guess(peer)
            if not self._codes.is_unused(hello.code):
                raise self._wrong_guess(peer, self._codes.bad_code())
            return WayIn.OPEN
        return None

    def _is_owner(self, hello: m.Hello) -> bool:
        return any(_matches(hello.owner_key, key) for key in (self._policy.owner_key, self._policy.run_key))

    def _standing(self, hello: m.Hello, way_in: WayIn | None) -> Standing:
        if self._is_owner(hello):
            return Standing.OWNER
        return Standing.GUEST if way_in in (None, WayIn.OPEN) else Standing.MEMBER

    async def _check_password(self, peer: Peer, password: str) -> None:
        if not password:
            raise Refusal("password_needed", "This server needs a password. Ask the host for it.")
        await self._wait_for_turn_to_guess(peer)
        if not _matches(password, self._policy.password):
            raise self._wrong_guess(
                peer, Refusal("wrong_password", "That password is wrong. Ask the host for it.")
            )

    async def _wait_for_turn_to_guess(self, peer: Peer) -> None:
        while not self._attempts.may_try(peer.address, self._runtime.now()):  # right or wrong, it waits
            await asyncio.sleep(_GUESS_POLL_SECONDS)
            if peer.closing or self._runtime.now() - peer.opened_at >= limits.HELLO_SECONDS:
                raise Refusal(
                    "too_many_tries", "Too many wrong passwords or codes. Wait a little and try again."
                )

    def _wrong_guess(self, peer: Peer, refusal: Refusal) -> Refusal:
        logger.info("wrong guess", address=peer.address, of=refusal.code)
        self._attempts.failed(peer.address, self._runtime.now())
        return refusal

    def _ask(self, peer: Peer, hello: m.Hello) -> None:
        machine = self._policy.machine
        why = "That invitation is wrong or has expired. " if hello.invitation else ""
        if not (hello.asking and hello.key):
            raise Refusal(
                "not_let_in",
                f"{why}This device has not been let in at {machine}. "
                "Use the invitation's link as the address, or ask to come in with `warlog join`.",
            )
        name = visible_name(hello.asking)
        if not self._requests.has_doorkeeper():
            raise Refusal(
                "nobody_to_ask",
                f"{why}Nobody is connected to {machine} who could let you in. "
                "Get the invitation: `warlog invite` on that computer shows it.",
            )
        peer.send(m.Waiting(self._requests.ask(peer, name, partial(self._answered, peer, name)), machine))

    def remind(self, peer: Peer) -> None:
        """A heartbeat for one who waits outside."""
        if words := self._requests.words_of(peer):
            peer.send(m.Waiting(words, self._policy.machine))

    def _answered(self, peer: Peer, name: str, outcome: Approver | Refusal) -> None:
        if isinstance(outcome, Refusal):
            return peer.close(outcome.code, outcome.message)
        visitor = peer.visitor
        visitor.arrival = replace(self._members.promote(peer, WayIn.ASKING), label=name)
        self._runtime.spawn(self._let_in(peer))
        return None

    async def _let_in(self, peer: Peer) -> None:
        """If the device cannot be noted, as with a full disk, this connection is still let in."""
        visitor = peer.visitor
        if visitor.arrival and visitor.arrival.way_in not in TEMPORARY_WAYS:
            known, unspent = (
                self._members.device_of(peer),
                visitor.tickets - self._members.group.spent_tickets,
            )
            if known is None or known.way_in in TEMPORARY_WAYS or unspent:
                with suppress(Refusal):
                    admit = Admit(self._members.arrival_of(peer), tuple(sorted(unspent)))
                    await self._members.log.carry_out(admit)
        if not peer.closing:
            self._welcome(peer)


def _matches(given: str, secret: str) -> bool:
    return bool(secret) and hmac.compare_digest(given.encode(), secret.encode())
