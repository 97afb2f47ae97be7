"""Tells the LAN about a server by mDNS, and works out the addresses that others can type."""

import asyncio
import socket
from ipaddress import ip_address

import ifaddr
import structlog

from warlog.protocol.limits import SERVICE_TYPE
from warlog.rules.text import clean

RECHECK_SECONDS = 5.0

logger = structlog.get_logger()


def reachable_addresses(bound: str) -> list[str]:
    """For a socket bound to every address: this machine's IPv4 addresses, home networks first."""
    if not ip_address(bound).is_unspecified:
        return [bound]
    found = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)}
    outward = [address for address in found if not ip_address(address).is_loopback]
    return sorted(outward, key=lambda a: (ip_address(a).is_link_local, not a.startswith("192.168."), a))


async def announce(server_id: str, bound: str, port: int) -> None:
    """Runs until cancelled, and starts afresh when the machine's addresses change."""
    if ip_address(bound).is_loopback:
        return
    while True:
        if addresses := reachable_addresses(bound):
            try:
                await _announce_on(addresses, server_id, bound, port)
                continue
            except Exception as error:
                logger.warning("cannot announce; others must type the address", cause=repr(error))
        await asyncio.sleep(RECHECK_SECONDS)


async def _announce_on(addresses: list[str], server_id: str, bound: str, port: int) -> None:
    from zeroconf import ServiceInfo
    from zeroconf.asyncio import AsyncZeroconf

    info = ServiceInfo(
        SERVICE_TYPE,
        f"{server_id}.{SERVICE_TYPE}",
        port=port,
        server=f"warlog-{server_id}.local.",
        parsed_addresses=addresses,
        properties={"name": clean(socket.gethostname())[:40]},
    )
    async with AsyncZeroconf(interfaces=addresses) as zeroconf:
        # The name is random and so needs no probing for clashes, which would only delay it.
        await (await zeroconf.async_register_service(info, cooperating_responders=True))
        logger.info("announced", addresses=addresses)
        while reachable_addresses(bound) == addresses:
            await asyncio.sleep(RECHECK_SECONDS)
