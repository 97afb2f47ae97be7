"""The longest that a move waits while the server does something heavy for another game.

To add a case, write an `async def` that takes the `Scene`, and list it in `CASES`. Only what happens inside
`async with scene.timed()` counts. The moves are timed in this process, so a case must be light on it.
"""

import asyncio
import gc
import multiprocessing
import secrets
import sys
from contextlib import asynccontextmanager
from itertools import islice
from statistics import median

import msgpack
import psutil
from attrs import evolve as replace

from tests.benchmarks.games import real_game
from tests.benchmarks.load import Load
from tests.benchmarks.servers import Gauges, WarlogServer
from tests.benchmarks.stored import summary_of, writes_of
from tests.rules.tables import ring
from tests.server.armies import BLITZ, one_huge_record, standoff, stored_game
from tests.server.live import eventually
from tests.web.tabs import open_tab
from warlog.client.net.address import Address
from warlog.log.codec import pack
from warlog.maps import classic
from warlog.protocol import messages as m
from warlog.rules import commands as c
from warlog.rules.board import MAX_BORDERS, MAX_CARDS, MAX_TERRITORIES
from warlog.rules.choices import Choices
from warlog.rules.settings import BotLevel, Settings, Setup
from warlog.server.game.games import LISTED_GAMES
from warlog.server.game.tokens import token_hash
from warlog.server.storage.store import Keys, Store

PAUSE = 0.01  # between the timed moves
LONG_LOG = 100_000
HOST = "the token of the host"


class Scene:
    """A server with a long unfinished game, a finished one with a 25 MB record, and a full list of others."""

    def __init__(self, server, load):
        self.server, self.load = server, load
        self.waits = []
        self.played = summary_of(real_game(0)).game

    @staticmethod
    def fill(store):
        def passive(state):
            return Choices(state, state.position.turn).passive() if state.seq < LONG_LOG else None

        writes = stored_game("long", standoff(1, 1), passive)
        first = next(writes)
        store.commit([replace(first, keys=Keys(first.keys.secret, token_hash(HOST), b"long"))])
        while batch := list(islice(writes, 5_000)):
            store.commit(batch)
        store.commit(one_huge_record("huge", 670_000, 335_000))
        summary = summary_of(game := real_game(0))
        store.commit(writes_of(summary.game, game, summary))
        store.commit([write for n in range(LISTED_GAMES) for write in writes_of(f"g{n}", game[:1], summary)])

    @asynccontextmanager
    async def timed(self):
        async def play():
            while not ended.is_set():
                await self.load.moves(1)
                await asyncio.sleep(PAUSE)

        gc.collect()
        self.load.acks.clear()
        ended, playing = asyncio.Event(), asyncio.create_task(play())
        await asyncio.sleep(0)
        yield
        ended.set()
        await playing
        self.waits += self.load.acks

    async def client(self):
        """It joins no parts and keeps no records."""
        return await self.server.welcomed()

    async def follow(self, game, token=None, host_token=None):
        """Returns once it has been sent the whole log, with the number of the last record."""
        wire = await self.client()
        return wire, (await wire.ask(pack(m.Follow("follow", game, token, host_token)), "status"))["seq"]

    async def join(self, game, name):
        token = secrets.token_hex()
        await (await self.client()).ask(pack(m.JoinGame("join", game, token, name, b"")), "game_found")
        return token

    async def unloaded(self, *wires):
        """Hang up, and wait until the finished game has left the server's memory."""
        before = self.server.ask(Gauges.games_in_memory)
        for wire in wires:
            wire.transport.abort()
        while await asyncio.to_thread(self.server.ask, Gauges.games_in_memory) >= before:
            await asyncio.sleep(0.2)


async def nothing(scene):
    async with scene.timed():
        await asyncio.sleep(5)


async def start_with_a_long_game(scene):
    """It must come first, while the server is still folding that game."""
    async with scene.timed():
        wire, seq = await scene.follow("long", host_token=HOST)
        await wire.ask(pack(m.Submit("end", seq, c.Abandon())), "committed")
        await scene.unloaded(wire)


async def watch_a_long_game(scene):
    async with scene.timed():
        await scene.follow("long")


async def export_a_long_game(scene):
    wire, start = await scene.client(), 0
    async with scene.timed():
        while page := (await wire.ask(pack(m.Export("page", "long", start)), "exported"))["records"]:
            start += len(page)
    assert start > LONG_LOG


async def watch_a_huge_record(scene):
    async with scene.timed():
        await scene.follow("huge")


async def export_a_huge_record(scene):
    wire = await scene.client()
    async with scene.timed():
        part = await wire.ask(pack(m.Export("page", "huge")), "part")
        while not part.get("last"):
            part = await wire.inbox.get()


async def huge_battle(scene):
    game = scene.server.ask(Gauges.make_planned_game, standoff(134_000, 67_000), secrets.token_hex())
    ann, _ = await scene.join(game, "Ann"), await scene.join(game, "Bob")
    wire, _ = await scene.follow(game, ann)
    await asyncio.sleep(0.2)
    async with scene.timed():
        await wire.ask(pack(m.Submit("blitz", 3, BLITZ)), "committed")


