"""Starts and resumes games: runs a server in this process, and joins it as a client."""

from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve as replace

from warlog.client.data.folder import Home, HostKey, new_token
from warlog.client.joining.finding import rejoin
from warlog.client.joining.followed import OwnServer
from warlog.client.joining.game import Endpoint, JoinedGame, attend, checked_password, take_new_seats
from warlog.client.joining.launcher import Unfinished
from warlog.client.joining.listing import summary_date, summary_status
from warlog.client.net.address import Address
from warlog.local.games import all_games, find_game, stored_games
from warlog.local.options import ServerOptions
from warlog.local.standings import LocalStandings
from warlog.log.chain import Log
from warlog.log.files import can_open_store_in
from warlog.protocol.limits import DEFAULT_PORT
from warlog.protocol.plan import Plan
from warlog.protocol.standings import Table
from warlog.protocol.summary import Summary
from warlog.rules.errors import WarlogError
from warlog.rules.lobby import ready_to_start
from warlog.rules.state import Stage
from warlog.server.logs import log_to
from warlog.server.service import Service, running
from warlog.server.transport.allowed_hosts import AllowedHosts

LINGER_SECONDS = 3.0


class LocalLauncher:
    def __init__(self, home: Home, options: ServerOptions | None = None, *, web: bool = False) -> None:
        """With `web`, even the private server of a game on this machine serves pages."""
        self.home, self._web = home, web
        self._options = options or ServerOptions()
        self._hosting: tuple[Service, Endpoint, HostKey] | None = None
        self._standings = LocalStandings(home)

    @asynccontextmanager
    async def start(
        self, plan: Plan, names: Sequence[str], *, hosted: bool, password: str = ""
    ) -> AsyncIterator[JoinedGame]:
        async with (
            self._new_store(hosted) as store,
            self._serving(store, hosted, HostKey("", "", password=password)) as (service, endpoint, served),
        ):
            token = new_token()
            game = await service.make_game(plan, token)
            self.home.keep(replace(served, game=game.game, token=token))
            async with take_new_seats(endpoint, game, names, seeded=plan.seed is not None) as joined:
                link = joined.link
                # Wait for a full table to start, or leaving now would abandon it as a lobby.
                await link.until(lambda: not ready_to_start(link.state) or link.notice)
                yield joined
                await joined.abandon_if_in_lobby()

    @asynccontextmanager
    async def resume(self, game: str) -> AsyncIterator[JoinedGame]:
        stored, key = stored_games(self.home).get(game), self.home.host_key(game)
        if stored is None or key is None or key.port is None:
            async with rejoin(self.home, game, self._options.password) as joined:
                yield joined
            return
        store = stored[0]
        # A temporary copy will not do: the game could be resumed twice, with the same dice.
        if not can_open_store_in(store.parent):
            raise WarlogError(
                f"Game {game} is saved in {self.home.folder}, which is full or read-only. "
                "Free some space, or copy that folder and give the copy with --data."
            )
        async with self._serving(store, store == self.home.server_store, key) as (service, endpoint, served):
            self.home.keep(replace(served, game=game, token=key.token))
            table = await service.open_game(game)
            tickets = [
                ticket
                for ticket in self.home.tickets(game)
                if ticket.at_own_server and service.has_seat(table, ticket.token)
            ]
            with ExitStack() as held:
                for ticket in tickets:
                    held.enter_context(self.home.using(ticket))
                async with attend(endpoint, table.summary(), tickets) as joined:
                    yield joined

    def unfinished(self) -> list[Unfinished]:
        stored = stored_games(self.home)
        found: dict[str, Unfinished] = {}
        for path, game in sorted(stored.values(), key=lambda entry: -entry[1].updated):
            key = self.home.host_key(game.game)
            if game.stage is Stage.PLAYING and key and key.port is not None:
                hosted = path == self.home.server_store
                status = f"hosted, {summary_status(game)}" if hosted else summary_status(game)
                about = f"{summary_date(game)}  {status}: {', '.join(game.players)}"
                found[game.game] = Unfinished(game.game, about, hosted)
        for ticket in self.home.seats_elsewhere():
            found.setdefault(ticket.game, Unfinished(ticket.game, f"as {ticket.name}, at {ticket.address}"))
        return list(found.values())

    def finished(self) -> list[Summary]:
        return [game for game in all_games(self.home) if game.stage is Stage.OVER and game.round]

    def standings(self) -> Table:
        return self._standings.table()

    def open_game(self, game: str) -> Log:
        return find_game(game, self.home)[0]

    @asynccontextmanager
    async def _new_store(self, hosted: bool) -> AsyncIterator[Path]:
        """If the data folder cannot be written, the game is played from a temporary one."""
        store = self.home.server_store if hosted else self.home.new_local_store()
        with ExitStack() as stack:
            if not self.home.has_room_for(store):
                with suppress(OSError):
                    folder = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
                    store = spare if self.home.has_room_for(spare := Path(folder, store.name)) else store
            yield store

    @asynccontextmanager
    async def _serving(
        self, store: Path, hosted: bool, earlier: HostKey
    ) -> AsyncIterator[tuple[Service, Endpoint, HostKey]]:
        """Flags override how the game was served `earlier`. The key that it yields has the result."""
        options = self._options
        if hosted and self._hosting:  # a fork made on the victory screen of a hosted game
            yield self._hosting
            return
        if hosted:
            port = next(port for port in (options.port, earlier.port, DEFAULT_PORT) if port is not None)
            bind, password = (
                options.bind or earlier.bind,
                checked_password(options.password or earlier.password),
            )
            no_web = options.no_web or (earlier.no_web and not self._web)
        else:
            bind, port, password = "127.0.0.1", 0, new_token()  # other users of this machine stay out
            no_web = not self._web
        names = AllowedHosts(options.allow_host or earlier.allowed_hosts)
        log_to(self.home.server_log)

        def addresses() -> list[Address]:
            return [Address(host, service.port) for host in service.hosts()] if hosted else []

        site = None
        if not no_web:
            from warlog.local.site import web_site

            site = web_site(lambda: service, addresses, self.home.cache)
        service: Service
        async with running(
            store, bind, port, password, site=site, names=names, get_standings=self.standings
        ) as service:
            is_temporary = not store.is_relative_to(self.home.folder)
            own = OwnServer(addresses, not no_web, lambda: service.announcer.trouble, is_temporary)
            endpoint = Endpoint(self.home, Address(service.own_host, service.port, password), own_server=own)
            bind = None if service.own_host != service.bound else service.bound
            served = HostKey("", "", bind, service.port, password, no_web, tuple(names.allowed))
            current, outer = (service, endpoint, served), self._hosting
            self._hosting = current if hosted else outer
            try:
                yield current
            finally:
                self._hosting = outer
            await service.let_others_finish(LINGER_SECONDS)
