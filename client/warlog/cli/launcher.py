"""Joins the two halves of the program: a server in this process, and a client that sits down at it."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path

from warlog.cli import locate
from warlog.cli.options import ServerOptions, checked_password
from warlog.client.data.folder import Home, HostKey, new_token
from warlog.client.joining.finding import rejoin
from warlog.client.joining.game import JoinedGame, OwnServer, Venue, attend, sit_down
from warlog.client.joining.launcher import Unfinished
from warlog.client.joining.listing import summary_date, summary_status
from warlog.client.net.address import Address
from warlog.log.chain import Log
from warlog.protocol.limits import DEFAULT_PORT
from warlog.protocol.plan import Plan
from warlog.protocol.summary import Summary
from warlog.rules.commands import Abandon
from warlog.rules.errors import WarlogError
from warlog.rules.state import Stage
from warlog.server.logs import log_to
from warlog.server.service import Service, running

LINGER_SECONDS = 3.0


class LocalLauncher:
    def __init__(self, home: Home, options: ServerOptions | None = None) -> None:
        self.home = home
        self._options = options or ServerOptions()
        self._hosting: tuple[Service, Venue] | None = None

    @asynccontextmanager
    async def start(
        self, plan: Plan, names: Sequence[str], *, hosted: bool, password: str = ""
    ) -> AsyncIterator[JoinedGame]:
        store = self.home.server_store if hosted else self.home.new_local_store()
        async with self._serving(store, HostKey("", "", password=password)) as (service, venue):
            token = new_token()
            game = await service.make_game(plan, token)
            self._keep_key(game.game, token, service, venue)
            async with sit_down(venue, game, names, seeded=plan.seed is not None) as joined:
                yield joined
                if joined.link.state.stage is Stage.LOBBY:  # nothing to come back to
                    with suppress(WarlogError, TimeoutError):
                        await asyncio.wait_for(joined.link.submit(Abandon()), 2)

    @asynccontextmanager
    async def resume(self, game: str) -> AsyncIterator[JoinedGame]:
        stored, key = locate.stored_games(self.home).get(game), self.home.host_key(game)
        if stored is None or key is None or key.port is None:
            async with rejoin(self.home, game, self._options.password) as joined:
                yield joined
            return
        async with self._serving(stored[0], key) as (service, venue):
            with suppress(OSError):  # on a full disk the old key will do
                self._keep_key(game, key.token, service, venue)
            table = service.hub.games.table(game)
            tickets = [
                ticket
                for ticket in self.home.tickets(game)
                if ticket.at_own_server and service.seats(table, ticket.token)
            ]
            with ExitStack() as held:
                for ticket in tickets:
                    held.enter_context(self.home.using(ticket))
                async with attend(venue, table.summary(), tickets) as joined:
                    yield joined

    def unfinished(self) -> list[Unfinished]:
        stored = locate.stored_games(self.home)
        found: dict[str, Unfinished] = {}
        for path, game in sorted(stored.values(), key=lambda entry: -entry[1].updated):
            key = self.home.host_key(game.game)
            if game.stage is Stage.PLAYING and key and key.port is not None:
                hosted = path == self.home.server_store
                status = "hosted, " * hosted + summary_status(game)
                about = f"{summary_date(game)}  {status}: {', '.join(game.players)}"
                found[game.game] = Unfinished(game.game, about, hosted)
        for ticket in self.home.seats_elsewhere():
            found.setdefault(ticket.game, Unfinished(ticket.game, f"as {ticket.name}, at {ticket.address}"))
        return list(found.values())

    def finished(self) -> list[Summary]:
        return [game for game in locate.all_games(self.home) if game.stage is Stage.OVER and game.round]

    def open_game(self, game: str) -> Log:
        return locate.find_game(game, self.home)[0]

    @asynccontextmanager
    async def _serving(self, store: Path, earlier: HostKey) -> AsyncIterator[tuple[Service, Venue]]:
        """Flags win over the way the game was served before."""
        options, hosted = self._options, store == self.home.server_store
        if hosted and self._hosting:  # a fork made on the victory screen of a hosted game
            yield self._hosting
            return
        if hosted:
            port = next(port for port in (options.port, earlier.port, DEFAULT_PORT) if port is not None)
            bind, password = (
                options.bind or earlier.bind,
                checked_password(options.password or earlier.password),
            )
        else:
            bind, port, password = "127.0.0.1", 0, new_token()  # other users of this machine stay out
        log_to(self.home.server_log)
        async with running(store, bind, port, password) as service:

            def addresses() -> list[Address]:
                return [Address(host, service.port) for host in service.hosts()] if hosted else []

            address = Address(service.own_host, service.port, password)
            place, outer = (
                (service, Venue(self.home, address, own_server=OwnServer(addresses))),
                self._hosting,
            )
            self._hosting = place if hosted else outer
            try:
                yield place
            finally:
                self._hosting = outer
            await service.let_others_finish(LINGER_SECONDS)

    def _keep_key(self, game: str, token: str, service: Service, venue: Venue) -> None:
        bind = None if service.own_host != service.bound else service.bound
        self.home.keep(HostKey(game, token, bind, service.port, venue.address.password))
