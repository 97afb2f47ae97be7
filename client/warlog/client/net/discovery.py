"""Finds warlog servers on the LAN by mDNS, and asks each for its games."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress

from attrs import frozen

from warlog.client.net.address import Address
from warlog.client.net.link import Greeting, Link, Unreachable
from warlog.client.net.requests import list_games
from warlog.client.net.tasks import cancel_and_wait
from warlog.client.net.tls import CONNECT_SECONDS
from warlog.protocol.mdns import SERVICE_TYPE, mdns_fault
from warlog.protocol.summary import Summary
from warlog.rules.errors import Refusal, WarlogError
from warlog.rules.text import clean

SEARCH_SECONDS = 2.5
MAX_SERVERS = 50
MAX_ADDRESSES = 12

NOTHING_FOUND = (
    "No game was found on this network. Guest Wi-Fi often keeps computers from seeing each other, "
    "and a firewall or VPN can hide a host."
)


class CannotSearch(Unreachable):
    """The fault is on this computer, so the network is not to be blamed."""


@frozen
class Found:
    name: str
    address: Address
    games: tuple[Summary, ...] = ()
    obstacle: WarlogError | None = None  # why its games cannot be listed


async def search(
    seconds: float = SEARCH_SECONDS, *, greeting: Greeting | None = None
) -> AsyncGenerator[Found, None]:
    """Each server once, as soon as it answers, at the first of its addresses that works."""
    from zeroconf import ServiceStateChange
    from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

    try:
        zeroconf = AsyncZeroconf()
    except RuntimeError:
        return  # no network to search
    except OSError as error:
        raise CannotSearch(f"The network cannot be searched: {mdns_fault(error)}.") from error
    visits: dict[str, asyncio.Task[None]] = {}
    results: asyncio.Queue[Found | None] = asyncio.Queue()

    async def visit(service: str) -> None:
        info = await zeroconf.async_get_service_info(SERVICE_TYPE, service, timeout=2000)
        if info and info.port and (hosts := info.parsed_scoped_addresses()[:MAX_ADDRESSES]):
            name = clean((info.properties.get(b"name") or b"").decode(errors="replace"))[:40]
            fingerprint = clean((info.properties.get(b"fingerprint") or b"").decode(errors="replace"))
            tls = b"tls" in info.properties
            addresses = [Address(host, info.port, tls=tls, fingerprint=fingerprint) for host in hosts]
            results.put_nowait(await _first_answer(name, addresses, greeting))

    def noticed(name: str, state_change: ServiceStateChange, **_: object) -> None:
        if (
            state_change is not ServiceStateChange.Removed
            and name not in visits
            and len(visits) < MAX_SERVERS
        ):
            visits[name] = asyncio.create_task(visit(name))

    async def browse() -> None:
        async with AsyncServiceBrowser(zeroconf.zeroconf, SERVICE_TYPE, handlers=[noticed]):
            await asyncio.sleep(seconds)
        await asyncio.gather(*visits.values(), return_exceptions=True)

    async with zeroconf:
        browsing = asyncio.create_task(browse())
        browsing.add_done_callback(lambda _: results.put_nowait(None))
        try:
            while found := await results.get():
                yield found
        finally:
            await cancel_and_wait(browsing, *visits.values())


async def _first_answer(name: str, addresses: list[Address], greeting: Greeting | None = None) -> Found:
    """A private address can mean another machine here, which the announced fingerprint rules out."""
    first = addresses[0]
    if not first.fingerprint:
        outdated = Unreachable(f"{first} runs warlog 1.1 or older. Its host must upgrade.")
        return Found(name or first.host, first, obstacle=outdated)

    async def call(address: Address) -> Found:
        try:
            async with Link(address, greeting=greeting) as link:
                return Found(name or address.host, address, tuple(await list_games(link)))
        except Refusal as refusal:
            return Found(name or address.host, address, obstacle=refusal)

    calls = [asyncio.create_task(call(address)) for address in addresses]
    try:
        for answer in asyncio.as_completed(calls, timeout=2 * CONNECT_SECONDS):
            with suppress(Unreachable, TimeoutError):
                return await answer
    finally:
        await cancel_and_wait(*calls)
    advice = f"{first} announces a game but does not answer. Its firewall may block warlog."
    return Found(name or first.host, first, obstacle=Unreachable(advice))
