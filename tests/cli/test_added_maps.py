"""`warlog map add`, and the commands that then know the map."""

import json

import pytest

from tests.maps.samples import CONQUEST, TOML, edit
from tests.maps.towns import town_geojson
from warlog.maps import classic, load_map
from warlog.maps.added import AddedMaps, map_name
from warlog.maps.toml_writer import to_toml


@pytest.fixture
def run(cli, data):
    return lambda *arguments: cli(*arguments, "--data", data)


@pytest.fixture
def town(tmp_path):
    (path := tmp_path / "Oakham.geojson").write_text(town_geojson())
    return path


def added(run):
    return {
        each["name"]: each["title"] for each in json.loads(run("map", "list", "--json")[1]) if each["added"]
    }


def test_an_added_map_needs_its_file_no_more(run, town, data):
    board = load_map(str(town)).board
    status, out, _ = run("map", "add", town)
    assert status == 0 and "12 territories, best for 2 players" in out and "--map oakham" in out
    town.unlink()

    assert AddedMaps(data / "maps").load("Oakham").board == board
    assert json.loads(run("map", "check", "oakham", "--json")[1])["shapes"] == 12
    assert "Ward 00" in run("play", "--map", "oakham", "--humans", "2", "--plain")[1]
    assert 'Did you mean "oakham"?' in run("arena", "easy", "easy", "--map", "okham")[2]


@pytest.mark.parametrize("command", ["convert", "check", "show", "add"])
def test_properties_can_be_chosen(run, town, command):
    status, _, err = run("map", command, town, "--name-key", "nothing")
    assert status == 2 and "nothing" in err


def test_a_game_takes_the_properties_too(run, town):
    options = ("--humans", "0", "--bot-delay", "0", "--max-rounds", "1")
    status, out, _ = run("play", "--map", town, "--name-key", "saint", "--continent-key", "bank", *options)
    assert status == 0 and "Saint 0" in out


def test_check_says_why_shapes_are_not_drawn(run, tmp_path):
    (path := tmp_path / "one.toml").write_text(
        edit(TOML, "at = [10, 60]", 'shape = ["0,40 30,40 30,70"]'), "utf-8"
    )
    assert "grown instead: fewer than half of the territories have one." in run("map", "check", path)[1]


def test_the_chosen_properties_are_kept(run, town):
    run("map", "add", town, "--name-key", "saint", "--continent-key", "bank")
    out = run("map", "convert", "oakham")[1]
    assert '"Saint 00"' in out and 'continent = "Left"' in out


def test_adding_again_replaces_a_map_only_when_told(run, town, data):
    run("map", "add", town)
    status, out, _ = run("map", "add", town)
    assert status == 0 and "added before" in out

    town.write_text(town_geojson(columns=5))
    status, _, err = run("map", "add", town)
    assert status == 2 and "--force" in err
    assert run("map", "add", town, "--name", "New Town")[0] == 0
    assert added(run) == {"new-town": "Oakham (2)", "oakham": "Oakham"}
    assert "12 territories" in run("map", "check", "oakham")[1]
    assert run("map", "add", town, "--force")[0] == 0
    assert "Oakham: 15 territories" in run("map", "check", "oakham")[1]

    assert run("map", "remove", "oakham")[0] == 0
    assert [run("map", "remove", name)[0] for name in ("oakham", "classic")] == [2, 2]
    assert [path.name for path in (data / "maps").iterdir()] == ["new-town.toml"]


def test_a_bundled_map_keeps_its_name_and_title(run, tmp_path):
    (path := tmp_path / "classic.toml").write_text(to_toml(classic()), encoding="utf-8")
    assert [run("map", "add", file)[0] for file in (path, path, "classic")] == [0, 0, 2]
    assert added(run) == {"classic-2": "Classic (2)"}


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("../../My Town", "my-town"),
        ("C:\\maps\\a.b", "c-maps-a-b"),
        ("NUL", "nul-2"),
        ("com¹", "com1-2"),
        ("Αθήνα", "αθήνα"),
        ("दिल्ली 臺北", "दिल्ली-臺北"),
        ("\x1b..\udcff", "map"),
        ("x" * 300, "x" * 40),
    ],
)
def test_a_name_is_safe_as_a_file_s(typed, name):
    assert map_name(typed) == map_name(name) == name


def test_a_damaged_file_is_named_and_left_out(run, town, data):
    run("map", "add", town)
    (data / "maps" / "torn.toml").write_bytes(b"[territories.\xff")
    (data / "maps" / "folder.toml").mkdir()
    status, out, err = run("map", "list")
    assert status == 0 and "oakham" in out and "torn" not in out
    assert "torn.toml" in err and "folder.toml" in err
    assert run("map", "remove", "torn")[0] == 0


def test_the_number_of_maps_is_limited(run, tmp_path, monkeypatch):
    monkeypatch.setattr("warlog.client.data.added_maps.MAX_ADDED_MAPS", 1)
    (path := tmp_path / "vale.map").write_text(CONQUEST, encoding="utf-8")
    run("map", "add", path)
    status, _, err = run("map", "add", path, "--name", "another")
    assert status == 2 and "At most 1 maps" in err


def test_a_folder_that_cannot_be_written_is_named(run, town, data):
    data.mkdir(exist_ok=True)
    (data / "maps").write_text("in the way")
    status, _, err = run("map", "add", town)
    assert status == 1 and "maps cannot be written" in err
    assert added(run) == {}


def test_adding_makes_the_remarks_that_checking_does(run, town):
    remarks = run("map", "check", town)[1].splitlines()[2:]
    assert remarks and run("map", "add", town)[1].splitlines()[2:] == remarks


def test_a_title_does_for_a_name_unless_it_is_another_map_s_name(run, tmp_path):
    for file, name in (("St. Ives", "first"), ("Oakham", "second"), ("Elmham", "oakham")):
        (path := tmp_path / f"{file}.map").write_text(CONQUEST, encoding="utf-8")
        run("map", "add", path, "--name", name)

    assert run("map", "check", "st. ives")[1].startswith("St. Ives: ")
    assert run("map", "check", "United States")[1].startswith("United States: ")
    assert "Type oakham or second." in run("map", "remove", "Oakham")[2]
    assert [run("map", "remove", title)[0] for title in ("St. Ives", "oakham")] == [0, 0]
    assert added(run) == {"second": "Oakham"}
