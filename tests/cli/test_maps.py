import json
import re

import pytest

from tests.maps.samples import CONQUEST, DOMINATION, edit
from warlog.maps import load_map


@pytest.fixture
def save(tmp_path):
    def write(text):
        path = tmp_path / "my valleys.map"
        path.write_text(text, encoding="utf-8")
        return path

    return write


def test_list_names_the_bundled_maps(cli, data):
    status, out, _ = cli("map", "list", "--data", data)
    assert status == 0
    assert re.findall(r"(?m)^([\w-]+) +\d+ +\d+ +(\d to \d)", out) == [
        ("classic", "2 to 8"),
        ("europe", "4 to 8"),
        ("isles", "2 to 4"),
        ("realms", "5 to 8"),
        ("united-states", "4 to 8"),
    ]
    classic = json.loads(cli("map", "list", "--json", "--data", data)[1])[0]
    assert classic == {
        "name": "classic",
        "territories": 42,
        "continents": 6,
        "borders": 83,
        "one_way": 0,
        "title": "Classic",
        "players": [2, 8],
        "added": False,
    }


def test_check_counts_as_the_file_has_them(cli, save):
    status, out, err = cli("map", "check", save(edit(DOMINATION, "6 5 1\n", "")), "--json")
    report = json.loads(out)
    assert (status, err) == (0, "")
    assert "made two-way" in report.pop("warnings")[0]
    assert report == {"territories": 6, "continents": 2, "borders": 7, "one_way": 3, "shapes": 0}


def test_check_in_words(cli, save):
    assert cli("map", "check", save(DOMINATION))[1].splitlines() == [
        "Valleys: 6 territories, 2 continents, 7 borders (1 one-way)",
        "This Domination map can be played, with 8 cards and 12 missions. It is best for 2 players.",
        "Note: There is no cards file beside the map.",
        "Note: The map names no picture, so its land is drawn from its coordinates.",
    ]


@pytest.mark.parametrize("command", ["check", "show", "convert"])
def test_a_broken_map_is_bad_input(cli, save, command):
    status, out, err = cli("map", command, save(edit(CONQUEST, "Dale,Fen", "Dale,Fenn")))
    assert (status, out) == (2, "")
    assert "my valleys.map, line 14" in err and 'Did you mean "Fen"?' in err


def test_show_draws_and_describes(cli):
    status, out, _ = cli("map", "show", "classic")
    assert status == 0
    assert "KAM" in out.partition("Classic: 42 territories")[0]
    assert re.search(r"North America +9 +5 +3 +1\.67 +ALA GRE CAM", out)
    assert "Siam cuts off 4 territories" in out


def test_show_takes_no_name_for_markup(cli, save):
    status, out, _ = cli("map", "show", save(CONQUEST.replace("Elm", "[/b]:elf:").replace("Côte", "x[red]")))
    assert status == 0
    assert "Birch Wood → [/b]:elf:" in out and re.search(r"x\[red\] +3 +3", out)


def test_convert_writes_the_same_map_and_replaces_a_file_only_when_told(cli, save, tmp_path):
    source, target = save(DOMINATION), tmp_path / "valleys.toml"
    assert cli("map", "convert", source, "-o", target)[0] == 0
    assert load_map(str(target)).board == load_map(str(source)).board
    assert cli("map", "convert", source)[1] == target.read_text(encoding="utf-8")

    status, _, err = cli("map", "convert", "isles", target)
    assert status == 2 and "--force" in err
    assert load_map(str(target)).board.name == "Valleys"
    assert cli("map", "convert", "isles", target, "--force")[0] == 0
    assert load_map(str(target)).board.name == "The Tern Isles"


@pytest.mark.parametrize("command", ["show", "convert"])
def test_a_guessed_encoding_is_named(cli, tmp_path, command):
    (path := tmp_path / "old.map").write_bytes(CONQUEST.encode("cp1252"))
    assert "If names look wrong, save it as UTF-8." in cli("map", command, path)[2]
