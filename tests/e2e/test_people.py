"""People and their seats, with real processes on one machine. Each data folder is a device."""

import json
import signal
import subprocess
import sys

import pytest

from tests.e2e.machines import eventually
from tests.e2e.terminals import Terminal
from tests.e2e.test_lan import state_at
from tests.server.certificates import certify
from warlog.client.data.folder import Home
from warlog.rules.state import Stage

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it uses signals and terminals")


class Table:
    def __init__(self, town, *flags):
        self.town, self.home, port = town, town.machine("home"), town.port()
        self.address = f"127.0.0.1:{port}"
        self.command = "host", "--name", "Ann", "--bind", "127.0.0.1", "--port", port, *flags

    def host(self):
        ann = self.home.start(*self.command)
        self.game = ann.says(r"Game (\w+)\.")[1]
        return ann

    def join(self, folder, *flags):
        return self.town.machine(folder).start("join", self.address, *flags)

    def names(self):
        return [seat.name for seat in state_at(self.home, self.game).seats if not seat.is_open]


def test_the_host_cannot_read_a_rivals_mission_unseen(town):
    table = Table(town, "--players", 3, "--bots", 1, "--bot-delay", 60, "--mode", "mission")
    ann, bob = table.host(), table.join("bob", "--name", "Bob")
    bob.says("Turn order")
    bob.type("/w Bot-Ada attack Ann")
    bob.says("attack Ann")
    ann.type("code Bob")
    code = ann.says(r"--code (\S+)")[1]

    refused = table.join("spy", "--code", code).ends(1)
    assert refused.out == "" and "Bob is connected" in refused.err
    asking = table.join("home", "--name", "Bob")  # the owner's folder
    bob.says(asking.says('the words "(.*)"')[1])
    bob.type("refuse")
    assert "Mission" not in asking.ends(1).out

    bob.kill()
    ann.says("Bob is away")
    spy = table.join("spy", "--code", code)
    spy.says("Turn order")
    spy.kill()
    table.join("bob").says("Was that you")
    ann.type("abandon")
    assert "attack Ann" not in spy.out
    assert "The audit passed" in ann.ends().out
    assert "Bob's seat" in table.home.run("audit", table.game, "--json").out
    copy = table.home.data / "replays" / f"{table.game}.warlog"
    audited = town.machine("spy").run("audit", copy, "--json").out
    assert "no nonce from here" in audited and "your nonce is in the dice" not in audited


def test_a_host_whose_window_closes_calls_the_lobby_off(town):
    table, laptop = Table(town, "--players", 4), town.machine("cy")
    ann, bob = table.host(), table.join("bob", "--name", "Bob")
    cy = Terminal(laptop, "join", table.address, "--name", "Cy")
    bob.says("Bob joined")
    cy.until("Lobby")

    ann.popen.send_signal(signal.SIGHUP)

    assert "abandoned" in bob.ends().out and "Reconnecting" not in bob.out
    cy.until("The game was called off.")
    assert not Home(laptop.data).seats_elsewhere(), "`warlog resume` would offer it"


def test_sitting_down_twice_at_once_gives_one_seat_and_a_sound_audit(town):
    table = Table(town, "--players", 3)
    table.host()
    windows = [table.join("bob", "--name", "Bob") for _ in range(2)]
    replaced = eventually(lambda: next((each for each in windows if each.popen.poll() is not None), None))
    assert "another window" in replaced.ends(1).err
    windows.remove(replaced)
    cy = table.join("cy", "--name", "Cy")
    cy.says("Turn order")
    assert table.names() == ["Ann", "Bob", "Cy"]

    cy.type("resign")
    windows[0].type("resign")

    assert "The audit passed" in windows[0].ends().out


def test_scripts_get_numbered_names_and_never_a_seat_that_is_in_use(town):
    table = Table(town)
    ann = table.host()
    for number, (folder, name) in enumerate([("home", None), ("other", "Ann"), ("odd", "Ann\u2060")], 2):
        table.join(folder, *(["--name", name] if name else []))
        ann.says(f"Ann {number} joined")
    assert "can be seen" in table.join("blank", "--name", "\u3164").ends(2).err

    for _ in range(2):
        table.join("nameless")
    eventually(lambda: len(table.names()) == 6)

    assert table.names()[5] == f"{table.names()[4]} 2"


