"""Joins the browser's pages to a server. It is imported only where pages are served."""

from collections.abc import Callable

from warlog.client.net.address import Address
from warlog.client.web.gateway import Gateway
from warlog.client.web.site import WebSite
from warlog.protocol.site import Site


def web_site(addresses: Callable[[], list[Address]] = list) -> Site:
    """`addresses` gives those at which other devices find the server, once it runs."""
    return WebSite(Gateway(addresses).talk)
