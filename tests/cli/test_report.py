import csv
import json

import pytest
from attrs import evolve as replace
from pytest import approx

from tests.report.games import match
from warlog.log.record import seal
from warlog.log.replay_file import write_replay
from warlog.rules import events as e

NAMES = ["Ann", "=1+1", 'B, "C"']


@pytest.fixture(scope="module")
def records():
    return match(1, names=NAMES)


@pytest.fixture
def game(records, tmp_path):
    write_replay(tmp_path / "game.warlog", records)
    return tmp_path / "game.warlog"


def test_the_page(cli, game):
    status, out, err = cli("report", game)
    assert (status, err) == (0, "")
    for part in ("won in round", "Territories by round", "eliminated", "The dice", "look fair"):
        assert part in out


def test_armies_are_not_called_luck(cli, game):
    page = cli("report", game)[1]
    assert "luck" not in (page[page.index("Territories by round") :] + cli("report", "--help")[1]).lower()


def test_json(cli, game):
    report = json.loads(cli("report", game, "--json")[1])
    players = {player["name"]: player for player in report["players"]}
    assert list(players) == NAMES
    assert players[report["winner"]]["territories"][-1] == 12
    assert sum(player["luck"]["armies"] for player in players.values()) == approx(0, abs=1e-9)
    assert all(len(player["income"]) == len(report["rounds"]) for player in players.values())
    assert report["moments"][-1]["text"] == report["result"]


def test_csv_has_the_same_figures_and_no_formulas(cli, game):
    report = json.loads(cli("report", game, "--json")[1])
    rows = list(csv.DictReader(cli("report", game, "--csv")[1].splitlines()))
    assert [row["player"] for row in rows[:3]] == ["Ann", "'=1+1", 'B, "C"']
    assert [int(row["armies"]) for row in rows[::3]] == report["players"][0]["armies"]
    assert float(rows[-1]["luck"]) == approx(report["players"][2]["luck"]["armies"], abs=1e-3)


def refusal(cli, *arguments):
    status, out, err = cli("report", *arguments)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    return err


def test_one_format_at_a_time(cli, game):
    assert "not both" in refusal(cli, game, "--json", "--csv")


def test_a_damaged_file_is_a_sentence(cli, game):
    data = bytearray(game.read_bytes())
    data[len(data) // 2] ^= 1
    game.write_bytes(data)
    assert "damaged at record" in refusal(cli, game)
    game.write_bytes(b"not a game")
    refusal(cli, game)


def test_a_forgery_with_a_sound_chain_is_a_sentence(cli, game, records):
    forged = replace(records[9].record, events=(e.ArmiesPlaced(0, 999, 1),))
    write_replay(game, [*records[:9], seal(forged)])
    assert "damaged at record 9" in refusal(cli, game)