async def listing(scene):
    wire = await scene.client()
    async with scene.timed():
        for _ in range(50):
            assert len((await wire.ask(pack(m.ListGames("list")), "games"))["games"]) >= LISTED_GAMES


def _watch_in_browsers(port, path, count, all_in):
    async def watch():
        tabs = [await open_tab(Address("127.0.0.1", port), path) for _ in range(count)]
        for tab in tabs:
            await tab.has("owners")
        all_in.set()
        await asyncio.Future()

    psutil.Process().nice(
        psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19
    )  # they are other devices
    asyncio.run(watch())


async def two_hundred_browsers_watch(scene):
    """From their arrival on, while bots play at the quick pace."""
    bots, settings, host = (
        (BotLevel.NORMAL,) * 4,
        Settings(setup=Setup.AUTO, bot_delay_ms=200),
        secrets.token_hex(),
    )
    made = await (await scene.client()).ask(
        pack(m.NewGame("new", host, classic(), settings, 0, bots)), "game_found"
    )
    context = multiprocessing.get_context("spawn")
    game, all_in = made["game"]["game"], context.Event()
    scene.watched = game, host
    scene.crowd = context.Process(
        target=_watch_in_browsers, args=(scene.server.port, f"/watch/{game}", 200, all_in), daemon=True
    )
    scene.crowd.start()
    async with scene.timed():
        await asyncio.to_thread(all_in.wait, 100)
        await asyncio.sleep(5)


async def those_browsers_hang_up_at_once(scene):
    async with scene.timed():
        scene.crowd.kill()
        await asyncio.to_thread(scene.crowd.join)
        await asyncio.sleep(0.5)
    game, host = scene.watched
    wire, seq = await scene.follow(game, host_token=host)
    await wire.ask(pack(m.Submit("end", seq, c.Abandon())), "committed")


async def review_in_a_browser(scene):
    async with scene.timed():
        tab = await open_tab(Address("127.0.0.1", scene.server.port), f"/watch/{scene.played}")
        await tab.has("outline")
        await tab.send(["Fetch", "frames", 0], ["Fetch", "review", 0])
        await eventually(lambda: "review 0" in tab.screen.get("fetched", ()))


def largest_map():
    board, reach = ring(MAX_TERRITORIES), MAX_BORDERS // MAX_TERRITORIES
    steps = [step for step in range(-reach, reach + 1) if step]
    territories = tuple(
        replace(territory, neighbours=tuple((index + step) % MAX_TERRITORIES for step in steps))
        for index, territory in enumerate(board.territories)
    )
    return replace(board, territories=territories, cards=(board.cards * 5)[:MAX_CARDS])


def on_the_largest_map(people, bots, **settings):
    settings = Settings(setup=Setup.AUTO, bot_delay_ms=0, **settings)
    return pack(m.NewGame("new", secrets.token_hex(), largest_map(), settings, people, bots))


async def make_the_largest_game(scene):
    wire, requests = await scene.client(), [on_the_largest_map(2, ()) for _ in range(3)]
    async with scene.timed():
        for request in requests:
            game = (await wire.ask(request, "game_found"))["game"]["game"]
            await scene.join(game, "Ann")
            await scene.join(game, "Bob")
            await asyncio.sleep(0.3)  # in which it deals


async def time_outs_on_the_largest_map(scene):
    made = await (await scene.client()).ask(
        on_the_largest_map(2, (), turn_seconds=1, max_rounds=1), "game_found"
    )
    game = made["game"]["game"]
    tokens = [await scene.join(game, name) for name in ("Ann", "Bob")]
    wire, _ = await scene.follow(game, tokens[0])  # the clock waits for a player
    async with scene.timed():
        while b"game_ended" not in msgpack.packb(await wire.inbox.get()):
            pass


async def hard_bots_on_the_largest_map(scene):
    """It must come last, since they play on."""
    await (await scene.client()).ask(on_the_largest_map(0, (BotLevel.HARD,) * 4), "game_found")
    await nothing(scene)


CASES = [
    start_with_a_long_game,
    nothing,
    watch_a_long_game,
    export_a_long_game,
    watch_a_huge_record,
    export_a_huge_record,
    huge_battle,
    listing,
    two_hundred_browsers_watch,
    those_browsers_hang_up_at_once,
    review_in_a_browser,
    make_the_largest_game,
    time_outs_on_the_largest_map,
    hard_bots_on_the_largest_map,
]


async def measure(folder, cases=CASES):
    with Store(folder / "stalls.db") as store:
        Scene.fill(store)
    waits = {}
    with WarlogServer(folder / "stalls.db") as server:
        scene = Scene(server, await Load(server).seat(1, spare=20))
        for case in cases:
            scene.waits = waits[case.__name__] = []
            await asyncio.wait_for(case(scene), 120)
    idle = median(waits["nothing"])
    stalls = {
        name: {"worst_ms": max(seen) * 1000, "vs_idle": max(seen) / idle} for name, seen in waits.items()
    }
    worst = max(stall["vs_idle"] for name, stall in stalls.items() if name != "nothing")
    return {"worst_stall_vs_idle": worst, "idle_move_ms": idle * 1000, "stalls": stalls}
