"""The server against the bare one, and against itself at ten times the size."""

import asyncio
from contextlib import contextmanager
from statistics import median

from tests.benchmarks.load import Load
from tests.benchmarks.servers import BareServer, Gauges, WarlogServer

GAMES, SPECTATORS, TIMES = 50, 200, 10


@contextmanager
def both(folder, name):
    with WarlogServer(folder / f"{name}.db") as ours, BareServer(folder / f"{name}-bare.db") as bare:
        yield ours, bare


async def throughput(folder, stints=15, commands=1_000):
    with both(folder, "games") as servers:
        ours, bare = [await Load(server).seat(GAMES, spare=GAMES) for server in servers]
        pairs = [(await ours.stint(commands), await bare.stint(commands)) for _ in range(stints)]
    return {
        "throughput_vs_bare": median(theirs / own for own, theirs in pairs),
        "commands_per_cpu_second": 1 / median(own for own, _ in pairs),
        "bare_commands_per_cpu_second": 1 / median(theirs for _, theirs in pairs),
        **{f"busy_ack_{name}_ms": ms for name, ms in ours.ack_ms().items()},
        **{f"bare_busy_ack_{name}_ms": ms for name, ms in bare.ack_ms().items()},
        "bytes_per_move": ours.bytes_per_move(),
    }


async def one_room(folder, spectators, stints=15, moves=20):
    with both(folder, "room") as servers:
        loads = [await Load(server).seat(1, spare=1, spectators=spectators) for server in servers]
        for _ in range(stints):
            for load in loads:
                await load.stint(moves)
    return loads


async def latency(folder):
    ours, bare = await one_room(folder, 0, moves=40)
    return {
        **{f"ack_{name}_ms": ms for name, ms in ours.ack_ms().items()},
        **{f"bare_ack_{name}_ms": ms for name, ms in bare.ack_ms().items()},
    }


async def fanout(folder):
    ours, bare = (median(load.deliveries) * 1000 for load in await one_room(folder, SPECTATORS))
    return {"fanout_vs_bare": ours / bare, "fanout_ms": ours, "bare_fanout_ms": bare}


async def many_games(folder, games=GAMES, stints=4, moves=6):
    """Both servers play the same games to the same depth, so only their number differs."""
    with WarlogServer(folder / "few.db") as small, WarlogServer(folder / "many.db") as large:
        sizes = {small: games, large: games * TIMES}
        await (await Load(large).seat(1)).leave()  # what is built at first use is no game's memory
        await emptied(large)
        idle = {server: server.ask(Gauges.megabytes) for server in sizes}
        objects = large.ask(Gauges.live_objects)
        loads = [await Load(server).seat(size) for server, size in sizes.items()]
        costs = [[await load.stint(moves * sizes[load.server]) for load in loads] for _ in range(stints)]
        figures = {
            size: {
                "cpu_us_per_command": median(pair[index] for pair in costs) * 1e6,
                "cpu_ms_per_seated_game": loads[index].seating_seconds * 1000 / size,
                "megabytes": server.ask(Gauges.megabytes) - idle[server],
            }
            for index, (server, size) in enumerate(sizes.items())
        }
        in_play = large.ask(Gauges.live_objects) - objects
        await loads[1].leave()
        await emptied(large)
        left = {"objects_in_play": in_play, "objects_left": large.ask(Gauges.live_objects) - objects}
    return {"games": figures, "finished_games": left}


async def emptied(server):
    async with asyncio.timeout(60):
        while server.ask(Gauges.games_in_memory):
            await asyncio.sleep(0.2)


async def many_spectators(folder, spectators=SPECTATORS // 2, stints=8, moves=10):
    with WarlogServer(folder / "quiet.db") as small, WarlogServer(folder / "crowd.db") as large:
        sizes = {small: spectators, large: spectators * TIMES}
        idle = {server: server.ask(Gauges.megabytes) for server in sizes}
        loads = [await Load(server).seat(1, spectators=size) for server, size in sizes.items()]
        for _ in range(stints):
            for load in loads:
                await load.stint(moves)
        return {
            "spectators": {
                size: {
                    "fanout_ms": median(load.deliveries) * 1000,
                    "cpu_ms_per_arrival": load.seating_seconds * 1000 / size,
                    "megabytes": server.ask(Gauges.megabytes) - idle[server],
                }
                for load, (server, size) in zip(loads, sizes.items(), strict=True)
            }
        }
