"""Tells the LAN about a server by mDNS."""

import asyncio
import socket
from ipaddress import ip_address

import structlog

from warlog.protocol.mdns import SERVICE_TYPE, mdns_fault
from warlog.rules.text import clean
from warlog.server.transport.addresses import own_addresses

RECHECK_SECONDS = 5.0

logger = structlog.get_logger()


def machine_name() -> str:
    return clean(socket.gethostname())[:40]


class Announcer:
    def __init__(self, server_id: str, bound: str, port: int, fingerprint: str, *, tls: bool = False) -> None:
        self._server_id, self._bound, self._port = server_id, bound, port
        self._how_to_connect = {"fingerprint": fingerprint} | ({"tls": "1"} if tls else {})
        self.trouble = ""  # why a search cannot find the server
        self.has_tried = asyncio.Event()

    async def run(self) -> None:
        """Runs until cancelled, and starts afresh when the machine's addresses change."""
        while not ip_address(self._bound).is_loopback:
            try:
                if addresses := own_addresses(self._bound):
                    await self._announce_on(addresses)
                    continue
                self.trouble = ""
            except Exception as error:
                if not self.trouble:
                    logger.warning("cannot announce; others must type the address", cause=repr(error))
                self.trouble = f"A search cannot find this game: {mdns_fault(error)}."
            self.has_tried.set()
            await asyncio.sleep(RECHECK_SECONDS)
        self.has_tried.set()

    async def _announce_on(self, addresses: list[str]) -> None:
        from zeroconf import ServiceInfo
        from zeroconf.asyncio import AsyncZeroconf

        info = ServiceInfo(
            SERVICE_TYPE,
            f"{self._server_id}.{SERVICE_TYPE}",
            port=self._port,
            server=f"warlog-{self._server_id}.local.",
            parsed_addresses=addresses,
            properties={"name": machine_name()} | self._how_to_connect,
        )
        async with AsyncZeroconf(interfaces=addresses) as zeroconf:
            self.trouble = ""
            self.has_tried.set()
            # The name is random and so needs no probing for clashes, which would only delay it.
            await (await zeroconf.async_register_service(info, cooperating_responders=True))
            logger.info("announced", addresses=addresses)
            while own_addresses(self._bound) == addresses:
                await asyncio.sleep(RECHECK_SECONDS)
