"""This machine's addresses, in the order in which others should try them."""

import re
import socket
from ipaddress import ip_address

import ifaddr

# Containers, virtual machines and VPNs: first by their Unix names, then by Windows' descriptions.
_VIRTUAL = re.compile(
    r"^(docker|podman|br-[0-9a-f]{12}|bridge\d|virbr|lx[cd]br|incusbr|cni|flannel|vboxnet|vmnet|vnic|u?tun|tap|wg"
    r"|zt|ppp|ipsec)|virtual|vmware|vpn|wintun|wireguard|tailscale|zerotier|hamachi|nordlynx",
    re.IGNORECASE,
)
_ELSEWHERE = ("192.0.2.1", 9)  # reserved for examples, so only a default route leads there


def own_addresses(bound: str) -> list[str]:
    """For a socket bound to every address: all the IPv4 ones but loopback, real networks first."""
    if not ip_address(bound).is_unspecified:
        return [bound]
    is_virtual = {
        ip.ip: bool(_VIRTUAL.search(adapter.nice_name))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip_address(ip.ip).is_loopback
    }
    usual = _default_source()
    return sorted(is_virtual, key=lambda a: (is_virtual[a], a != usual, not a.startswith("192.168."), a))


def reachable_addresses(bound: str) -> list[str]:
    """A link-local address is what an adapter gives itself when it finds no network."""
    return [each for each in own_addresses(bound) if each == bound or not ip_address(each).is_link_local]


def _default_source() -> str | None:
    """Connecting a UDP socket only asks the routing table. Nothing is sent."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(_ELSEWHERE)
            return str(probe.getsockname()[0])
    except OSError:
        return None
