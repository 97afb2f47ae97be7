"""What this device shows a server at its door. Each thing is for one identity, and useless at another."""

import hmac
from base64 import urlsafe_b64encode
from contextlib import suppress

from warlog.client.data.folder import Home
from warlog.client.net.address import Address
from warlog.protocol.certificates import stored_fingerprint
from warlog.protocol.group import ticket_proof
from warlog.protocol.limits import MAX_TICKETS
from warlog.protocol.owner import owner_key_path

_KEY_BYTES = 24


def device_key(home: Home, identity: str) -> str:
    signature = hmac.digest(home.device_secret(), f"device {identity}".encode(), "sha256")
    return urlsafe_b64encode(signature[:_KEY_BYTES]).decode()


def owner_key(home: Home, identity: str) -> str:
    """Empty unless the server has the certificate that is kept in this data folder."""
    with suppress(OSError, ValueError):
        if identity and identity == stored_fingerprint(home.server_store):
            key = owner_key_path(home.server_store).read_text(encoding="ascii")
            return key if key.isalnum() else ""  # a damaged one would make the whole hello unreadable
    return ""


def saved_password(home: Home, identity: str) -> str:
    """Someone who has a seat on a server is not asked for its password again."""
    saved = (ticket.address for ticket in home.tickets() if ticket.address.password)
    return next((address.password for address in saved if identity and address.identity == identity), "")


def ticket_proofs(home: Home, identity: str, address: Address | None) -> tuple[bytes, ...]:
    """For the tokens from 1.0 and 1.1, which do not say whose certificate they are for.

    A server behind a proxy does not know its own name, so it takes a proof for the identity "". Any server
    could replay that, so it goes only where the ticket was made, and only if an authority vouches for it.
    """
    vouched_at = address.url if address and address.tls and identity == address.host else None
    tickets = sorted(home.tickets(), key=lambda ticket: ticket.at_own_server)
    proofs = [
        ticket_proof(ticket.token, "" if ticket.address.url == vouched_at else identity)
        for ticket in tickets
        if ticket.token and not ticket.address.fingerprint
    ]
    proofs += [ticket_proof(key.token, identity) for key in home.host_keys() if not key.identity]
    return tuple(proofs[:MAX_TICKETS])
