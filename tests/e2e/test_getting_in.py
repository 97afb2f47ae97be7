"""The door, between machines. Every machine here is a network namespace that the test makes."""

import json
import re
import shutil
import signal

import msgpack
import pytest

from tests.e2e.machines import eventually
from tests.e2e.namespaces import Lan
from tests.e2e.terminals import Terminal
from tests.e2e.test_lan import searching
from tests.test_frozen_data import FROZEN

HOME = "10.1.0.1"
WORDS = 'the words "(.*)"'


@pytest.fixture
def lan(town):
    return Lan(town, ["wifi"])


@pytest.fixture
def home(lan):
    return lan.machine("home", wifi=HOME)


@pytest.fixture
def guest(lan):
    return lan.machine("guest", wifi="10.1.0.2")


def folder_on(machine, name):
    """Another data folder, and so another device, on the same machine."""
    return machine.town.machine(name, machine.prefix)


def hosting(home, *flags):
    host = home.start("host", "--name", "Ann", *flags)
    host.says("Others join")
    return host, host.says(r"Game (\w+)\.")[1]


def invitation(home):
    return json.loads(home.run("invite", "--json").out)["link"]


def stop(process):
    process.popen.send_signal(signal.SIGTERM)
    process.ends()


def test_old_whispers_stay_private_when_the_password_is_dropped(home, guest):
    host, game = hosting(home, "--players", 2, "--password", "sesame")
    bob = guest.start("join", HOME, "--name", "Bob", "--password", "sesame")
    bob.says("Turn order")
    bob.type("/w Ann meet me in Peru", "resign")
    for player in (bob, host):
        assert "The audit passed" in player.ends().out
    hosting(home)
    stranger = folder_on(guest, "stranger")

    for command in (["games"], ["export", game, "--json"], ["standings"], ["new", "--players", 2]):
        before = 2 if command[0] == "export" else 1
        refused = stranger.run(*command[:before], HOME, *command[before:], status=1)
        assert refused.out == "" and "invitation" in refused.err and "warlog join" in refused.err

    assert game in stranger.run("games", invitation(home)).out
    assert stranger.run("export", game, HOME, "--json", status=1).out == ""
    assert "meet me in Peru" in guest.run("export", game, HOME, "--json").out


def test_a_new_laptop_is_one_answer_once_and_a_refused_one_learns_nothing(town, home, guest):
    host, game = hosting(home)
    eve = folder_on(guest, "eve").start("watch", HOME, "--json", "--name", "Eve")
    host.says(eventually(lambda: re.search(WORDS, eve.err))[1])
    host.type("refuse Eve")
    assert eve.ends(1).out == "" and game not in eve.err and "Ann" not in eve.err

    with town.fast_forward(3):
        bob = searching(guest, "join", "--name", "Bob")
    assert "home (10.1.0.1)" in bob.err and game not in bob.err
    host.says(bob.says(WORDS)[1])
    host.type("admit Bob")
    host.says("Bob joined")
    bob.kill()

    assert "Waiting for" not in guest.start("join", HOME).says(r"Bob \(you\)").string


def test_next_week_a_friend_with_a_cleared_folder_is_back_after_one_answer(lan, home, guest):
    host, _ = hosting(home, "--players", 3, "--bots", 1, "--bot-delay", 60)
    bob = guest.start("join", invitation(home), "--name", "Jürgen")
    bob.says("Turn order")
    bob.kill()
    stop(host)
    shutil.rmtree(guest.data)
    lan.give_address(home, "wifi", "10.1.0.99")
    host = home.start("resume")
    host.says("Still missing: Jürgen")

    back = Terminal(guest, "join", "10.1.0.99", "--plain")
    back.until("call you?")
    back.type("Jürgen\n")
    host.says(re.search(WORDS, back.until("Ctrl-C"))[1])
    host.type("admit")
    back.until("Are you Jürgen?")
    back.type("y\n")

    assert "Waiting for" not in back.until("Turn order")
    host.says("Nobody is missing now")
    group = json.loads(home.run("group", "--json").out)
    assert [person["name"] for person in group["people"]] == ["Ann", "Jürgen"]


