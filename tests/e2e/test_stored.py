"""What `games` and `resume` find in the data folder."""

import io
import json
import shutil
import time

import pytest

from tests.cli.in_process import warlog
from tests.cli.test_playing import CLASSIC, QUICK, game_in
from warlog.client.data.folder import Home, Ticket
from warlog.client.net.address import Address
from warlog.server.storage.store import Store


def listed(cli):
    status, out, err = cli("games", "--json")
    assert (status, err) == (0, "")
    return {game["game"]: (game["stage"], game["damaged"]) for game in json.loads(out)}


@pytest.fixture
def copy(data):
    (data / "replays").mkdir(parents=True)
    return shutil.copyfile(CLASSIC, data / "replays" / "kept.warlog")


def test_a_file_is_opened_again_only_when_it_has_changed(cli, copy, monkeypatch):
    game = game_in(warlog("play", *QUICK))
    first = listed(cli)
    assert first == {game: ("playing", False), "kept": ("over", False)}
    with monkeypatch.context() as unopened:
        unopened.delattr("warlog.local.games.Store")
        unopened.delattr("warlog.projections.summaries.read_replay")
        assert listed(cli) == first

    warlog("resume", typed="abandon\n")
    copy.write_bytes(CLASSIC.read_bytes()[:-1])
    assert listed(cli) == {game: ("over", False), "kept": ("playing", True)}
    copy.unlink()
    assert list(listed(cli)) == [game]


def test_a_game_that_is_left_while_a_slow_disk_stores_its_start_is_kept(cli, monkeypatch):
    commit = Store.commit

    def slowly(store, writes):
        time.sleep(0.2)
        commit(store, writes)

    monkeypatch.setattr(Store, "commit", slowly)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    game = game_in(cli("play", *QUICK)[1])
    assert listed(cli) == {game: ("playing", False)}


def test_a_cache_that_is_damaged_or_cannot_be_written_changes_nothing(cli, data, copy):
    first = listed(cli)
    (data / "cache" / "replays").write_bytes(b"\xc1 rubbish")
    assert listed(cli) == first
    shutil.rmtree(data / "cache")
    (data / "cache").touch()
    assert listed(cli) == first


def test_a_server_that_could_not_start_leaves_no_warning_behind(cli):
    assert cli("serve", "--bind", "127.0.0.1", "--port", 99_999)[0] == 2
    assert listed(cli) == {}


def test_a_seat_at_a_server_that_is_gone_can_be_forgotten(cli, data, town):
    gone = Address("127.0.0.1", town.port())
    for game in ("lost1", "lost2"):
        Home(data).keep(Ticket(game, "token", "Bob", b"", b"", gone))

    status, _, err = cli("resume", "lost1")
    assert status == 1 and "`warlog resume lost1 --forget`" in err
    assert cli("resume", "--forget")[0] == cli("resume", "lost", "--forget")[0] == 2
    assert cli("resume", "lost1", "--forget")[0] == 0
    assert [ticket.game for ticket in Home(data).tickets()] == ["lost2"]


def test_a_game_stored_here_is_never_forgotten(cli, data):
    game = game_in(warlog("play", *QUICK))
    assert cli("resume", game, "--forget")[0] == 2
    assert Home(data).tickets(game)
