"""The commands that need no screen: a server, a new game on one, and a bot at one."""

import asyncio
from pathlib import Path
from typing import Annotated

from attrs import evolve as replace
from cyclopts import Parameter

from warlog.cli.options import (
    BotSeats,
    DataFolder,
    Level,
    Password,
    ServerOptions,
    TableOptions,
    Where,
    Which,
    Whole,
    checked_name,
    checked_password,
)
from warlog.cli.printing import warn
from warlog.cli.running import run_to_end, run_until_stopped
from warlog.client.data.folder import Home, HostKey, new_token
from warlog.client.net.address import Address, isolation
from warlog.protocol.limits import DEFAULT_PORT
from warlog.rules.errors import InputError, WarlogError
from warlog.rules.lobby import MAX_NAME
from warlog.rules.settings import BotLevel
from warlog.rules.state import Stage

BOT_PATIENCE = 10.0


def serve(
    *,
    server: ServerOptions | None = None,
    tls_cert: Annotated[Path | None, Parameter(help="A certificate (PEM), for https:// and wss://.")] = None,
    tls_key: Annotated[Path | None, Parameter(help="The certificate's private key (PEM).")] = None,
    data: DataFolder = None,
) -> int:
    """Run a server for many games, without a screen. Unfinished games go on where they were."""
    from warlog.cli.launcher import LocalLauncher
    from warlog.cli.site import web_site
    from warlog.client.plain.inviting import print_qr
    from warlog.client.presentation.lobby.invitation import Invitation
    from warlog.server.logs import log_to
    from warlog.server.service import running
    from warlog.server.transport.allowed_hosts import AllowedHosts, name_in
    from warlog.server.transport.tls import tls_context

    home, options = Home(data), server or ServerOptions()
    port = DEFAULT_PORT if options.port is None else options.port
    password, names = checked_password(options.password), AllowedHosts(options.allow_host or ())
    tls = tls_context(tls_cert, tls_key)

    async def run() -> None:
        def reachable_at() -> list[Address]:
            # A certificate is made out to a name, and seldom to a number.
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
            tally=LocalLauncher(home).standings,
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

    return run_until_stopped(run(), needs_terminal=False)


def new(
    addr: Where,
    /,
    *,
    players: Annotated[Whole, Parameter(help="Seats, the bots included.")],
    bots: BotSeats = 0,
    bot_level: Level = BotLevel.NORMAL,
    options: TableOptions | None = None,
    password: Password = "",
    data: DataFolder = None,
) -> int:
    """Create a game that starts when its seats are full, and print its id. This machine becomes its host."""
    from warlog.cli.connecting import venue_at
    from warlog.client.net.requests import make_game

    if bots > players:
        raise InputError(f"{bots} bots do not fit in {players} seats. --players counts the bots too.")
    plan = (options or TableOptions()).plan(players - bots, bots, bot_level)
    home, token = Home(data), new_token()

    async def run() -> None:
        async with venue_at(home, addr, password).link() as link:
            game = await make_game(link, plan, token)
        print(game.game)  # first, since the game exists even if the key cannot be saved
        if not home.keep(HostKey(game.game, token)):
            raise WarlogError(f"{home.trouble} The game can be played, but this machine is not its host.")

    return run_to_end(run())


def bot(
    bot: Annotated[str, Parameter(help="random, easy, normal, hard, expert, or file.py:Class.")],
    addr: Where,
    /,
    *,
    game: Which = None,
    name: Annotated[str | None, Parameter(help="The name at the table.")] = None,
    password: Password = "",
    data: DataFolder = None,
) -> int:
    """Let a bot play one seat over the network. It reconnects by itself, and exits when the game ends."""
    from warlog.bots.roster import load_bot
    from warlog.cli.connecting import venue_at
    from warlog.client.joining.finding import offers_at, only_one
    from warlog.client.joining.game import exit_status, join, verdict_text
    from warlog.client.joining.network_bot import make_bot, play_seat
    from warlog.client.presentation.text.narration import outcome_text

    player = make_bot(load_bot(bot))
    seat_name = checked_name(bot.rpartition(":")[2][:MAX_NAME] if name is None else name)
    venue = replace(venue_at(Home(data), addr, password), patience=BOT_PATIENCE)

    async def run() -> int:
        summary = only_one(await offers_at(venue, game, watching=False)).game
        if summary.stage is Stage.OVER and not venue.home.tickets(summary.game):
            print("That game is over.")
            return 0
        async with join(venue, summary, seat_name, for_bot=True) as joined:
            joined.on_warning(warn)
            print(f"The bot has a seat in game {summary.game}, and plays until it ends.", flush=True)
            await play_seat(joined.link, player)
            verdict = await joined.verdict
            print(outcome_text(joined.link.state, None), verdict_text(verdict))
            return exit_status(verdict)

    return run_to_end(run(), "Stopped before the game ended. The same command takes the bot's seat back.")
