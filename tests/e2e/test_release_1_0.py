"""The real release 1.0 and today's warlog at one table."""

import json
import os
import subprocess
import sys

import pytest


def audited(machine, game):
    """Its head, once the levels have all passed: chain, dice, invariants, decisions and receipts."""
    result = json.loads(machine.run("audit", game, "--json").out)
    assert [level["status"] for level in result["levels"]] == ["passed"] * 5
    return result["head"]


def test_it_is_the_old_code_that_runs(release_1_0):
    script = (
        "import warlog.cli.main, warlog.protocol.limits as l; print(l.PROTOCOL_VERSION, warlog.cli.__file__)"
    )
    environment = os.environ | {"PYTHONPATH": str(release_1_0)}
    said = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert said.startswith(f"1 {release_1_0}")


@pytest.mark.parametrize(
    ("server_is_old", "options"),
    [(False, "--mode mission --combat armello"), (True, "--mode capital --setup draft --cards fixed")],
    ids=["today's server", "a 1.0 server"],
)
def test_both_releases_finish_a_game_together_and_audit_it(town, release_1_0, server_is_old, options):
    home = town.machine("home", release=release_1_0 if server_is_old else None)
    old, new = town.machine("old", release=release_1_0), town.machine("new")
    guest = new if server_is_old else old
    address = f"127.0.0.1:{(port := town.port())}"
    server = home.serve(port)
    table = ["--players", 3, "--bots", 1, "--bot-delay", 0, "--max-rounds", 6, *options.split()]
    game = guest.run("new", address, *table).out.strip()

    spectator = guest.start("watch", address, "--json")
    spectator.says('"seq": 0')
    for player in [machine.start("bot", "normal", address, "--name", machine.name) for machine in (old, new)]:
        assert "The audit passed." in player.ends().out
    assert spectator.ends().lines[-1]["events"][-1]["type"] == "game_ended"

    # Each reads the other's copy and receipts, and then the server's store.
    old.release, new.release = new.release, old.release
    assert audited(old, game) == audited(new, game)
    server.kill()
    home.release = None if server_is_old else release_1_0
    home.run("export", game, "-o", exported := town.folder / "game.warlog")
    assert {(machine.data / "replays" / f"{game}.warlog").read_bytes() for machine in (old, new)} == {
        exported.read_bytes()
    }