def test_a_search_asks_none_of_several_servers_until_one_is_picked(town, lan, home, guest):
    host, _ = hosting(home)
    other, _ = hosting(lan.machine("other", wifi="10.1.0.3"))

    with town.fast_forward(3):
        eventually(lambda: "Several" in (search := outcome(guest, "join")).err and search.ends(2))
        bob = Terminal(guest, "join", "--plain", "--name", "Bob")
        listed = bob.until("press Enter")
    bob.type(re.search(r"(\d)  other \(10.1.0.3\)", listed)[1] + "\n")

    other.says("Bob asks to come in")
    assert "asks to come in" not in host.out


def outcome(machine, *arguments):
    process = machine.start(*arguments)
    eventually(lambda: process.out or process.popen.poll() is not None)
    return process


def test_a_server_prints_its_invitation_only_on_a_terminal_and_a_bot_gets_in_by_it(home, guest):
    server = Terminal(home, "serve")
    link = re.search(r"http://\S+#key=\S+", server.until("█"))[0]
    assert "warlog invite" in guest.run("bot", "easy", HOME, status=1).err

    game = folder_on(guest, "maker").run("new", link, "--players", 2, "--bots", 1, "--max-rounds", 1).out
    guest.start("bot", "easy", link).says(f"has a seat in game {game.strip()}")

    assert json.loads(home.run("group", "--json").out)["people"] == []
    stored = b"".join(path.read_bytes() for path in (*home.data.glob("logs/*"), *guest.data.glob("*/*")))
    assert link.partition("key=")[2].encode() not in stored
    server.process.terminate()
    server.ends()
    assert "key=" not in home.start("serve").says("warlog invite").string


def test_resume_does_not_remember_that_a_server_was_open(home, guest):
    host, _ = hosting(home, "--players", 2, "--open")
    guest.start("join", HOME, "--name", "Bob").says("Turn order")
    stop(host)

    host = home.start("resume")
    host.says("Others join")

    assert "not been let in" in folder_on(guest, "stranger").run("games", HOME, status=1).err


def test_a_seat_code_passes_the_door(town, home, guest):
    host, _ = hosting(home, "--players", 2)
    bob = guest.start("join", invitation(home), "--name", "Bob")
    bob.says("Turn order")
    bob.type("code Bob")
    code, laptop = bob.says(r"--code (\S+)")[1], folder_on(guest, "laptop")
    assert "code is wrong" in laptop.run("join", HOME, "--code", "AAAA-BBBB", status=1).err

    with town.fast_forward(3):
        searching(laptop, "join", "--code", code).says("Turn order")

    assert "asks to come in" not in host.out


def test_a_guests_ticket_from_1_0_finds_its_host_at_a_new_address(town, lan, home, guest):
    """The frozen folder's one seat is made a guest's, at an address where a stranger now serves."""
    shutil.copytree(FROZEN / "data-1", home.data)
    (seat,) = home.data.glob("tickets/*.seat")
    ticket = msgpack.unpackb(seat.read_bytes())
    ticket |= {"address": {"host": "10.1.0.3", "port": 7475, "password": "sesame"}, "at_own_server": False}
    seat.unlink()
    (guest.data / "tickets").mkdir(parents=True)
    (guest.data / "tickets" / seat.name).write_bytes(msgpack.packb(ticket))
    stranger = lan.machine("stranger", wifi="10.1.0.3")
    stranger.start("serve", "--password", "other").says("Serving at")
    host = home.start("resume", "--bind", HOME)
    host.says("Still missing: Ann")

    with town.fast_forward(3):
        ann = searching(guest, "resume")
    ann.says(f"Game {ticket['game']}")
    assert ticket["game"] in guest.run("games", f"{HOME}:17499").out  # now, since the host leaves at the end
    ann.type("resign")

    assert "The audit passed" in ann.ends().out and "asks to come in" not in host.out
    assert "wrong_password" not in (stranger.data / "logs" / "server.log").read_text(encoding="utf-8")
