"""The bundled maps, and the community's where they are at hand."""

import re
from pathlib import Path

import pytest
from attrs import asdict

from tests.maps.samples import COMMUNITY, community_rows, edit, load
from warlog.bots.match import play_match
from warlog.bots.normal import NormalBot
from warlog.maps import bundled_names, classic, load_map
from warlog.maps.build import Counts
from warlog.maps.chokepoints import Chokepoint, chokepoints, passes
from warlog.maps.toml_writer import to_toml
from warlog.rules.board import board_fault
from warlog.rules.settings import Mode, Settings

ROWS = community_rows()
MAPS = bundled_names() + [str(COMMUNITY / row["file"]) for row in ROWS]
every_map = pytest.mark.parametrize("name", MAPS, ids=lambda name: Path(name).stem)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_a_community_map_has_the_expected_counts(row):
    loaded = load_map(str(COMMUNITY / row["file"]))
    assert asdict(loaded.counts) == {key: int(row[key]) for key in asdict(loaded.counts)}
    assert loaded.format.lower() == row["format"]
    assert any("two-way" in warning for warning in loaded.warnings) == (row["playable"] != "yes")


@every_map
def test_a_map_converts_without_loss(tmp_path, name):
    board = load_map(name).board
    assert board_fault(board) is None
    again = load(tmp_path, to_toml(board), "again.toml")
    assert (again.board, again.warnings) == (board, ())


@every_map
@pytest.mark.parametrize("mode", [Mode.WORLD, Mode.MISSION])
def test_bots_play_a_map_to_the_end(name, mode):
    result = play_match(load_map(name).board, Settings(mode), [NormalBot() for _ in range(3)], seed=1)
    assert result.winner is not None and not result.forfeits


def test_the_bundled_maps():
    assert {name: (load_map(name).counts, load_map(name).warnings) for name in bundled_names()} == {
        "classic": (Counts(42, 6, 83, 0), ()),
        "europe": (Counts(50, 8, 105, 0), ()),
        "united-states": (Counts(50, 9, 107, 0), ()),
        "isles": (Counts(21, 5, 34, 0), ()),
        "realms": (Counts(72, 11, 132, 0), ()),
    }
    assert (len(classic().cards), len(classic().missions), classic().drawing) == (44, 16, "classic")


def test_the_survey_of_the_classic_map():
    board = classic()
    at = {territory.code: index for index, territory in enumerate(board.territories)}
    assert chokepoints(board) == [Chokepoint(at["SIA"], 4), Chokepoint(at["INO"], 3)]
    assert [len(board.gates[continent]) for continent in range(6)] == [3, 2, 4, 3, 5, 1]
    only_ways = ["ALA KAM", "GRE ICE", "CAM VEN", "BRA NAF", "SIA INO"]
    assert passes(board) == [tuple(at[code] for code in pair.split()) for pair in only_ways]


def test_an_edited_classic_map_loses_the_classic_drawing(tmp_path):
    text = to_toml(classic())
    assert load(tmp_path, edit(text, "Asia = 7", "Asia = 9")).board.drawing == "classic"
    assert load(tmp_path, edit(text, 'code = "ARG"', 'code = "ARG"\none_way = ["Japan"]')).board.drawing == ""


def test_the_example_in_the_manual_is_a_map(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "maps.md").read_text(encoding="utf-8")
    loaded = load(tmp_path, "\n".join(re.findall(r"(?s)```toml\n(.*?)```", manual)))
    assert (loaded.counts, loaded.warnings) == (Counts(6, 2, 7, 1), ())
    assert (len(loaded.board.cards), len(loaded.board.missions)) == (7, 2)
