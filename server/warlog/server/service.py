"""A running server: the store, its lock, the port, the announcement and the hub between them."""

import asyncio
import gc
import secrets
import ssl
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, closing
from functools import partial
from pathlib import Path

import structlog
from attrs import field, frozen

from warlog.protocol import standings
from warlog.protocol.plan import Plan
from warlog.protocol.site import Site, Socket
from warlog.protocol.summary import Summary
from warlog.rules.errors import Refusal
from warlog.server.game.runtime import Runtime
from warlog.server.game.table import Table
from warlog.server.game.tokens import readable, token_hash
from warlog.server.group.keys import ensure_owner_key
from warlog.server.sessions.door import DoorPolicy
from warlog.server.sessions.hub import Hub
from warlog.server.sessions.map_requests import MapRequests
from warlog.server.storage.async_store import AsyncStore
from warlog.server.storage.lock import exclusive_lock
from warlog.server.storage.repair import repair
from warlog.server.storage.store import Store
from warlog.server.transport import in_process
from warlog.server.transport.addresses import reachable_addresses
from warlog.server.transport.allowed_hosts import AllowedHosts
from warlog.server.transport.announce import Announcer, machine_name
from warlog.server.transport.certificate import certificate_for
from warlog.server.transport.client_hello import TlsContexts
from warlog.server.transport.router import Router
from warlog.server.transport.sockets import cancel, listen, open_port

POLL_SECONDS = 0.05
SWITCH_SECONDS = 0.00005  # how soon a busy thread must give up the GIL; one move takes it many times
# Collections stop every game, so the frequent ones are small and the full one is rare. That costs little
# memory, since connections and finished games are freed by reference counting.
GC_THRESHOLDS = 300, 2, 400

logger = structlog.get_logger()


@frozen
class Service:
    hub: Hub
    bound: str
    port: int
    announcer: Announcer
    repaired: str | None  # what to tell the host, if the store was damaged
    fingerprint: str  # of its self-made certificate, if it has one
    owner_key: str = field(repr=False)  # good only for this run, since `--web` puts it on a command line

    @property
    def own_host(self) -> str:
        """How this machine reaches the server."""
        return "127.0.0.1" if self.bound in ("0.0.0.0", "::") else self.bound

    def hosts(self) -> list[str]:
        """How other machines reach the server."""
        return reachable_addresses(self.bound) or [self.own_host]

    def dial(self) -> AbstractAsyncContextManager[Socket[bytes]]:
        """A connection from this process, with no socket and so no TLS."""
        return in_process.dial(self.hub, "127.0.0.1", is_own_machine=True)

    def dial_for_screens(self) -> AbstractAsyncContextManager[Socket[bytes]]:
        """For a spectators' screen that many pages share. It is nobody, and may watch any game."""
        return in_process.dial(self.hub, "127.0.0.1", is_own_machine=True, is_shared_screen=True)

    def invitation(self) -> str:
        return self.hub.invitation()

    async def let_others_finish(self, seconds: float) -> None:
        """Those who have just seen a game end need a moment to fetch their copy of it."""
        for _ in range(round(seconds / POLL_SECONDS)):
            if any(table.awaits_copies() for table in self.hub.games.tables.values()):
                await asyncio.sleep(POLL_SECONDS)

    async def make_game(self, plan: Plan, host_token: str) -> Summary:
        """The owner's own, for which there is always room."""
        table = await self.hub.games.make(plan, token_hash(host_token), own=True)
        table.is_own = True
        return table.summary()

    async def make_game_for(self, device_key: str, plan: Plan, host_token: str) -> Summary:
        """Within the share of that device, which must be connected."""
        key = token_hash(device_key)
        for peer in self.hub.peers:
            if peer.welcomed and not peer.closing and peer.visitor.key == key:
                return (await self.hub.making.new_game(peer, plan, host_token)).summary()
        raise Refusal("not_let_in", "This device is not connected.")

    async def open_game(self, game: str) -> Table:
        return await self.hub.games.open(game)


@asynccontextmanager
async def running(
    path: Path,
    bind: str | None,
    port: int,
    password: str = "",
    *,
    site: Site | None = None,
    names: AllowedHosts | None = None,
    tls: ssl.SSLContext | None = None,
    for_terminals: bool = True,
    is_open: bool = False,
    get_standings: Callable[[], standings.Table] | None = None,
    added_maps: Path | None = None,
) -> AsyncIterator[Service]:
    """Serve the store at `path` until the block ends. With no `site`, browsers are turned away.

    Unless it is `for_terminals`, it saves no keys, and a `Link` reaches it only by `Service.dial`.
    """
    sys.setswitchinterval(SWITCH_SECONDS)
    async with AsyncExitStack() as stack:
        stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(*GC_THRESHOLDS)
        gc.freeze()  # or each full collection would stop every game to sweep the program itself
        stack.callback(gc.unfreeze)
        stack.enter_context(exclusive_lock(path))
        listener = stack.enter_context(open_port(bind, port))
        certificate = certificate_for(path) if for_terminals else None
        fingerprint = certificate.fingerprint if certificate else ""
        if repaired := repair(path):
            logger.warning("store repaired", outcome=repaired)
        store = AsyncStore(stack.enter_context(Store(path)), stack.enter_context(Store(path, read_only=True)))
        stack.callback(store.close)
        runtime = Runtime(site.workers if site else None)
        stack.push_async_callback(runtime.close)
        counter = ThreadPoolExecutor(1, "warlog-standings")  # they may have every stored game to read
        stack.callback(counter.shutdown, wait=False, cancel_futures=True)
        in_thread = partial(asyncio.get_running_loop().run_in_executor, counter)
        server_id = readable(secrets.token_bytes(12))
        run_key = secrets.token_hex(24)
        owner_key = ensure_owner_key(path) if for_terminals else run_key
        hub = Hub(
            runtime,
            store,
            server_id=server_id,
            policy=DoorPolicy(owner_key, password, is_open, fingerprint, machine_name(), run_key),
            standings=get_standings and partial(in_thread, get_standings),
            maps=stack.enter_context(closing(MapRequests(added_maps))),
        )
        await hub.start()
        bound, port = listener.getsockname()[:2]
        announcer = Announcer(server_id, bound, port, fingerprint, tls=tls is not None)
        announcing = runtime.spawn(announcer.run())
        await announcer.has_tried.wait()  # the host's first screen says whether a search will work
        # Nothing is awaited from here on, so no page is served before the caller has its `Service`.
        contexts = TlsContexts(certificate.context if certificate else None, tls)
        await stack.enter_async_context(
            listen(listener, Router(hub, site, names or AllowedHosts()), contexts)
        )
        stack.push_async_callback(_say_goodbye, hub)
        stack.push_async_callback(cancel, announcing)
        yield Service(hub, bound, port, announcer, repaired, fingerprint, run_key)


async def _say_goodbye(hub: Hub) -> None:
    hub.shut_down()
    for _ in range(20):
        if hub.peers:
            await asyncio.sleep(POLL_SECONDS)
