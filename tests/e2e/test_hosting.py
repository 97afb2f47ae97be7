"""A host's process: what runs beside it, and how it stops."""

import json
import signal
import stat
import sys

import pytest

WINDOWS = sys.platform == "win32"
SIGNALS = pytest.mark.skipif(WINDOWS, reason="there a signal from outside ends a process at once")


def test_a_whole_evening_of_hosting(town, cli):
    """The host's commands start new interpreters, so this also shows that each imports what it needs."""
    home, guest, laptop = town.machine("home", fresh=True), town.machine("guest"), town.machine("laptop")
    port = town.port()
    address, served = f"127.0.0.1:{port}", ["--bind", "127.0.0.1", "--port", port]
    host = home.start("host", "--players", 2, "--name", "Ann", "--password", "sesame", *served)
    game = host.says(r"Game (\w+)\.")[1]
    host.says(f"warlog join {address}")
    bob = guest.start("join", address, "--name", "Bob", "--password", "sesame")
    bob.says("Turn order")

    # A second server is refused by name, while `play` and the reading commands work.
    second = home.run("serve", "--bind", "127.0.0.1", "--port", 0, status=1)
    assert f"process {host.popen.pid}" in second.err
    assert str(home.data) in second.err
    local = home.start("play", "--bots", 1, "--seed", 1)
    local_game = local.says(r"Game (\w+)\.")[1]
    listed = json.loads(cli("games", "--json", "--data", home.data)[1])
    assert {entry["game"] for entry in listed} == {game, local_game}
    assert json.loads(cli("replay", game, "--json", "--data", home.data)[1])["winner"] is None
    assert cli("export", game, "--json", "--data", home.data)[:2] == (1, "")
    local.type("resign")
    local.ends()

    private = [
        home.data / "device.key",
        *home.data.glob("tickets/*"),
        *home.data.glob("server/*.sqlite3*"),
        *guest.data.glob("[tr]*/*"),
    ]
    assert len(private) > 6
    assert WINDOWS or {stat.S_IMODE(path.stat().st_mode) for path in private} == {0o600}

    # The host stops, the guest is told, and both are back in their seats after `resume`.
    if WINDOWS:
        host.type("quit")
    else:
        host.popen.send_signal(signal.SIGTERM)
    host.ends()
    bob.says("The host has stopped the server")
    host = home.start("resume")
    bob.says("The game is back")

    # The guest's seat moves to another machine.
    bob.type("code Bob")
    code = bob.says(r"--code (\S+)")[1]
    moved = laptop.start("join", address, "--code", code, "--password", "sesame")
    assert "another window" in bob.ends(1).err
    moved.type("resign")

    for player in (moved, host):
        assert "The audit passed" in player.ends().out
    assert "sesame" not in (home.data / "logs" / "server.log").read_text(encoding="utf-8")


@SIGNALS
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_busy_server_cleanly(town, cli, number):
    home, port = town.machine("home"), town.port()
    # A test run in the background ignores Ctrl-C, and a new interpreter would inherit that.
    town.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
    server = home.serve(port)
    options = ["--players", 4, "--bots", 4, "--bot-level", "random", "--bot-delay", 0, "--cards", "none"]
    game = cli("new", f"127.0.0.1:{port}", *options)[1].strip()
    home.stores(game, 20)

    server.popen.send_signal(number)

    assert server.ends().err == ""
    left = {path.suffix for path in (home.data / "server").iterdir()}
    assert left - {".lock"} == {".sqlite3", ".pem", ".owner"}


def test_a_program_at_a_plain_seat_is_told_that_it_is_early(town):
    port = town.port()
    served = ["--bind", "127.0.0.1", "--port", port, "--players", 2]
    players = {
        "Ann": town.machine("home").start("host", "--name", "Ann", *served),
    }
    players["Ann"].says("Others join")
    players["Bob"] = town.machine("guest").start("join", f"127.0.0.1:{port}", "--name", "Bob")
    first = "Ann" if players["Ann"].says(r"Turn order: (\w+)")[1] == "You" else "Bob"
    (second,) = set(players) - {first}
    players[second].type("end", "say still here")
    with town.fast_forward(5):
        players[first].says(f"{second}: still here")


@SIGNALS
def test_a_bot_or_a_spectator_that_is_stopped_in_mid_game_has_not_succeeded(town, cli):
    port = town.port()
    address = f"127.0.0.1:{port}"
    town.machine("home").serve(port)
    game = cli("new", address, "--players", 2, "--bots", 1)[1].strip()
    guest, leashed = town.machine("guest", fresh=True), town.leashed_bot(0)
    bot, spectator = guest.start("bot", leashed, address), guest.start("watch", address, "--json")
    bot.says(f"has a seat in game {game}")
    spectator.says('"seq": 1')

    for process in (bot, spectator):
        process.popen.terminate()
        assert "Stopped before the game ended" in process.ends(1).err
    town.machine("guest").start("bot", leashed, address, "--game", game).says("has a seat")
