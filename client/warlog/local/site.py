"""Joins the browser's pages to a server. It is imported only where pages are served."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from warlog.client.drawing.outlines import outline
from warlog.client.net.address import Address
from warlog.client.presentation.lobby.maps import bundled_maps
from warlog.client.web.gateway import Gateway
from warlog.client.web.pictures import Pictures
from warlog.client.web.site import WebSite
from warlog.maps import classic
from warlog.protocol.plan import Plan
from warlog.protocol.site import Site
from warlog.protocol.summary import Summary
from warlog.protocol.wire import build_client_decoders
from warlog.rules.settings import CombatMode
from warlog.server.service import Service
from warlog.workers.pool import Pool


def web_site(
    service: Callable[[], Service], addresses: Callable[[], list[Address]] = list, cache: Path | None = None
) -> Site:
    """Once it runs, `service` gives the server, and `addresses` those at which other devices find it."""

    async def fork(device_key: str, plan: Plan, host_token: str) -> Summary:
        return await service().make_game_for(device_key, plan, host_token)

    pictures = Pictures(Pool())
    gateway = Gateway(addresses, fork, lambda: service().dial_for_screens(), pictures, cache)
    return WebSite(gateway.talk, pictures)


def preload_pages() -> None:
    """Otherwise the first browser stalls the games while this loads. A screen loads it for itself."""
    from warlog.odds.tables import battle_table

    build_client_decoders()
    outline(classic())
    bundled_maps()
    battle_table(CombatMode.CLASSIC)
    for module in ("segno", "warlog.evaluation.chances.model", "warlog.projections.report.moments"):
        import_module(module)
