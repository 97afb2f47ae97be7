"""Server addresses as people type them."""

import re
from collections.abc import Sequence
from ipaddress import ip_address
from urllib.parse import urlsplit

from attrs import field, frozen

from warlog.protocol.limits import DEFAULT_PORT
from warlog.rules.errors import InputError


@frozen
class Address:
    host: str
    port: int = DEFAULT_PORT
    password: str = field(default="", repr=False)

    def __str__(self) -> str:
        return self._bracketed if self.port == DEFAULT_PORT else f"{self._bracketed}:{self.port}"

    @property
    def url(self) -> str:
        return f"ws://{self._bracketed}:{self.port}/"

    @property
    def _bracketed(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host


def is_this_machine(address: Address) -> bool:
    try:
        return ip_address(address.host).is_loopback
    except ValueError:
        return address.host == "localhost"


def isolation(own: Sequence[Address]) -> str:
    """A warning for the host of a server with these addresses, if no other computer can reach it."""
    is_cut_off = own and all(map(is_this_machine, own))
    return "The server is on no network, so only this computer can join." if is_cut_off else ""


def parse_address(text: str, password: str = "") -> Address:
    text = text.strip()
    bare_v6 = text.count(":") > 1 and not re.search(r"[\[/]", text)
    try:
        parts = urlsplit(text if "://" in text else f"ws://[{text}]" if bare_v6 else f"ws://{text}")
        host, port = parts.hostname or "", parts.port
        host.encode("idna")
        if parts.scheme == "ws" and re.fullmatch(r"[\w.:%-]+", host) and port != 0 and not parts.username:
            return Address(host, port or DEFAULT_PORT, password)
    except ValueError:
        pass
    raise InputError(f"{text!r} is not an address. Write host, host:port, [v6]:port or ws://host:port.")
