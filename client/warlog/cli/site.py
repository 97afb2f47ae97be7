"""Joins the browser's pages to a server. It is imported only where pages are served."""

from warlog.client.web.site import WebSite
from warlog.protocol.site import Dial, Site, Socket


def web_site() -> Site:
    return WebSite(_hang_up)


async def _hang_up(socket: Socket[str], dial: Dial) -> None:
    """The one page has no script, and so nothing to be told."""
