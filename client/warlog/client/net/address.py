"""Server addresses as people type them."""

import re
from collections.abc import Sequence
from ipaddress import ip_address
from urllib.parse import urlsplit

from attrs import field, frozen

from warlog.protocol.limits import DEFAULT_PORT
from warlog.rules.errors import InputError

# The port that a scheme stands for. A link from a browser, or to a proxy, leaves out the web's usual one.
_PORTS = {"ws": DEFAULT_PORT, "wss": 443, "http": 80, "https": 443}


@frozen
class Address:
    host: str
    port: int = DEFAULT_PORT
    password: str = field(default="", repr=False)
    tls: bool = False

    def __str__(self) -> str:
        if self.tls:
            return self.url.removesuffix("/")
        return self._bracketed if self.port == DEFAULT_PORT else f"{self._bracketed}:{self.port}"

    @property
    def url(self) -> str:
        return f"{'wss' if self.tls else 'ws'}://{self._bracketed}:{self.port}/"

    @property
    def browser_url(self) -> str:
        return "http" + self.url.removeprefix("ws")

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
        if parts.scheme in _PORTS and re.fullmatch(r"[\w.:%-]+", host) and port != 0 and not parts.username:
            return Address(host, port or _PORTS[parts.scheme], password, parts.scheme in ("wss", "https"))
    except ValueError:
        pass
    raise InputError(
        f"{text!r} is not an address. Write host, host:port or [v6]:port, "
        "or a link that starts with ws://, wss://, http:// or https://."
    )


def game_in_link(text: str) -> str | None:
    """The game that a browser's link leads to."""
    match = re.search(r"[^/]/(?:play|watch)/([A-Za-z0-9]+)/?(?:[?#].*)?$", text.strip())
    return match[1] if match else None
