"""How much a busy or rude neighbour slows a game: python -m tests.benchmarks.neighbours [SECONDS]"""

import asyncio
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import msgpack
from websockets.exceptions import WebSocketException

from tests.e2e.machines import Town
from tests.server.live import Live
from warlog.client.net.address import Address
from warlog.log.codec import pack
from warlog.maps import classic
from warlog.protocol import messages as m
from warlog.rules import commands as c
from warlog.rules.choices import Choices
from warlog.rules.settings import BotLevel

FLOODS = {
    "a flood of small requests": pack(m.Rematch("1")),
    "a flood of game lists": pack(m.ListGames("1")),
    "a flood of 1 MB messages": msgpack.packb({"type": "rematch", "id": "1", "x": [[[]] * 1000] * 1000}),
}


async def latencies(live, seconds):
    """From sending a move to having its committed record, at a person's unhurried pace."""
    game = await live.new_game()
    links = [(await live.join(game, name)).link for name in ("Ann", "Bob")]
    await links[0].until(lambda: links[0].state.seq >= 3)
    times, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        await asyncio.sleep(0.02)
        state = max((link.state for link in links), key=lambda state: state.seq)
        move = Choices(state, state.position.turn).passive()
        began = time.perf_counter()
        await links[state.position.turn].submit(move, state.seq)
        times.append(time.perf_counter() - began)
    return statistics.median(times), statistics.quantiles(times, n=20)[-1]


def flood(address, frame):
    async def drain(connection):
        with suppress(WebSocketException):
            async for _ in connection:
                pass

    async def for_ever():
        while True:  # it is dropped again and again, and comes straight back
            with suppress(WebSocketException, OSError):
                async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
                    connection = await Live(None, address, stack).socket(max_size=None)
                    reader = group.create_task(drain(connection))
                    with suppress(WebSocketException):
                        while not reader.done():
                            await connection.send(frame)
                            await asyncio.sleep(0)

    if hasattr(os, "nice"):
        os.nice(10)  # it stands for another computer
    asyncio.run(for_ever())


async def measure(town, seconds):
    port = town.port()
    town.machine("server").serve(port)
    async with AsyncExitStack() as stack:
        live = Live(town.folder, Address("127.0.0.1", port), stack)
        for _ in range(100):
            await live.new_game()
        alone = await latencies(live, seconds)

        def report(name, pair):
            figures = (
                f"{time * 1000:6.1f} ms ({time / base:4.1f}x)" for time, base in zip(pair, alone, strict=True)
            )
            print(f"{name:<32}", *figures, flush=True)

        print(f"{'A move beside':<32} {'median':>17} {'95th percentile':>17}")
        report("nothing", alone)
        for name, frame in FLOODS.items():
            flooder = multiprocessing.get_context("spawn").Process(target=flood, args=(live.address, frame))
            flooder.start()
            try:
                await asyncio.sleep(2)
                report(name, await latencies(live, seconds))
            finally:
                flooder.kill()
                flooder.join()
        # Enough games that some hard bot is thinking at every moment.
        games = [await live.new_game(0, 6, BotLevel.HARD, classic(), cards="none") for _ in range(10)]
        report("hard bots playing flat out", await latencies(live, seconds))
        link = (await live.watch(games[0], "host")).link
        await link.submit(c.Abandon())  # refused if they ended early, which would spoil the figure


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Town(Path(folder)) as town:
        asyncio.run(measure(town, float(sys.argv[1]) if len(sys.argv) > 1 else 5))
