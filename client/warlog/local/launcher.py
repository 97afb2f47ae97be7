"""Starts and resumes games: runs a server in this process, and joins it as a client."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from attrs import evolve as replace

from warlog.client.data.folder import Home, HostKey, new_token
from warlog.client.joining.dialogue import SILENT, Dialogue
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.followed import OwnServer
from warlog.client.joining.game import JoinedGame
from warlog.client.joining.launcher import Unfinished
from warlog.client.joining.listing import summary_date, summary_status
from warlog.client.joining.own_seats import return_to_own_seats, take_new_seats
from warlog.client.joining.resuming import rejoin
from warlog.client.net.address import Address
from warlog.local.games import all_games, find_game, stored_games
from warlog.local.options import ServerOptions
from warlog.local.serving import serving
from warlog.local.standings import LocalStandings
from warlog.log.chain import Log
from warlog.log.files import can_open_store_in
from warlog.protocol.plan import Plan
from warlog.protocol.standings import Table
from warlog.protocol.summary import Summary
from warlog.rules.errors import WarlogError
from warlog.rules.lobby import ready_to_start
from warlog.rules.state import Stage
from warlog.server.service import Service

LAST_COPIES_SECONDS = 3.0  # for which a stopping server lets others fetch a finished log


class LocalLauncher:
    def __init__(self, home: Home, options: ServerOptions | None = None, *, web: bool = False) -> None:
        """With `web`, even the private server of a game on this machine serves pages."""
        self.home, self._web = home, web
        self._options = options or ServerOptions()
        self._hosting: tuple[Service, Endpoint, HostKey] | None = None
        self._spare: LocalLauncher | None = None
        self._standings = LocalStandings(home)

    @asynccontextmanager
    async def start(
        self,
        plan: Plan,
        names: Sequence[str],
        *,
        hosted: bool,
        password: str = "",
        dialogue: Dialogue = SILENT,
    ) -> AsyncIterator[JoinedGame]:
        launcher, earlier = self._with_room(hosted), HostKey("", "", password=password)
        store = launcher._new_store(hosted)
        async with launcher._serving(store, hosted, earlier) as (service, endpoint, served):
            token = new_token()
            game = await service.make_game(plan, token)
            launcher.home.keep(replace(served, game=game.game, token=token))
            async with take_new_seats(
                endpoint, game, names, dialogue, seeded=plan.seed is not None
            ) as joined:
                link = joined.link
                # Wait for a full table to start, or leaving now would abandon it as a lobby.
                await link.until(lambda: not ready_to_start(link.state) or link.notice)
                try:
                    yield joined
                finally:  # after a signal too, or the guests would wait for a lobby that nobody can resume
                    await joined.abandon_if_in_lobby()

    @asynccontextmanager
    async def resume(self, game: str, dialogue: Dialogue = SILENT) -> AsyncIterator[JoinedGame]:
        if self._spare and self._spare.home.host_key(game):
            async with self._spare.resume(game, dialogue) as joined:
                yield joined
            return
        stored, key = stored_games(self.home).get(game), self.home.host_key(game)
        if stored is None or key is None or key.port is None:
            async with rejoin(self.home, game, self._options.password, dialogue) as joined:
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
            served = replace(served, password=served.password or key.password, is_rematch=key.is_rematch)
            self.home.keep(replace(served, game=game, token=key.token))
            async with return_to_own_seats(endpoint, (await service.open_game(game)).summary()) as joined:
                yield joined

    def unfinished(self) -> list[Unfinished]:
        stored = stored_games(self.home)
        found: dict[str, Unfinished] = {}
        for path, game in sorted(stored.values(), key=lambda entry: -entry[1].updated):
            key = self.home.host_key(game.game)
            is_on = game.stage is Stage.PLAYING or (game.stage is Stage.LOBBY and key and key.is_rematch)
            if is_on and key and key.port is not None:
                hosted = path == self.home.server_store
                status = "a rematch's lobby" if game.stage is Stage.LOBBY else summary_status(game)
                status = f"hosted, {status}" if hosted else status
                about = (
                    f"{summary_date(game)}  {status}: {', '.join(dict.fromkeys((*game.players, *game.away)))}"
                )
                found[game.game] = Unfinished(game.game, about, hosted)
        for ticket in self.home.seats_elsewhere():
            about = f"as {ticket.name}, at {ticket.address}, game {ticket.game}"
            found.setdefault(ticket.game, Unfinished(ticket.game, about))
        return [*(self._spare.unfinished() if self._spare else ()), *found.values()]

    def finished(self) -> list[Summary]:
        return [game for game in all_games(self.home) if game.stage is Stage.OVER and game.round]

    def standings(self) -> Table:
        return self._standings.table()

    def open_game(self, game: str) -> Log:
        return find_game(game, self.home)[0]

    def _new_store(self, hosted: bool) -> Path:
        return self.home.server_store if hosted else self.home.new_local_store()

    def _has_room(self, hosted: bool) -> bool:
        return self.home.has_room_for(self._new_store(hosted))

    def _with_room(self, hosted: bool) -> "LocalLauncher":
        """This one, or if its folder cannot be written, one for a spare folder."""
        if (hosted and self._hosting) or self._has_room(hosted):
            return self
        if not self._spare and (folder := self.home.make_spare()):
            self._spare = LocalLauncher(folder, self._options, web=self._web)
        return self._spare if self._spare and self._spare._has_room(hosted) else self

    @asynccontextmanager
    async def _serving(
        self, store: Path, hosted: bool, earlier: HostKey
    ) -> AsyncIterator[tuple[Service, Endpoint, HostKey]]:
        """Flags override how the game was served `earlier`. The key that it yields has the result."""
        if hosted and self._hosting:  # a fork made on the victory screen of a hosted game
            yield self._hosting
            return
        if hosted:
            options = _resumed(self._options, earlier, web=self._web)
        else:  # the password keeps other users of this machine out
            options = ServerOptions(bind="127.0.0.1", port=0, password=new_token(), no_web=not self._web)
        async with serving(self.home, store, options, self.standings, is_public=hosted) as (
            service,
            addresses,
        ):
            own = OwnServer(addresses, not options.no_web, lambda: service.announcer.trouble)
            has_tls = options.tls_cert is not None
            address = Address(service.own_host, service.port, options.password, has_tls, service.fingerprint)
            dial = None if hosted else service.dial
            endpoint = Endpoint(self.home, address, own, dial=dial, owner_key=service.owner_key)
            current, outer = (service, endpoint, _as_served(options, service)), self._hosting
            self._hosting = current if hosted else outer
            try:
                yield current
            finally:
                self._hosting = outer
                await service.let_others_finish(LAST_COPIES_SECONDS)


def _resumed(flags: ServerOptions, earlier: HostKey, *, web: bool) -> ServerOptions:
    """`--open` is not remembered: a server lets strangers in only when it is told to, each time."""
    keeps_tls = earlier.tls_cert and not (flags.tls_cert or flags.tls_key)
    return ServerOptions(
        bind=flags.bind or earlier.bind,
        port=earlier.port if flags.port is None else flags.port,
        password=flags.password or ("" if flags.open and earlier.game else earlier.password),
        open=flags.open,
        no_web=flags.no_web or (earlier.no_web and not web),
        allow_host=flags.allow_host or list(earlier.allowed_hosts),
        tls_cert=Path(earlier.tls_cert) if keeps_tls else flags.tls_cert,
        tls_key=Path(earlier.tls_key) if keeps_tls else flags.tls_key,
    )


def _as_served(options: ServerOptions, service: Service) -> HostKey:
    return HostKey(
        game="",
        token="",
        bind=service.bound if service.own_host == service.bound else None,
        port=service.port,
        password=options.password,
        no_web=options.no_web,
        allowed_hosts=tuple(options.allow_host or ()),
        identity=service.fingerprint,
        tls_cert=str(options.tls_cert.absolute()) if options.tls_cert else "",
        tls_key=str(options.tls_key.absolute()) if options.tls_key else "",
    )