def test_a_members_name_is_a_question_at_a_terminal(town):
    table = Table(town)
    ann = table.host()
    other = Terminal(town.machine("other"), "join", table.address, "--plain", "--name", "ann")

    other.until("Are you ann?")
    other.type("n\n")
    other.until("call you?")
    other.type("Annie\n")

    ann.says("Annie joined")
    assert (town.machine("other").data / "name.txt").read_text(encoding="utf-8") == "Annie"


def test_the_hosts_powers_go_with_their_seat_and_their_window_serves_on(town):
    table = Table(town, "--players", 2)
    ann, bob = table.host(), table.join("bob", "--name", "Bob")
    bob.says("Turn order")

    laptop = table.join("laptop", "--name", "Ann")
    ann.says(laptop.says('the words "(.*)"')[1])
    ann.type("admit")
    ann.says("goes on serving")
    laptop.type("abandon")

    for player in (laptop, bob, ann):
        assert "The audit passed" in player.ends().out


def test_a_rematchs_lobby_is_resumed_and_a_name_alone_gets_no_held_seat(town):
    table = Table(town, "--players", 3)
    ann = Terminal(table.home, *table.command, "--plain")
    ann.until("Others join")
    bob, cy = (
        Terminal(town.machine(name), "join", table.address, "--plain", "--name", name)
        for name in ("Bob", "Cy")
    )
    ann.until("Turn order")
    ann.type("abandon\n")
    ann.until("again to confirm")
    ann.type("abandon\n")
    for player in (ann, bob, cy):
        player.until("Type rematch")
    cy.type("rematch\n")
    cy.until("Cy joined")
    ann.until("The rematch is open")
    for player in (ann, bob, cy):
        player.process.kill()
        player.ends()

    host = table.home.start("resume")
    host.says(r"Ann \(you\)")
    stranger = table.join("stranger", "--name", "Bob")
    host.says(stranger.says('the words "(.*)"')[1])
    host.type("refuse")
    stranger.ends(1)

    table.join("Bob").says(r"Bob \(you\)|Turn order")


@pytest.mark.parametrize("way", ["Ctrl-C", "closed window", "end of input", "leave"])
def test_only_choosing_leave_closes_a_lobby_that_was_made_for_later(town, cli, way):
    home, guest, port = town.machine("home"), town.machine("guest"), town.port()
    home.serve(port)
    game = cli("new", address := f"127.0.0.1:{port}", "--players", 2)[1].strip()

    if way == "end of input":
        guest.start("join", address, "--name", "Bob", stdin=subprocess.DEVNULL).ends().says("Bob joined")
    else:
        screen = Terminal(guest, "join", address, "--name", "Bob")
        screen.until("Lobby")
        if way == "closed window":
            screen.process.send_signal(signal.SIGHUP)
        else:
            ask, agree = ("q", "\x19") if way == "leave" else ("\x03", "\x03")
            screen.type(ask)
            screen.until("Leave the lobby?")
            screen.type(agree)
        screen.until("\x1b[?1049l")
        screen.ends()

    assert state_at(home, game).stage is (Stage.OVER if way == "leave" else Stage.LOBBY)


def test_a_host_with_a_certificate_is_resumed_with_it(town, monkeypatch):
    cert, key = certify(town.folder, "IP:127.0.0.1")
    monkeypatch.setenv("SSL_CERT_FILE", str(cert))
    table = Table(town, "--players", 2, "--tls-cert", cert, "--tls-key", key)
    ann, guest = table.host(), town.machine("guest", fresh=True)
    bob = guest.start("join", ann.says(r"warlog join (wss://\S+)")[1], "--name", "Bob")
    bob.says("Turn order")
    bob.kill()
    ann.kill()

    table.home.start("resume").says(f"In a browser: https://{table.address}/")

    guest.start("resume").says("Turn order")
    assert json.loads(table.home.run("invite", "--json").out)["link"].startswith("https://")


def test_a_host_whose_certificate_is_lost_keeps_their_seat(town):
    table = Table(town, "--players", 2, "--bots", 1, "--setup", "auto", "--bot-delay", 0)
    ann = table.host()
    ann.says("Your turn")
    ann.kill()
    (table.home.data / "server" / "games.pem").unlink()

    table.home.start("resume").says("Your turn")
