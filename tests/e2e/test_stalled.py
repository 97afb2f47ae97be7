import asyncio
import json
import signal
import sys
from contextlib import AsyncExitStack

import pytest

from tests.e2e.machines import eventually
from tests.server.live import Live
from warlog.client.net.address import Address
from warlog.rules.choices import Choices


@pytest.mark.skipif(sys.platform == "win32", reason="it freezes a process with a signal")
def test_a_frozen_spectator_holds_nobody_up_is_dropped_and_then_catches_up(town, cli):
    port = town.port()
    address, _ = f"127.0.0.1:{port}", town.machine("host").serve(port)
    options = ["--players", 3, "--bots", 2, "--bot-delay", 0, "--max-rounds", 10, "--bot-level", "easy"]
    game = cli("new", address, *options)[1].strip()
    # The machine that made the game watches as its host, which the list of games shows.
    spectator = town.machine("data").start("watch", address, "--json")
    eventually(lambda: spectator.lines)

    def is_connected():
        return json.loads(cli("games", address, "--json")[1])[0]["host_present"]

    assert is_connected()
    spectator.popen.send_signal(signal.SIGSTOP)
    town.machine("ann").run("bot", "easy", address, "--game", game)
    with town.fast_forward(10):
        eventually(lambda: not is_connected(), pause=0.1)
    spectator.popen.send_signal(signal.SIGCONT)

    hashes = [kept.hex() for _, kept in town.machine("host").stored(game)]
    assert [line["hash"] for line in spectator.ends().lines] == hashes


@pytest.mark.skipif(sys.platform == "win32", reason="it freezes a process with a signal")
async def test_time_in_which_the_server_is_stopped_is_nobody_s(town):
    port = town.port()
    server = town.machine("host").serve(port)
    async with AsyncExitStack() as stack:
        live = Live(town.folder, Address("127.0.0.1", port), stack)
        game = await live.new_game(turn_seconds=8)
        links = [(await live.join(game, name)).link for name in ("Ann", "Bob")]
        await links[0].until(lambda: links[0].state.turns)
        state = links[0].state
        server.popen.send_signal(signal.SIGSTOP)
        town.skip(8.5)
        seat = state.position.turn
        move = asyncio.create_task(links[seat].submit(Choices(state, seat).passive(), state.seq))
        await asyncio.sleep(0.2)
        server.popen.send_signal(signal.SIGCONT)

        assert await move == state.seq + 1
