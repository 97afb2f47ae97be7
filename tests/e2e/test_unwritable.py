"""Data folders that not even root can write: a small disk of their own, filled or mounted read-only."""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from tests.e2e.namespaces import entering, hold, set_up


@pytest.fixture(params=["No space left", "Read-only"])
def laptop(request, town):
    pid = hold(town, ["--map-root-user", "--mount"])
    machine = town.machine("laptop", entering(pid, "--mount"))
    machine.data.mkdir()
    mount = [*machine.prefix, "mount", "-o"]
    set_up([*mount, "size=2m", "-t", "tmpfs", "tmpfs", str(machine.data)], "a small disk")

    def spoil():
        if request.param == "Read-only":
            set_up([*mount, "remount,ro,bind", str(machine.data)], "a read-only disk")
        else:
            with suppress(OSError):
                Path(f"/proc/{pid}/root{machine.data}/filler").write_bytes(bytes(2**22))

    machine.spoil, machine.warning = spoil, f"Warning: .* cannot be written: {request.param}"
    return machine


def kept_folder(town, process):
    folder = Path(process.says('Your game is kept in .* --data "(.*)"')[1])
    town.callback(shutil.rmtree, folder, ignore_errors=True)
    return folder


def test_a_player_returns_to_their_seat_with_a_warning_and_a_code_is_not_spent(town, laptop):
    address = f"127.0.0.1:{(port := town.port())}"
    host = town.machine("home").start(
        "host", "--players", 2, "--name", "Ann", "--bind", "127.0.0.1", "--port", port
    )
    host.says("Others join")
    first = laptop.start("join", address, "--name", "Bob")
    first.says("Turn order")
    first.kill()
    laptop.spoil()

    host.type("code Bob")
    code = host.says(r"--code (\S+)")[1]
    assert "The code is still good" in laptop.run("join", address, "--code", code, status=1).err
    bob = laptop.start("join", address, "--name", "Bob")
    bob.says(laptop.warning)
    bob.type("say I am back")
    host.says("Bob: I am back")

    bob.kill()
    host.says("(?s)I am back.*Bob is away")
    town.machine("spare").start("join", address, "--code", code).says("Turn order")


def test_a_game_is_hosted_joined_and_audited_from_such_a_folder(town, laptop):
    laptop.spoil()
    address = f"127.0.0.1:{(port := town.port())}"
    host = laptop.start("host", "--name", "Ann", "--bind", "127.0.0.1", "--port", port)
    host.says("Others join")
    bob = laptop.start("join", address, "--name", "Bob")
    host.says("Bob joined")

    host.type("start")
    bob.says("Turn order")
    bob.type("resign")

    for player in (host, bob):
        player.ends().says(laptop.warning)
    bob.says("The audit passed.*No copy could be saved")
    assert list(kept_folder(town, host).glob("replays/*.warlog"))


def test_a_game_played_from_such_a_folder_is_kept_elsewhere_and_goes_on(town, laptop):
    laptop.spoil()
    game = laptop.start("play", "--seed", 1, "--name", "Ann")
    game.says("Turn order")
    game.type("quit")

    laptop.data = kept_folder(town, game.ends())
    resumed = laptop.start("resume")
    resumed.says("Your turn, Ann")
    resumed.kill()


def test_a_game_whose_store_is_there_can_be_read_but_not_resumed(laptop):
    game = laptop.start("play", "--seed", 1)
    game.says("Turn order")
    game.type("quit")
    game.ends()
    laptop.spoil()

    assert "Classic" in laptop.run("games").out
    assert "full or read-only" in laptop.run("resume", status=1).err
