"""Nobody types an address. Every machine here is a network namespace that the test makes."""

import json
import sys

import pytest

from tests.e2e.machines import eventually
from tests.e2e.namespaces import Lan, ip
from tests.rules.tables import fold
from tests.server.certificates import certify
from warlog.log.chain import read_chain
from warlog.rules.choices import Choices
from warlog.rules.commands import Place
from warlog.rules.state import Stage


@pytest.fixture
def short_searches(town):
    """A search of the network takes seconds."""
    with town.fast_forward(3):
        yield


def searching(machine, *arguments):
    """A process that has found its server. A search on a slow machine is tried again."""

    def attempt():
        process = machine.start(*arguments)
        eventually(lambda: process.out or process.popen.poll() is not None)
        return process.out and process

    return eventually(attempt)


def state_at(home, game):
    return fold(sealed.record.events for sealed in read_chain(home.stored(game)).records)


def seat_of(home, game, name):
    return [seat.name for seat in state_at(home, game).seats].index(name)


def play_passively(people, home, game):
    """Type for whoever is to move, until the game ends."""
    while (state := state_at(home, game)).stage is not Stage.OVER:
        if person := people.get(state.position.turn):
            move = Choices(state, state.position.turn).passive()
            land = state.board.territories[move.territory].name if isinstance(move, Place) else None
            person.type(f"place {land}" if land else "end turn")
        home.stores(game, state.seq + 2)


def test_each_server_is_found_once_and_a_loopback_one_never(town, short_searches):
    lan = Lan(town, ["wifi", "wire"])
    both = lan.machine("both", wifi="10.1.0.1", wire="10.2.0.1")
    wired = lan.machine("wired", wire="10.2.0.2")
    guest = lan.machine("guest", wifi="10.1.0.3", wire="10.2.0.3")
    hosts = [machine.start("host", "--open", "--name", machine.name) for machine in (both, wired)]
    hidden = town.machine("hidden", guest.prefix).start("host", "--bind", "127.0.0.1")
    lonely = lan.machine("lonely").start("join")
    games = [host.says(r"Game (\w+)\.")[1] for host in (*hosts, hidden)]
    hosts[0].says("warlog join 10.1.0.1 or warlog join 10.2.0.1\n(?!The server is on no network)..")
    for cut_off in (hidden, lan.machine("offline").start("host")):
        cut_off.says("The server is on no network, so only this computer can join.")

    def listing():
        # With one game it would sit down to watch, so a search on a slow machine is tried again.
        search = guest.start("watch", "--json")
        eventually(lambda: search.out or search.popen.poll() is not None)
        search.kill()
        return "2 games to choose from" in search.err and search.err

    found = eventually(listing)
    assert [found.count(f"Found game {game}") for game in games] == [1, 1, 0]
    assert "Guest Wi-Fi" in lonely.ends(1).err


HOLD_MDNS = (
    "import socket; s = socket.socket(type=socket.SOCK_DGRAM); s.bind(('', 5353)); print(flush=True); input()"
)


def test_a_taken_mdns_port_is_named_and_the_real_address_comes_first(town):
    home = Lan(town, ["wifi"]).machine("home", wifi="10.1.0.1")
    for name, address in (("virbr0", "192.168.122.1"), ("odd", "192.168.0.1"), ("cable", "169.254.3.4")):
        ip(home.prefix, f"link add {name} up type bridge")
        ip(home.prefix, f"address add {address}/24 dev {name}")
    ip(home.prefix, "route add default dev to-wifi")
    town.spawn([*home.prefix, sys.executable, "-c", HOLD_MDNS], "holder").says("\n")
    cause = "another program on this computer holds UDP port 5353"

    server = home.start("serve")
    server.says(
        "In a browser: http://10.1.0.1:7475/ or http://192.168.0.1:7475/ or http://192.168.122.1:7475/\n"
    )
    server.says(cause)
    town.machine("host", home.prefix).start("host", "--port", 7476).says(cause)
    said = town.machine("guest", home.prefix).run("join", status=1).err
    assert cause in said and "Wi-Fi" not in said


