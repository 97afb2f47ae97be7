"""`warlog serve`: a server with no screen and no seat of its own."""

import asyncio
from pathlib import Path

from warlog.client.data.folder import Home
from warlog.client.joining.game import checked_password
from warlog.client.net.address import Address, isolation
from warlog.client.plain.inviting import print_qr
from warlog.client.presentation.lobby.invitation import Invitation
from warlog.local.options import ServerOptions
from warlog.local.site import web_site
from warlog.local.standings import LocalStandings
from warlog.protocol.limits import DEFAULT_PORT
from warlog.server.logs import log_to
from warlog.server.service import running
from warlog.server.transport.allowed_hosts import AllowedHosts, name_in
from warlog.server.transport.tls import tls_context


async def serve(home: Home, options: ServerOptions, tls_cert: Path | None, tls_key: Path | None) -> None:
    """Runs until it is cancelled."""
    port = DEFAULT_PORT if options.port is None else options.port
    password, names = checked_password(options.password), AllowedHosts(options.allow_host or ())
    tls = tls_context(tls_cert, tls_key)

    def reachable_at() -> list[Address]:
        # Names come first, because a certificate is seldom issued for an IP address.
        hosts = [name_in(name).strip("[]") for name in names.allowed if tls] + service.hosts()
        return [Address(host, service.port, tls=tls is not None) for host in hosts]

    site = None if options.no_web else web_site(lambda: service, reachable_at, home.cache)
    log_to(home.server_log)
    async with running(
        home.server_store,
        options.bind,
        port,
        password,
        site=site,
        names=names,
        tls=tls,
        get_standings=LocalStandings(home).table,
    ) as service:
        addresses = reachable_at()
        lines = [
            f"Serving at {' and '.join(each.url for each in addresses)} (Ctrl-C stops it).",
            f"In a browser: {' or '.join(each.browser_url for each in addresses)}" if site else "",
            "" if options.bind else isolation(addresses),
            service.announcer.trouble,
            service.repaired,
            f"The log is {home.server_log}",
        ]
        print("\n".join(filter(None, lines)), flush=True)
        if site:
            print_qr(Invitation(addresses[0].browser_url, password))
        await asyncio.Future()
