"""`invite`, `group` and `remove`, with a server in a process of its own and with none."""

import asyncio
import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from attrs import evolve as replace

from tests.cli.in_process import run_warlog, warlog
from tests.client.scenes import scene
from tests.e2e.machines import PATIENCE
from tests.e2e.terminals import Terminal
from tests.server.certificates import certify
from tests.test_frozen_data import FOLDERS, seal_of
from warlog.client.data.folder import Home
from warlog.client.net.address import parse_address
from warlog.client.net.link import Link
from warlog.client.net.people import introduce
from warlog.local.launcher import LocalLauncher
from warlog.protocol import messages as m
from warlog.protocol.group import Role
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.rules.errors import Refusal

LOCKED = ("--password", "sesame")  # so that being on this machine lets nobody in


def as_json(*arguments):
    return json.loads(warlog(*arguments, "--json"))


def invitation():
    return as_json("invite")["link"]


def come_in(link, name):
    """As the one device of that name."""
    address = parse_address(link)
    key = f"the key of {name}".ljust(32, ".")
    hello = m.Hello(PROTOCOL_VERSION, key=key, role=Role.PERSON, invitation=address.invitation)

    async def visit():
        async with asyncio.timeout(PATIENCE), Link(address, greeting=lambda _: hello) as connection:
            await introduce(connection, name)

    asyncio.run(visit())


def listed(*arguments):
    return {game["game"]: game["stage"] for game in as_json("games", *arguments)}


def ranked(*arguments):
    return [player["name"] for player in as_json("standings", *arguments)["players"]]


@pytest.mark.parametrize("flags", [[], ["--no-web"], ["--allow-host", "games.example"]], ids=str)
def test_the_link_of_invite_lets_a_friend_past_the_password(home, tmp_path, flags):
    port = home.serve(0, *LOCKED, *flags).says(r"127.0.0.1:(\d+)")[1]

    link, text = invitation(), warlog("invite")

    assert re.fullmatch(rf"http://127\.0\.0\.1:{port}/#key=[\w-]+", link)
    assert link in text.splitlines() and ("█" in text) == ("--no-web" not in flags)
    assert listed(link, "--data", tmp_path / "friend") == {}
    assert run_warlog("games", link.partition("#")[0], "--data", tmp_path / "stranger")[0] == 1


def test_the_code_has_no_half_blocks_in_ascii(home, monkeypatch):
    home.serve(0)
    monkeypatch.setenv("WARLOG_ASCII", "1")
    assert {letter for letter in warlog("invite") if not letter.isascii()} == {"█"}


def test_with_a_certificate_the_link_has_its_name(home, tmp_path, monkeypatch):
    cert, key = certify(tmp_path / "tls", "DNS:localhost")
    home.serve(0, *LOCKED, "--tls-cert", cert, "--tls-key", key, "--allow-host", "localhost")

    link = invitation()

    assert link.startswith("https://localhost:")
    monkeypatch.setenv("SSL_CERT_FILE", str(cert))
    assert listed(link, "--data", tmp_path / "friend") == {}


def test_invite_finds_the_server_of_host_but_not_that_of_play(home):
    home.start("play", "--seed", 1).says("Turn order")
    assert run_warlog("invite")[0] == 1

    home.start("host", "--name", "Ann", "--bind", "127.0.0.1", "--port", 0, *LOCKED).says("Others join")
    come_in(invitation(), "Bob")

    assert re.search(r"^Ann\n.*, connected\nBob\n.* by invitation", warlog("group"), re.MULTILINE)


def test_invite_says_that_no_server_runs_before_a_start_in_a_copy_and_after_a_kill(home, data, tmp_path):
    def is_refused(folder):
        status, out, err = run_warlog("invite", "--data", folder)
        return (status, out) == (1, "") and "No server is running" in err

    assert is_refused(data) and not data.exists()
    server = home.serve(0)
    assert is_refused(shutil.copytree(data, tmp_path / "copy"))
    server.kill()
    assert is_refused(data)
    home.serve(0)
    assert "#key=" in invitation()


@pytest.mark.parametrize("runs", [True, False], ids=["running", "killed"])
def test_someone_who_is_put_out_needs_a_new_invitation(home, runs):
    server = home.serve(port := home.town.port(), *LOCKED)
    link = invitation()
    for name in ("Ann", "[bold]Bob"):
        come_in(link, name)
    if not runs:
        server.kill()

    ann, bob = as_json("group")["people"]
    assert (ann["name"], [device["way_in"] for device in ann["devices"]]) == ("Ann", ["invitation"])
    assert f"[bold]Bob\n  {bob['devices'][0]['id']}  " in warlog("group")
    assert link.partition("=")[2] not in warlog("group", "--json")
    assert "is out of the group" in warlog("group", "--remove", "[BOLD]bob")
    assert [person["name"] for person in as_json("group")["people"]] == ["Ann"]
    assert run_warlog("group", "--remove", "Zed")[0] == 2

    if not runs:
        home.serve(port, *LOCKED)
    come_in(link, "Ann")
    with pytest.raises(Refusal, match="password"):
        come_in(link, "[bold]Bob")
    come_in(invitation(), "[bold]Bob")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["group", "--remove", "Ann"], "has no group"),
        (["group", "--remove", " "], "takes a name"),
        (["remove", "abc"], 'No game "abc"'),
        (["remove", "", "--restore"], 'No game ""'),
        (["games", "127.0.0.1:0", "--removed"], "Leave the address out"),
    ],
)
def test_what_names_nothing_is_refused_and_makes_no_store(data, arguments, cause):
    status, _, err = run_warlog(*arguments)
    assert (status, cause in err, (data / "server").exists()) == (2, True, False)


