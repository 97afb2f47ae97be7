import json
import signal
import sys

import pytest

from tests.e2e.machines import eventually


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
    eventually(lambda: not is_connected(), pause=0.5)
    spectator.popen.send_signal(signal.SIGCONT)

    hashes = [kept.hex() for _, kept in town.machine("host").stored(game)]
    assert [line["hash"] for line in spectator.ends().lines] == hashes
