import subprocess
import sys
from itertools import combinations

import pytest
from attrs import evolve as replace

from tests.client.drawing.boards import COMMUNITY_MAPS, board_of, lattice, random_board
from tests.client.drawing.truth import faults
from warlog.client.drawing import draw
from warlog.client.drawing.names import shortened_name
from warlog.maps import bundled_names, load_map
from warlog.rules.board import reachable

SIZES = [(80, 20), (120, 28), (180, 40)]


@pytest.mark.parametrize("path", COMMUNITY_MAPS, ids=lambda path: path.stem)
def test_community_maps_are_drawn_truthfully(path):
    board = load_map(str(path)).board
    picture = draw(board, 80, 20)
    assert faults(board, picture) == []
    assert len(picture.captions) == len(board.continents)
    count = len(board.territories)
    if count <= 42 and path.stem != "caribbean":  # which has more borders than any flat map can
        assert picture.width <= 80 and picture.height <= 20
    moves = [[picture.towards(t, *way) for way in ((1, 0), (-1, 0), (0, 1), (0, -1))] for t in range(count)]
    assert all(len(reachable(moves, start)) == count for start in range(count))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", bundled_names())
def test_bundled_maps_need_no_portals(name, size):
    board = load_map(name).board
    picture = draw(board, *size)
    assert faults(board, picture) == []
    assert picture.portals == ()


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 6, 7, 11, 48, 110])
def test_random_graphs_are_drawn_truthfully(seed):
    board = random_board(seed)
    assert faults(board, draw(board, *SIZES[seed % 2])) == []


def test_a_thousand_territories():
    board = lattice(40, 25)
    picture = draw(board, 80, 20)
    assert faults(board, picture) == []
    assert picture.portals == ()


@pytest.mark.parametrize("size", [(1, 1), (20, 200), (400, 9), (30, None), (1000, 300)])
def test_any_window_will_do(size):
    board = lattice(3, 3)
    assert faults(board, draw(board, *size)) == []


def test_a_graph_without_positions_is_laid_out_flat():
    board = lattice(6, 5, placed=False)
    picture = draw(board, 80, 20)
    assert faults(board, picture) == []
    assert picture.portals == ()


def test_land_lies_where_the_map_puts_it():
    centres = draw(lattice(4, 3), 80, 20).centres
    assert all(centres[i][0] < centres[i + 1][0] for i in range(12) if i % 4 < 3)
    assert all(centres[i][1] < centres[i + 4][1] for i in range(8))


@pytest.mark.parametrize(
    "board",
    [board_of(10, combinations(range(10), 2)), board_of(40, [(0, spoke) for spoke in range(1, 40)])],
    ids=["everyone borders everyone", "one hub"],
)
def test_borders_that_cannot_be_drawn_get_portals(board):
    picture = draw(board, 80, 20)
    assert picture.portals
    assert all(portal.text.strip("↔→").isalpha() for portal in picture.portals)  # digits would read as armies
    assert faults(board, picture) == []


@pytest.mark.parametrize("shape", [(7, 6), (8, 7), (10, 8)])
def test_a_larger_window_never_shows_less(shape):
    board, seen = lattice(*shape), []
    for width, height in [(80, 20), (109, 28), (120, 28), (180, 40)]:
        picture = draw(board, width, height)
        share = min(1, width / picture.width) * min(1, height / picture.height)
        seen.append((picture.labels[0].text != "T0", share))
    names, shares = map(list, zip(*seen, strict=True))
    assert names == sorted(names) and names[-1] and shares == sorted(shares)


@pytest.mark.parametrize("size", SIZES)
def test_a_continent_with_no_coast_has_its_caption(size):
    board = lattice(7, 6)
    homes = [1 if index in (16, 17, 23, 24) else 0 if index < 21 else 2 for index in range(42)]
    lands = [replace(land, continent=home) for land, home in zip(board.territories, homes, strict=True)]
    picture = draw(board := replace(board, territories=tuple(lands)), *size)
    assert [caption.continent for caption in picture.captions] == [0, 1, 2]
    assert faults(board, picture) == []


def test_a_one_way_border_is_a_lane_in_its_direction():
    board = lattice(3, 3, one_way=[(4, 2)])
    assert [(lane.start, lane.end) for lane in draw(board, 80, 20).lanes if lane.one_way] == [(4, 2)]


@pytest.mark.parametrize("text", ["東京都の島々{}", "x" * 70 + "{}", "{}", "-{}-", "☀️ e\u0301{}"])
def test_awkward_names_fit_their_labels(text):
    board = lattice(4, 3, name=text.format, code=text.format)
    assert faults(board, draw(board, 80, 20)) == []


@pytest.mark.parametrize(
    ("name", "width", "short"),
    [
        ("North_Africa", 12, "North Africa"),
        ("North Africa", 9, "N Africa"),
        ("Courtyard-North East", 12, "Courtyard NE"),
        ("Great Britain", 10, "Gt Britain"),
        ("Indonesia", 7, "Indones"),
        ("Saint Kitts and Nevis", 13, "St Kitts"),
        ("Trinidad and Tobago", 13, "Trinidad"),
        ("United States Virgin Islands", 13, "US Virgin Is."),
        ("Dominican Republic", 13, "Dominican"),
        ("Netherlands Antilles", 13, "Netherlands…"),
        ("Kensington Gardens 12", 13, "Kensingto… 12"),
        ("東京都", 5, "東京"),
    ],
)
def test_names_are_shortened_readably(name, width, short):
    assert shortened_name(name, width) == short


def test_every_player_sees_the_same_picture():
    script = "from warlog.maps import *; from warlog.client.drawing import draw; "
    script += "print(ascii(draw(load_map('isles').board, 80, 20)))"
    elsewhere = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=True
    )
    assert elsewhere.stdout.strip() == ascii(draw(load_map("isles").board, 80, 20))