def test_a_search_reaches_a_server_whose_pages_have_tls(town, short_searches):
    lan, (cert, key) = Lan(town, ["wifi"]), certify(town.folder, "DNS:games.example")
    home, guest = lan.machine("home", wifi="10.1.0.1"), lan.machine("guest", wifi="10.1.0.2")
    server = home.start(
        "serve", "--tls-cert", cert, "--tls-key", key, "--allow-host", "games.example", "--open"
    )
    server.says("In a browser: https://games.example:7475/ or https://10.1.0.1:7475/")

    game = home.run("new", "127.0.0.1", "--players", 2).out.strip()

    searching(guest, "join").says(f"Game {game}")


def test_a_game_outlives_a_cut_link_and_a_host_who_moves(town, cli):
    lan = Lan(town, ["wifi"])
    home, guest = lan.machine("home", wifi="10.1.0.1"), lan.machine("guest", wifi="10.1.0.2")
    bot = town.machine("bot", home.prefix)
    host = home.start("host", "--players", 3, "--name", "Ann", "--setup", "auto", "--max-rounds", 2)
    game = host.says(r"Game (\w+)\.")[1]
    robot = bot.start("bot", "easy", "127.0.0.1")

    with town.fast_forward(3):
        bob = searching(guest, "join", "--name", "Bob")
    host.says(bob.says('the words "(.*)"')[1])
    host.type("admit")
    bob.says("Turn order")
    host.says("Turn order")

    lan.cut(guest, "wifi")
    host.type("say Can you hear me?")
    bob.type("say I am still here")
    with town.fast_forward(10):
        bob.says("Reconnecting")
        host.says("Bob is away")
    assert "Can you hear me?" not in bob.out
    lan.restore(guest, "wifi")
    with town.fast_forward(3):
        bob.says("Can you hear me")
    host.says("I am still here")

    with town.fast_forward(3):
        host.type("quit")
        host.ends()
        bob.says("The host has stopped the server")
        lan.give_address(home, "wifi", "10.1.0.99")
        host = home.start("resume")
        host.says("warlog join 10.1.0.99")
        bob.says("(?s)The host has stopped the server.*The game is back")

    play_passively({0: host, seat_of(home, game, "Bob"): bob}, home, game)
    for process in (host, bob, robot):
        assert "The audit passed" in process.ends().out
    heads = [json.loads(cli("audit", game, "--json", "--data", each.data)[1]) for each in (home, guest, bot)]
    assert {(verdict["ok"], verdict["head"]) for verdict in heads} == {(True, heads[0]["head"])}
    assert bob.out.count("I am still here") == 1


def test_a_password_reaches_only_the_server_that_it_is_for(town, short_searches):
    lan = Lan(town, ["wifi"])
    home, guest = lan.machine("home", wifi="10.1.0.1"), lan.machine("guest", wifi="10.1.0.2")
    stranger = lan.machine("stranger", wifi="10.1.0.3")
    host = home.start("host", "--players", 2, "--password", "sesame")
    host.says("Others join")

    bob = searching(guest, "join", "--name", "Bob", "--password", "sesame")
    host.says("Turn order")
    stranger.start("serve", "--password", "other").says("Serving at")
    host.type("quit")
    host.ends()
    bob.says("The host has stopped the server")
    bob.kill()
    assert "is not at 10.1.0.1 now" in guest.run("resume", status=1).err

    lan.give_address(home, "wifi", "10.1.0.99")
    home.start("resume").says("warlog join 10.1.0.99")
    searching(guest, "resume").says("Turn order")
    unsure = guest.run("watch", "--password", "sesame", status=2).err
    assert "home (10.1.0.99)" in unsure and "stranger (10.1.0.3)" in unsure

    log = stranger.data / "logs" / "server.log"
    assert "wrong_password" not in log.read_text(encoding="utf-8")
    guest.run("games", "10.1.0.3", "--password", "sesame", status=1)
    assert "wrong_password" in log.read_text(encoding="utf-8")
