"""Server addresses as people type them."""

import re
from collections.abc import Sequence
from ipaddress import ip_address
from urllib.parse import parse_qs, urlsplit

from attrs import field, frozen

from warlog.protocol.limits import DEFAULT_PORT, MAX_PASSWORD
from warlog.rules.errors import InputError
from warlog.rules.text import clean, is_clean

# The port that a scheme stands for. A link from a browser, or to a proxy, leaves out the web's usual one.
_PORTS = {"ws": DEFAULT_PORT, "wss": 443, "http": 80, "https": 443}
# Names that only a home or office network gives out, and for which no authority issues certificates.
_LOCAL_NAME = re.compile(r"([^.]+|.+\.(local|lan|home|home\.arpa|internal|localdomain|localhost))\.?")
_LONGEST_INVITATION = 200


@frozen
class Address:
    host: str
    port: int = DEFAULT_PORT
    password: str = field(default="", repr=False)
    tls: bool = False  # its pages are on https://. A terminal uses TLS either way.
    fingerprint: str = ""  # of the server's self-made certificate, once that is known
    invitation: str = field(default="", repr=False)

    def __str__(self) -> str:
        if self.tls:
            return self.url.removesuffix("/")
        return self._bracketed if self.port == DEFAULT_PORT else f"{self._bracketed}:{self.port}"

    @property
    def identity(self) -> str:
        """Of the server that answered here: its fingerprint, or else the name that an authority checks."""
        return self.fingerprint or (self.host if self.tls else "")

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


def may_lack_certificate(address: Address) -> bool:
    """Whether it is a private address or a local name. Any other must have an authority's certificate."""
    try:
        return not ip_address(address.host).is_global
    except ValueError:
        return bool(_LOCAL_NAME.fullmatch(address.host))


def isolation(own: Sequence[Address]) -> str:
    """A warning for the host of a server with these addresses, if no other computer can reach it."""
    is_cut_off = own and all(map(is_this_machine, own))
    return "The server is on no network, so only this computer can join." if is_cut_off else ""


def parse_address(text: str, password: str = "") -> Address:
    """A link may have an invitation and a password after its `#`. A `password` that is given wins."""
    place, _, fragment = text.strip().partition("#")
    secrets = {name: values[0] for name, values in parse_qs(fragment).items()}
    password, invitation = password or secrets.get("password", ""), secrets.get("key", "")
    if len(invitation) > _LONGEST_INVITATION or len(password) > MAX_PASSWORD:
        raise InputError("The key or password in that link is too long. Copy the link again.")
    bare_v6 = place.count(":") > 1 and not re.search(r"[\[/]", place)
    try:
        parts = urlsplit(place if "://" in place else f"ws://[{place}]" if bare_v6 else f"ws://{place}")
        host, port = parts.hostname or "", parts.port
        host.encode("idna")
        if parts.scheme in _PORTS and re.fullmatch(r"[\w.:%-]+", host) and port != 0 and not parts.username:
            tls = parts.scheme in ("wss", "https")
            return Address(host, port or _PORTS[parts.scheme], password, tls, invitation=invitation)
    except ValueError:
        pass
    raise InputError(
        f"{place!r} is not an address. Write host, host:port or [v6]:port, "
        "or a link that starts with ws://, wss://, http:// or https://."
    )


def game_in_link(text: str) -> str | None:
    """The game that a browser's link leads to."""
    match = re.search(r"[^/]/(?:play|watch)/([A-Za-z0-9]+)/?(?:[?#].*)?$", text.strip())
    return match[1] if match else None


def typed_password(text: str) -> str:
    """Its spaces count, as on the command line. One with control codes cannot be sent as it is."""
    return text if is_clean(text) else clean(text)
