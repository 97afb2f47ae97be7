"""A server in this process, as its options say, and `warlog serve`, which has no screen and no seat."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

from warlog.client.data.folder import Home
from warlog.client.joining.endpoint import checked_password
from warlog.client.net.address import Address, isolation
from warlog.client.plain.inviting import print_qr
from warlog.client.plain.streams import is_terminal, say
from warlog.client.presentation.lobby.invitation import Invitation
from warlog.local.listening import published
from warlog.local.options import ServerOptions
from warlog.local.standings import LocalStandings
from warlog.protocol.limits import DEFAULT_PORT, INVITATION_HOURS
from warlog.protocol.standings import Table
from warlog.rules.errors import InputError
from warlog.server.logs import log_to
from warlog.server.service import Service, running
from warlog.server.transport.allowed_hosts import AllowedHosts, name_in
from warlog.server.transport.tls import tls_context


@asynccontextmanager
async def serving(
    home: Home, store: Path, options: ServerOptions, get_standings: Callable[[], Table], *, is_public: bool
) -> AsyncIterator[tuple[Service, Callable[[], list[Address]]]]:
    """It also yields a function for the addresses at which others join. A private server has none."""
    if options.open and options.password:
        raise InputError("--open lets anyone in, and a password keeps them out. Give only one of them.")
    port = DEFAULT_PORT if options.port is None else options.port
    password, names = checked_password(options.password), AllowedHosts(options.allow_host or ())
    tls = tls_context(options.tls_cert, options.tls_key)

    def addresses() -> list[Address]:
        # Names come first, because a certificate is seldom issued for an IP address.
        hosts = [name_in(name).strip("[]") for name in names.allowed if tls] + service.hosts()
        return [Address(host, service.port, tls=tls is not None) for host in hosts] if is_public else []

    site = None
    if not options.no_web:
        from warlog.local.site import web_site

        site = web_site(lambda: service, addresses, home.cache)
    log_to(home.server_log)
    service: Service
    async with running(
        store,
        options.bind,
        port,
        password,
        site=site,
        names=names,
        tls=tls,
        for_terminals=is_public,
        is_open=options.open,
        get_standings=get_standings,
        added_maps=home.maps,
    ) as service:
        with ExitStack() as stack:
            if store == home.server_store:
                stack.enter_context(published(home, service, addresses(), has_pages=site is not None))
            yield service, addresses


async def serve(home: Home, options: ServerOptions) -> None:
    """Runs until it is cancelled."""
    if not options.no_web:
        from warlog.local.site import preload_pages

        preload_pages()
    standings = LocalStandings(home).table
    async with serving(home, home.server_store, options, standings, is_public=True) as (
        service,
        reachable_at,
    ):
        addresses = reachable_at()
        lines = [
            f"Serving at {' and '.join(each.url for each in addresses)} (Ctrl-C stops it).",
            "" if options.no_web else f"In a browser: {' or '.join(each.browser_url for each in addresses)}",
            "" if options.bind else isolation(addresses),
            "It is open: anyone on the network gets in as a guest." if options.open else "",
            service.announcer.trouble,
            service.repaired,
            f"The log is {home.server_log}",
        ]
        say("\n".join(filter(None, lines)))
        if is_terminal(sys.stdout):  # the key belongs in no log
            await _keep_inviting(service, reachable_at, has_pages=not options.no_web)
        say("`warlog invite` shows the link that lets a friend in.")
        await asyncio.Future()


async def _keep_inviting(
    service: Service, addresses: Callable[[], list[Address]], *, has_pages: bool
) -> None:
    """Prints it again in good time, so that the one on the screen has not expired."""
    while True:
        invitation = Invitation(addresses()[0].browser_url, service.invitation())
        say(f"This link lets a friend in, and `warlog invite` shows it again: {invitation.link}")
        if has_pages:
            print_qr(invitation)
        await asyncio.sleep(INVITATION_HOURS * 3600 / 2)
