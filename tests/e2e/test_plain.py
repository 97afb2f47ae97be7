"""Plain text, where there is more to it than one person's moves."""

import json
import os
import re
import select
import time

import pytest

from tests.cli.test_playing import CLASSIC
from tests.e2e.machines import PATIENCE
from warlog.client.plain.transcript import CLEAR_SCREEN


def test_a_host_arranges_the_lobby_by_typing(town, cli):
    home, port = town.machine("home"), town.port()
    ann = home.start("host", "--name", "Ann", "--bind", "127.0.0.1", "--port", port)
    game = ann.says(r"Game (\w+)\.")[1]
    bob = town.machine("guest").start("join", f"127.0.0.1:{port}", "--name", "Bob")
    bob.type("colour orange", "colour mauve", "set mode capital", "color Green", "ready")
    ann.says("Bob is green.\nBob is ready.")
    bob.says(r"Ann has that colour\.\nA colour is orange, .*\n.*host")

    ann.type("set mode chess", "set max-rounds 0", "set speed 3", "set map isles", "set --combat armello")
    ann.type("set max-rounds 7", "set turn-seconds 90", "set turn-seconds off", "set bot-delay .25")
    ann.type("set hints on", "options", "players", "start", "set mode capital")
    ann.says(r"mode takes world, mission or capital\.\nThe round limit must .*\nType it as: set OPTION")
    ann.says("bot-delay is 0.25;")
    ann.says(r"Ann \(you\): host, connected, orange, ready.\nBob: connected, green, ready")
    ann.says("The game has started")
    bob.says("Map: The Tern Isles. Options: world mode, .* armello dice, 7 rounds, hints.")
    assert len(json.loads(cli("replay", game, "--json", "--data", home.data)[1])["territories"]) == 21


def test_a_friend_joins_a_hosted_fork_and_gets_the_other_persons_seat(town, cli):
    home, guest, port = town.machine("home"), town.machine("guest"), town.port()
    served = ["--host", "--bind", "127.0.0.1", "--port", port]
    ann = home.start("fork", CLASSIC, "--at", 100, "--human", 1, "--human", 3, "--bot-delay", 60, *served)
    game = ann.says(r"Game (\w+)\.")[1]
    ann.says(f"warlog join 127.0.0.1:{port}")
    bob = guest.start("join", f"127.0.0.1:{port}", "--name", "Bob")
    bob.says("Turn order")
    ann.type("abandon")
    for player in (ann, bob):
        assert "The audit passed" in player.ends().out

    def owners(*arguments):
        position = json.loads(cli("replay", *arguments, "--json", "--data", guest.data)[1])
        return [land["owner"] for land in position["territories"].values()]

    seats = [player["name"] for player in json.loads(cli("report", CLASSIC, "--json")[1])["players"]]
    assert "Bob" in owners(game)
    assert owners(game) == ["Bob" if owner == seats[2] else owner for owner in owners(CLASSIC, "--at", 100)]


def at_a_terminal(town, *options):
    """Gives a function that types something, and returns what is shown until a given text."""
    window, terminal = pytest.importorskip("pty", reason="it needs a Unix terminal").openpty()
    arguments = ["play", "--plain", "--seed", "1", *options]
    with os.fdopen(terminal, "r+b", buffering=0) as tty:
        process = town.machine("home").launch(arguments, tty, tty, tty)
    town.callback(os.close, window)
    town.callback(process.wait, PATIENCE)
    town.callback(process.kill)
    unread = b""

    def after(typed, ending):
        nonlocal unread
        os.write(window, typed.encode())
        deadline = time.monotonic() + PATIENCE
        while ending.encode() not in unread:
            left = deadline - time.monotonic()
            assert left > 0 and select.select([window], [], [], left)[0], unread
            unread += os.read(window, 65536)
        shown, found, unread = unread.partition(ending.encode())
        return (shown + found).decode(errors="replace")

    return after


def test_a_shared_keyboard_hides_each_mission_until_its_holder_asks(town):
    people = ["--humans", "3", "--name", "Ann", "--name", "Bob", "--name", "Cy"]
    after = at_a_terminal(town, "--mode", "mission", "--setup", "auto", *people)
    typed, movers = "", []
    for _ in range(2):
        cover = after(typed, "and press Enter.")
        movers += re.findall(rf"{re.escape(CLEAR_SCREEN)}Pass the keyboard to (\w+)", cover)
        cover += after("mission\n", "That was not carried out")
        assert "Mission:" not in cover and "secret mission" not in cover and "Your turn" not in cover
        turn = after("\n", "place LAND")
        assert f"Your turn, {movers[-1]}." in turn and re.findall("Mission: (\\w+)", turn) == ["type"]
        assert re.search("Mission: (hold|destroy|eliminate)", after("mission\nplayers\n", "connected"))
        own = re.search(rf"  {movers[-1]}: [^[]+\[(\w+)\]", turn)[1]
        typed = f"place {own}\nend turn\n\n"  # one Enter too many
    assert len(set(movers)) == 2


