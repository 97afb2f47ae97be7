import json
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
import shapely
from attrs import evolve as replace

from tests.client.drawing.boards import board_of, lattice, random_board
from tests.client.drawing.outline_truth import Reading, faults, filled, rings
from warlog.client.drawing.outlines import outline
from warlog.maps import classic, load_map
from warlog.rules.state import with_item


def test_58_edges_and_25_lanes_make_the_83_classic_borders():
    picture = outline(classic())
    assert faults(classic(), picture) == []
    edges = list(Reading(picture).contacts())
    assert (len(edges), len(picture["lanes"]), picture["portals"]) == (58, 25, [])
    assert sum(map(len, classic().neighbours)) == 2 * 83
    assert [lane["ends"] for lane in picture["lanes"] if len(lane["runs"]) == 2] == [(0, 29)]


def test_a_board_that_only_claims_the_classic_drawing_is_grown():
    alaska = replace(classic().territories[0], neighbours=(1, 3, 41))
    board = replace(classic(), territories=with_item(classic().territories, 0, alaska))
    assert outline(board)["size"] != outline(classic())["size"]
    assert faults(board, outline(board)) == []


def test_the_checker_catches_each_kind_of_lie():
    picture = outline(classic())
    alaska, *others = picture["territories"]
    lane = picture["lanes"][0]

    def verdict(**changes):
        return " ".join(faults(classic(), picture | changes))

    assert "is not shown" in verdict(lanes=picture["lanes"][1:])
    assert "is not shown" in verdict(lanes=[lane | {"oneWay": True}, *picture["lanes"][1:]])
    assert "0-9 is invented" in verdict(territories=[alaska | {"path": others[9]["path"]}, *others])
    assert "0 does not hold" in verdict(territories=[alaska | {"label": (0, 0)}, *others])
    astray = verdict(lanes=[lane | {"runs": [[lane["runs"][0][0], alaska["label"]]]}])
    assert "lands elsewhere" in astray and "crosses" in astray


BOARDS = {
    "isles": lambda: load_map("isles").board,
    "realms": lambda: load_map("realms").board,
    "one way": lambda: lattice(3, 3, one_way=[(4, 2)]),
    "everyone borders everyone": lambda: board_of(8, combinations(range(8), 2)),
    "one hub": lambda: board_of(20, [(0, spoke) for spoke in range(1, 20)]),
    "round the back": lambda: replace(classic(), drawing=""),
    "random": lambda: random_board(7),
}


@pytest.mark.parametrize("name", BOARDS)
def test_grown_outlines_are_true_and_fit_together(name):
    board = BOARDS[name]()
    picture = outline(board)
    assert faults(board, picture) == []

    for continent, members in zip(picture["continents"], board.members, strict=True):
        lands = [filled(picture["territories"][member]["path"]) for member in members]
        assert shapely.union_all(lands).equals(filled(continent["outline"]))


@pytest.mark.parametrize("name", ["isles", "realms"])
def test_bundled_maps_have_no_portals_and_no_stairs(name):
    picture = outline(load_map(name).board)
    assert picture["portals"] == []
    coasts = [ring for continent in picture["continents"] for ring in rings(continent["outline"])]
    steps = abs(np.concatenate([np.diff(ring, axis=0) for ring in coasts]))
    assert steps[steps.min(axis=1) == 0].sum() < 0.1 * steps.sum()


def test_a_border_from_edge_to_edge_goes_round_the_back():
    picture = outline(BOARDS["round the back"]())
    [(out, back)] = [lane["runs"] for lane in picture["lanes"] if lane["ends"] == (0, 29)]
    assert (out[-1][0], back[0][0]) == (0, picture["size"][0])


def test_every_server_sends_the_same_outline():
    script = "import json; from warlog.maps import *; from warlog.client.drawing.outlines import outline; "
    script += "print(json.dumps(outline(load_map('isles').board)))"
    elsewhere = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=True
    )
    assert elsewhere.stdout.strip() == json.dumps(outline(load_map("isles").board))
