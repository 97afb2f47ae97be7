import csv
import json
import re
import subprocess
import sys

import pytest
from pytest import approx
from rich.cells import cell_len

from tests.odds.reference import EXPECTED
from warlog.odds import campaign, simulate


@pytest.fixture
def odds(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def call(arguments):
        status, out, err = cli("odds", *arguments.split())
        assert (status, err) == (0, "")
        return json.loads(out) if "--json" in arguments else out

    return call


def test_a_path_is_answered_in_sentences_on_one_screen(odds):
    out = odds("28 10 8 2 1")
    for part in ("86.3% to win", "28 excludes the army that stays behind", "you need 30", "8.4 armies", "█"):
        assert part in out
    assert len(out.splitlines()) < 24


def test_json(odds):
    answer = odds("28 10 8 2 1 --json --at-least 5")
    assert (answer["win"], answer["mean"], answer["variance"]) == approx(
        (0.86343951, 8.424024225, 29.99017643)
    )
    assert len(answer["survivors"]) == 29
    assert answer["survivors"][0] == approx(1 - answer["win"])
    assert answer["at_least"] == approx(sum(answer["survivors"][5:]))


@pytest.mark.parametrize(
    ("arguments", "rules"),
    [
        ("13 3 2 2 --on-board", {}),
        ("12 3 2 2 --combat armello", {"combat": "armello"}),
        ("--garrison 2 12 3 2 2", {"garrisons": [2, 2]}),
        ("12 3 2 2 --garrison 3,1 --floor 2", {"garrisons": [3, 1], "floor": 2}),
        ("12 3 2 2 --one-die --data anywhere", {"one_die": True}),
    ],
)
def test_flags_reach_the_engine_and_the_simulation(odds, arguments, rules):
    answer = odds(f"{arguments} --json --simulate 40 --seed 7")
    assert answer["survivors"] == list(campaign(12, [3, 2, 2], **rules).survivors)
    assert answer["simulation"]["mean"] == simulate(12, [3, 2, 2], 40, seed=7, **rules).mean


def test_a_simulation_stands_beside_the_exact_figures(odds):
    assert re.search(r"Chance to win +56\.8% +5\d\.\d% +1\.6%", odds("10 10 --simulate 1000"))


@pytest.mark.parametrize("arguments", ["900 1", "1 3000", "900 1 1 --simulate 5 --at-least 2", "table 60 3"])
def test_an_uncertain_result_is_never_all_or_nothing(odds, arguments):
    assert not re.search(r"(?<![\d.])(100|0)(\.0)?%", odds(arguments))


def test_an_impossible_path_says_so(odds):
    out = odds("2 1 1 1")
    assert ": 0% to win" in out and "No dice could win" in out


@pytest.mark.parametrize("arguments", ["28 10 8 2 1", "2 1", "500 3", "300 280", "30 40 --combat armello"])
def test_the_histogram_leaves_nothing_out(odds, arguments):
    bars = odds(arguments).split("\n\n")[-1]
    assert sum(map(float, re.findall(r"(?<![<\d.])([\d.]+)%", bars))) == approx(100, abs=0.5)


@pytest.mark.parametrize("chance", ["90", "90%", "0.9"])
def test_need(odds, chance):
    assert odds(f"need 10 8 2 1 --chance {chance} --json")["attackers"] == 30
    assert "31 armies on the board" in odds(f"need 10 8 2 1 --chance {chance} --on-board")


def test_table(odds):
    win = odds("table --json")["win"]
    assert [[round(chance, 3) for chance in row] for row in win] == EXPECTED["osborne_table_3"]
    rows = list(csv.reader(odds("table 3 2 --csv --combat armello").splitlines()))
    assert rows[0] == ["attackers", "1", "2"]
    assert list(map(float, rows[3]))[::2] == approx([3, 0.813188424])
    assert re.search(r"\n +2 +75\.4% +36\.3%", odds("table"))


@pytest.mark.skipif(sys.platform == "win32", reason="there the console says what colours it has, not TERM")
def test_the_table_is_coloured_on_a_terminal(odds, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    assert len(set(re.findall(r"48;[25];[\d;]+m", odds("table")))) > 4


def test_curve(odds):
    curves = odds("curve --json")
    assert curves["equal"][39] == approx(
        {"attackers": 40, "defenders": 40, "win": 0.708796279, "mean": 7.5210222}
    )
    assert curves["fixed"][24]["win"] == approx(0.384151662)
    rows = list(csv.DictReader(odds("curve 3 10 --csv --combat armello").splitlines()))
    assert [float(rows[n]["win"]) for n in (9, 11)] == approx([0.479224957, 0.813188424])
    assert "up to 22 defenders" in odds("curve")


def test_damage(odds):
    answer = odds("damage 1 1 --json")
    assert (answer["mean"], answer["mean_exact"]) == (0.5, "1/2")
    assert sum(odds("damage 30 30 --json")["distribution"]) == approx(1, abs=1e-14)
    assert "117/80" in odds("damage 3 2")
    assert odds("damage 1 1 --combat classic --json")["mean_exact"] == "5/12"


@pytest.mark.parametrize("width", [40, 80, 200])
@pytest.mark.parametrize("arguments", ["40" + " 2" * 14, "table 25", "curve", "damage 30 30"])
def test_figures_fit_and_have_an_ascii_form(odds, monkeypatch, width, arguments):
    monkeypatch.setenv("COLUMNS", str(width))
    monkeypatch.setenv("WARLOG_ASCII", "1")
    out = odds(arguments)
    assert out.isascii() and max(map(cell_len, out.splitlines())) <= width


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("", "warlog odds 28"),
        ("3", "defenders"),
        ("0 3", "1 to 10,000"),
        ("-3 3", "1 to 10,000"),
        ("10001 3", "1 to 10,000"),
        ("3 10001", "1 to 10,000"),
        pytest.param("3 " + "9" * 5000, "1 to 10,000", id="endless digits"),
        pytest.param("3" + " 1" * 101, "100 territories", id="long path"),
        ("1 3 --on-board", "2 to 10,001"),
        ("3 2.5", "whole number"),
        ("three 2", "whole number"),
        ("3 2 --combat chess", "armello"),
        ("3 2 --combat armello --one-die", "--one-die"),
        ("3 2 --floor 0", "floor"),
        ("9 1 1 --garrison 1,x", "whole number"),
        ("3 2 --simulate 0", "1,000,000"),
        ("3 2 --simulate 1000001", "1,000,000"),
        ("need", "what to attack"),
        ("need 3 --chance 100", "less than 100%"),
        ("need 3 --chance nan", "less than 100%"),
        ("table 101", "1 to 100"),
        ("table --json --csv", "not both"),
        ("curve 5 1001", "1,000"),
        ("damage 31 1", "1 to 30"),
    ],
)
def test_bad_input_is_refused_in_a_sentence(cli, arguments, named):
    status, out, err = cli("odds", *arguments.split())
    assert (status, out) == (2, "")
    assert named in err and len(err.splitlines()) == 1


def test_one_answer_loads_no_heavy_library():
    script = (
        "import sys; from warlog.cli.main import run; run(['odds', '3', '2']);"
        "print([name for name in ('textual', 'websockets') if name in sys.modules])"
    )
    out = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert out.splitlines()[-1] == b"[]"