def test_setting_up_at_a_shared_keyboard_is_covered_only_once_a_mission_was_shown(town):
    after = at_a_terminal(town, "--mode", "mission", "--setup", "draft", "--humans", "3")
    after("", "claim LAND")
    assert CLEAR_SCREEN not in after("claim peru\n", "claim LAND")
    after("mission\n", "Mission: ")
    assert "Your turn" not in after("claim brazil\n", f"{CLEAR_SCREEN}Pass the keyboard")
    after("\n", "claim LAND")
    assert CLEAR_SCREEN not in after("claim egypt\n", "claim LAND")


def test_one_person_has_the_setup_placed_hurries_the_bots_and_means_what_is_final(town):
    after = at_a_terminal(town, "--bots", "2", "--bot-delay", "60", "--setup", "draft", "--name", "Ann")
    after("", "Turn order")
    after("auto\n", "Round 1")
    turn = after("\n", "place LAND [N].\r")
    own = re.search(r"  You: [^[]+\[(\w+)\]", turn)[1]
    after(f"place {own}\nend turn\nplace {own}\n", "typed for a turn that has ended")
    after("\n", "Round 2")
    after("resign\n", "Type resign again")
    after("oops\n", "no command")
    after("resign\n", "Type resign again")
    after("resign\n", "You resigned")


def test_a_shared_keyboard_tells_each_only_what_they_saw_through_the_fog(town):
    after = at_a_terminal(town, "--fog", "full", "--setup", "auto", "--humans", "3")
    after("", "and press Enter.")
    first = after("\n", "place LAND")
    mover = re.search(r"Your turn, (.+)\.", first)[1]
    own = dict(re.findall(r"([A-Z][\w ]+) \[(\w+)\]", " ".join(re.findall(rf"  {mover}: (.*)", first))))
    after(f"place {next(iter(own.values()))}\nend turn\n", "and press Enter.")

    second = after("\n", "place LAND")

    assert f"{mover} got" in first
    assert f"{mover} began a turn" in second and f"{mover} got" not in second


def test_the_setup_is_placed_for_all_who_share_a_keyboard_in_the_fog(town):
    after = at_a_terminal(town, "--fog", "full", "--humans", "3")
    for typed in ("", "auto\n", "auto\n"):
        after(typed, "and press Enter.")
        after("\n", "place LAND")
    after("auto\n", "and press Enter.")

    assert "Round 1" in after("\n", "place LAND")


def test_a_turn_that_runs_out_under_the_cover_is_not_told_to_the_next_player(town):
    after = at_a_terminal(town, "--fog", "full", "--setup", "auto", "--humans", "3", "--turn-seconds", "5")
    first = re.search(r"keyboard to (.+), and", after("", "and press Enter."))[1]
    with town.fast_forward(5):  # any faster, and the server would think that its machine had slept
        cover = after("", "and press Enter.")
    second = re.search(r"keyboard to (.+), and", cover)[1]

    told = cover + after("\n", "place LAND")

    assert f"Your turn, {second}." in told and f"{first} began a turn" in told and f"{first} got" not in told


def test_a_late_friend_asks_by_flag_and_the_host_answers_by_typing(town):
    home, guest, port = town.machine("home"), town.machine("guest"), town.port()
    table = ("--players", 3, "--bots", 2, "--bot-delay", 60, "--bind", "127.0.0.1", "--port", port)
    ann = home.start("host", "--name", "Ann", *table)
    ann.says("Turn order")
    assert "--take-over" in guest.run("join", f"127.0.0.1:{port}", "--name", "Zoe", status=1).err

    zoe = guest.start("join", f"127.0.0.1:{port}", "--name", "Zoe", "--take-over", "bot-kit")
    ann.says("Type admit Zoe")
    ann.type("admit zoe")
    zoe.says("You took over from Bot-Kit")
    ann.type("/w Zeo hello", "say /w Zoe welcome")

    ann.says("Nothing was sent")
    assert "hello" not in zoe.says("Ann to you: welcome").string
