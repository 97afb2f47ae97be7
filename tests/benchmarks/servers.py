"""Each server in a process of its own, on loopback, with a pipe through which it is questioned."""

import asyncio
import gc
import multiprocessing
import secrets
import sys
import time
from contextlib import asynccontextmanager

import psutil

from tests.benchmarks import bare
from tests.benchmarks.games import FIRST_MOVE, PLAYERS
from tests.server.wire import Wire
from warlog.cli.main import OBJECTS_BETWEEN_COLLECTIONS
from warlog.local.site import preload_pages, web_site
from warlog.log.codec import pack
from warlog.maps import classic
from warlog.protocol import messages as m
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.protocol.plan import Plan
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import Settings
from warlog.server import service
from warlog.server.logs import log_to
from warlog.server.storage.store import Store


class Gauges:
    """The questions. They are answered in the server's process."""

    def __init__(self, running=None, store=None):
        self.running, self.store = running, store

    async def cpu(self):
        """Seconds, in all threads, the kernel's share included."""
        return time.process_time()

    async def megabytes(self):
        return psutil.Process().memory_info().rss / 1e6

    async def live_objects(self):
        gc.collect()
        return sys.getallocatedblocks()

    async def games_in_memory(self):
        return len(self.running.hub.games.tables)

    async def listing_ms(self):
        began = time.perf_counter()
        with Store(self.store, read_only=True) as store:
            self.running.hub.games.listing()(store)
        return (time.perf_counter() - began) * 1000

    async def make_game(self, seed, host_token):
        """Only a server's own process may choose a seed, and a game can be repeated only with its seed."""
        plan = Plan(classic(), Settings(), plan_seats(PLAYERS, ()), seed=seed)
        return (await self.running.make_game(plan, host_token)).game

    async def make_planned_game(self, plan, host_token):
        return (await self.running.make_game(plan, host_token)).game


class Server:
    def __init__(self, store):
        self.store = store

    def __enter__(self):
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=self._main, args=(self.store, theirs), daemon=True)
        self.process.start()
        theirs.close()
        self.port, self.start_seconds = self._pipe.recv()
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.join()
        self._pipe.close()

    def ask(self, question, *arguments):
        self._pipe.send((question.__name__, arguments))
        return self._pipe.recv()

    @classmethod
    def _main(cls, store, pipe):
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)  # both as under `warlog serve`
        sys.setswitchinterval(service.SWITCH_SECONDS)

        async def answer():
            began = time.perf_counter()
            async with cls.running(store) as (port, gauges):
                pipe.send((port, time.perf_counter() - began))
                while True:
                    question, arguments = await asyncio.to_thread(pipe.recv)
                    pipe.send(await getattr(gauges, question)(*arguments))

        asyncio.run(answer())


class BareServer(Server):
    @staticmethod
    @asynccontextmanager
    async def running(store):
        async with bare.running(store) as port:
            yield port, Gauges()

    async def room(self, seed, spectators=0):
        """The players' connections in seat order, and then the spectators'."""
        name = secrets.token_hex(4)
        return [await Wire.open(self.port, name) for _ in range(PLAYERS + spectators)]

    @staticmethod
    def read(message):
        """Whether it acknowledges a move to its sender, and how many records it holds."""
        return True, 1


class WarlogServer(Server):
    @classmethod
    def _main(cls, store, pipe):
        preload_pages()  # as `warlog serve` does
        super()._main(store, pipe)

    @staticmethod
    @asynccontextmanager
    async def running(store):
        log_to(store.with_suffix(".log"))
        site = web_site(lambda: running)
        async with service.running(store, "127.0.0.1", 0, site=site) as running:
            yield running.port, Gauges(running, store)

    async def room(self, seed, spectators=0):
        host, *tokens = [secrets.token_hex() for _ in range(1 + PLAYERS)]
        game = self.ask(Gauges.make_game, seed, host)
        wires = [await self.welcomed() for _ in range(PLAYERS + spectators)]
        for seat, token in enumerate(tokens):
            await wires[seat].ask(pack(m.JoinGame("join", game, token, f"Player {seat}", b"")), "game_found")
        for wire, token in zip(wires, tokens + [None] * spectators, strict=True):
            await wire.ask(pack(m.Follow("follow", game, token, host)), "following")
            awaited = FIRST_MOVE
            while awaited:
                awaited -= self.read(await wire.inbox.get())[1]
        return wires

    async def welcomed(self):
        wire = await Wire.open(self.port)
        await wire.ask(pack(m.Hello(PROTOCOL_VERSION)), "welcome")
        return wire

    @staticmethod
    def read(message):
        assert message["type"] not in ("refused", "goodbye"), message
        return message["type"] == "committed", len(message.get("records", ()))
