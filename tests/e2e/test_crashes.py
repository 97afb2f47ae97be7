"""Separate server, player and spectator processes, and the worst that can happen to the server."""

import json
from pathlib import Path
from random import Random

import pytest

from tests.e2e.machines import eventually
from tests.e2e.namespaces import entering, hold, set_up

FAST = ["--bot-delay", 0, "--bot-level", "random"]


def test_a_game_survives_twenty_hard_kills_and_passes_its_audit(town, cli):
    host, ann, bob, sam = map(town.machine, ("host", "ann", "bob", "sam"))
    port, bot, rng = town.port(), town.leashed_bot(4), Random(0)
    address, server = f"127.0.0.1:{port}", host.serve(port)
    game = cli("new", address, "--players", 3, "--bots", 1, "--max-rounds", 25, *FAST)[1].strip()
    spectator = sam.start("watch", address, "--game", game, "--json")
    players = [each.start("bot", bot, address, "--game", game, "--name", each.name) for each in (ann, bob)]
    eventually(lambda: len(spectator.lines) > 5)
    eventually(lambda: all((each.data / "receipts").exists() for each in (ann, bob)))

    with town.fast_forward(8):  # through the clients' pauses before they reconnect
        for kill in range(20):
            before = host.stored(game)
            town.let_play(8 + 4 * kill)
            host.stores(game, len(before) + rng.randint(1, 4))
            server.kill()
            assert host.stored(game)[: len(before)] == before
            assert [process.popen.poll() for process in (spectator, *players)] == [None] * 3
            server = host.serve(port)
    town.let_play()

    for process in (*players, spectator):
        process.ends()
    exported = [json.loads(line) for line in cli("export", game, address, "--json")[1].splitlines()]
    assert [(line["seq"], line["hash"]) for line in spectator.lines] == [
        (seq, line["hash"]) for seq, line in enumerate(exported)
    ]
    for machine in (host, ann, bob, sam):  # the last three also compare it with all that they were shown
        verdict = json.loads(cli("audit", game, "--json", "--data", machine.data)[1])
        assert (verdict["ok"], verdict["head"]) == (True, exported[-1]["hash"])
        assert ("receipts" in [level["name"] for level in verdict["levels"]]) == (machine is not host)
    log = (host.data / "logs" / "server.log").read_text(encoding="utf-8")
    assert "following" in log
    assert exported[-1]["events"][-1]["outcome"]["secret"] not in log


def test_a_killed_player_returns_to_the_same_seat_and_plays_on_to_a_winner(town, cli):
    port, ann = town.port(), town.machine("ann")
    address, _ = f"127.0.0.1:{port}", town.machine("host").serve(port)
    game = cli("new", address, "--players", 2, "--bots", 1, "--map", "isles", *FAST)[1].strip()
    first = ann.start("bot", town.leashed_bot(5), address, "--game", game, "--name", "Ann")
    town.machine("host").stores(game, 8)

    first.kill()

    assert "The audit passed" in ann.run("bot", "easy", address, "--game", game).out
    position = json.loads(cli("replay", game, "--json", "--data", ann.data)[1])
    assert position["winner"] in ("Ann", "Bot-Ada")


def test_on_a_full_disk_nothing_is_acknowledged_until_there_is_room_again(town, cli):
    pid = hold(town, ["--map-root-user", "--mount"])
    host, port = town.machine("host", entering(pid, "--mount")), town.port()
    host.data.mkdir()
    set_up([*host.prefix, "mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", str(host.data)], "a small disk")
    filler = Path(f"/proc/{pid}/root{host.data}/filler")
    address, server = f"127.0.0.1:{port}", host.serve(port)
    game = cli("new", address, "--players", 2, "--setup", "auto")[1].strip()
    ann, bob = (town.machine(name).start("join", address, "--name", name) for name in ("Ann", "Bob"))
    for player in (ann, bob):
        player.says("Turn order")

    with pytest.raises(OSError, match="No space"):
        filler.write_bytes(bytes(5 * 2**20))
    ann.type("say Is anyone there?")
    for player in (ann, bob):
        player.says(r"cannot save the game \(database or disk is full\)")
    status, _, error = cli("new", address, "--players", 2)
    assert (status, "disk is full" in error) == (1, True)
    assert "Is anyone there?" not in ann.out + bob.out

    filler.unlink()
    town.skip(1)  # to the server's next try
    bob.says("(?s)The game is back.*Is anyone there|Is anyone there.*The game is back")
    ann.type("resign")

    assert "The audit passed" in bob.ends().out
    assert bob.out.count("Is anyone there?") == 1
    assert game in ann.ends().out
    assert server.err == ""
