"""Which browsers may come in. `Host` keeps out a rebound name, and `Origin` another site's page."""

import re
import socket
from collections.abc import Iterable
from ipaddress import ip_address

from warlog.rules.errors import InputError

_AUTHORITY = re.compile(r"(?P<name>[a-z0-9_.-]{1,253}|\[[0-9a-f:.]{2,45}\])(?::[0-9]{1,5})?")
# What mDNS and home routers add to a machine's name. No stranger can register a name under these.
_HOME_DOMAINS = ("local", "lan", "home", "localdomain", "home.arpa", "internal", "fritz.box")


class AllowedHosts:
    def __init__(self, allowed: Iterable[str] = ()) -> None:
        """Each of `allowed` is a name, with the port that browsers use if a proxy hides it."""
        self.allowed = [_checked(text) for text in allowed]
        machine = socket.gethostname().lower().removesuffix(".")
        short = machine.partition(".")[0]
        at_home = (f"{short}.{domain}" for domain in _HOME_DOMAINS)
        self._known = {"localhost", machine, short, *at_home, *map(name_in, self.allowed)} - {""}

    def knows(self, host: str) -> bool:
        """Nobody can rebind a number, or a name that only this machine or its owner gives out."""
        name = name_in(host)
        try:
            ip_address(name.strip("[]"))
        except ValueError:
            return name in self._known
        return True

    def is_own_page(self, origin: str, host: str) -> bool:
        """A proxy may have rewritten `Host`, and then the page is at one of the allowed names."""
        scheme, _, authority = origin.lower().partition("://")
        usual_port = {"http": ":80", "https": ":443"}.get(scheme)
        own = (host.lower(), *self.allowed)
        return usual_port is not None and (authority in own or authority + usual_port in own)


def name_in(authority: str) -> str:
    """Without its port. Empty if it is malformed."""
    match = _AUTHORITY.fullmatch(authority.lower())
    return match["name"].removesuffix(".") if match else ""


def _checked(text: str) -> str:
    try:
        authority = re.sub(r"^\w+://|/$", "", text.strip().lower()).encode("idna").decode()
    except UnicodeError:
        authority = ""
    if not name_in(authority):
        raise InputError(f"--allow-host takes a name such as games.example.org, not {text!r}.")
    return authority