@pytest.mark.parametrize("folder", FOLDERS[:2], ids=lambda folder: folder.name)
def test_an_old_store_has_an_empty_group_and_is_not_changed_by_asking(folder, data):
    shutil.copytree(folder, data)

    assert as_json("group") == {"people": [], "other_devices": []}
    assert "nobody yet" in warlog("group")
    assert len(listed()) == 2
    assert seal_of(data / "server" / "games.sqlite3") == seal_of(folder / "server" / "games.sqlite3")


@pytest.mark.parametrize("runs", [True, False], ids=["running", "stopped"])
def test_removed_games_are_ended_and_in_no_list_until_they_are_restored(home, data, tmp_path, runs):
    """The folder has a hosted game with its copy, and a game of `play` that is unfinished."""
    shutil.copytree(FOLDERS[1], data)
    hosted, played = "w52abmsd", "rew7bs9m"
    places, menu = [[]], LocalLauncher(Home(data))
    if runs:
        home.serve(port := home.town.port())
        places.append([f"127.0.0.1:{port}"])
    assert all(ranked(*place) for place in places) and menu.unfinished() and menu.finished()

    for game in (hosted, played, played):
        assert f"Game {game} is removed" in warlog("remove", game[:3])

    assert not any(listed(*place) or ranked(*place) for place in places)
    assert not (menu.unfinished() or menu.finished() or menu.standings().players)
    assert listed("--removed") == {hosted: "over", played: "over"}
    for game in (hosted, played):
        assert as_json("audit", game)["ok"]
    assert "game_ended" in run_warlog("export", hosted, *places[-1], "--json")[1]

    for game in (hosted, played):
        warlog("remove", game, "--restore")

    assert listed() == {hosted: "over", played: "over"}
    assert all(hosted in listed(*place) and ranked(*place) for place in places)


@pytest.mark.parametrize("runs", [True, False], ids=["running", "stopped"])
def test_an_unfinished_hosted_game_of_release_1_0_is_ended(home, data, runs):
    shutil.copytree(FOLDERS[0], data)
    if runs:
        home.serve(0)

    warlog("remove", "sjq")

    assert (listed(), listed("--removed")) == ({"w5guzguw": "over"}, {"sjqtzhb9": "over"})
    assert [level["status"] for level in as_json("audit", "sjq")["levels"]] == ["passed"] * 5


def test_only_a_terminal_is_asked_before_a_game_with_people_in_it_is_removed(home):
    host = home.start("host", "--name", "Ann", "--bind", "127.0.0.1", "--port", home.town.port())
    game = host.says(r"Game (\w+)\.")[1]

    owner = Terminal(home, "remove", game)
    assert "Ann is in it now" in owner.until("press Enter")
    owner.type("n\n")
    assert (owner.ends(), listed()) == (1, {game: "lobby"})

    assert "is removed" in home.run("remove", game).out


def test_the_list_of_games_labels_a_second_try(data):
    async def try_again():
        launcher = LocalLauncher(Home(data))
        async with launcher.start(replace(scene(), is_private=True), ["Ann"], hosted=False):
            pass

    asyncio.run(try_again())

    assert warlog("games").rstrip().endswith("(second try)")


def test_a_game_of_play_is_ended_once_its_window_has_left_it(home, data):
    window = home.start("play", "--seed", 1)
    game = window.says(r"Game (\w+)\.")[1]
    window.says("Turn order")

    status, _, err = run_warlog("remove", game)
    assert (status, "another window" in err, listed()) == (1, True, {game: "playing"})
    window.kill()
    warlog("remove", game)

    assert (listed(), LocalLauncher(Home(data)).unfinished()) == ({}, [])
    assert as_json("audit", game)["notes"][-1] == "The game was abandoned."


def test_a_copy_is_removed_and_a_second_copy_does_not_bring_it_back_into_the_standings(data):
    (data / "replays").mkdir(parents=True)
    for name in ("w52abmsd", "again"):
        shutil.copy(FOLDERS[1] / "replays" / "w52abmsd.warlog", data / "replays" / f"{name}.warlog")
    assert ranked()

    warlog("remove", "w52")

    assert (list(listed()), ranked()) == (["again"], [])


def test_a_game_stays_removed_in_a_damaged_store(data):
    shutil.copytree(FOLDERS[1], data)
    warlog("remove", "w52abmsd")
    with closing(sqlite3.connect(data / "server" / "games.sqlite3")) as db, db:
        db.execute("UPDATE games SET summary = x'00'")

    status, out, err = run_warlog("games")

    assert (status, "damaged" in err, out[:8], out.count("\n")) == (0, True, "rew7bs9m", 1)
    assert ranked() == []


def test_a_store_that_is_no_database_hides_no_other_game(data):
    shutil.copytree(FOLDERS[1], data)
    (data / "server" / "games.sqlite3").write_bytes(b"rubbish" * 1000)

    assert run_warlog("games")[1].count("\n") == 2 and ranked()
    status, _, err = run_warlog("group")
    assert (status, "games.sqlite3 is damaged" in err) == (1, True)
    status, _, err = run_warlog("remove", "w52abmsd")  # its server repairs the store
    assert (status, "The old file is games.sqlite3.damaged-1" in err) == (0, True)
