"""Joins the browser's pages to a server. It is imported only where pages are served."""

from collections.abc import Callable
from pathlib import Path

from warlog.client.net.address import Address
from warlog.client.web.gateway import Gateway
from warlog.client.web.site import WebSite
from warlog.protocol.plan import Plan
from warlog.protocol.site import Site
from warlog.protocol.summary import Summary
from warlog.server.service import Service


def web_site(
    service: Callable[[], Service], addresses: Callable[[], list[Address]] = list, cache: Path | None = None
) -> Site:
    """Once it runs, `service` gives the server, and `addresses` those at which other devices find it."""

    async def fork(plan: Plan, host_token: str) -> Summary:
        return await service().make_game(plan, host_token, own=False)

    return WebSite(Gateway(addresses, fork, cache).talk)
