import json
import re
import subprocess
import sys
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from attrs import evolve as replace

from tests.client.drawing.boards import board_of, lattice, random_board
from warlog.client.drawing.outlines import outline
from warlog.maps import classic, load_map
from warlog.rules.state import with_item

NEAR = 5  # territories are some two hundred across


def rings(path):
    """Closed: the last point is the first."""
    steps = (np.array(re.findall(r"-?\d+", ring), int).reshape(-1, 2) for ring in path.split("M")[1:])
    return [np.concatenate([ring.cumsum(axis=0), ring[:1]]) for ring in steps]


def sampled(lines, step=2):
    found = []
    for line in map(np.array, lines):
        along = np.concatenate([[0], np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()])
        spots = np.arange(0, along[-1], step)
        found.append(np.stack([np.interp(spots, along, line[:, axis]) for axis in (0, 1)], axis=1))
    return np.concatenate(found)


def inside(points, lines):
    (a, b), (c, d) = (np.concatenate([line[part] for line in lines]).T for part in (np.s_[:-1], np.s_[1:]))
    x, y = np.array(points, float).T[..., None] + 0.001
    return (((b > y) != (d > y)) & (((x - a) * (d - b) < (y - b) * (c - a)) == (d > b))).sum(axis=1) % 2 == 1


def gaps(points, others):
    return np.linalg.norm(np.array(points)[:, None] - others, axis=2).min(axis=1)


def touching(edges):
    """The pairs of territories whose edges all but meet."""
    pairs = set()
    for shift in ((0, 0), (0, 0.5), (0.5, 0), (0.5, 0.5)):
        squares = [set(((edge / NEAR + shift).astype(int) @ (1, 2**20)).tolist()) for edge in edges]
        pairs |= {
            (a, b) for a, b in combinations(range(len(edges)), 2) if not squares[a].isdisjoint(squares[b])
        }
    return pairs


def faults(board, picture):
    """Reads a picture back into a graph, and lists how it differs from the board."""
    lands = [rings(territory["path"]) for territory in picture["territories"]]
    edges = [sampled(land) for land in lands]
    labels = [territory["label"] for territory in picture["territories"]]
    shown = {way for pair in touching(edges) for way in (pair, pair[::-1])}
    for link in picture["lanes"] + picture["portals"]:
        shown |= {link["ends"], link["ends"][:: 1 if link["oneWay"] else -1]}
    borders = {(a, b) for a, others in enumerate(board.neighbours) for b in others}
    found = [f"{a}-{b} is invented" for a, b in shown - borders]
    found += [f"{a}-{b} is not shown" for a, b in borders - shown]
    for territory, land in enumerate(lands):
        if np.flatnonzero(inside(labels, land)).tolist() != [territory]:
            found.append(f"{territory} does not hold its own label alone")
        if edges[territory].min() < 0 or (edges[territory] > picture["size"]).any():
            found.append(f"{territory} is out of the picture")
    boxes = [(corners.min(axis=0), corners.max(axis=0)) for corners in map(np.concatenate, lands)]
    for lane in picture["lanes"]:
        shores = (lane["runs"][0][0], lane["runs"][-1][-1])
        if any(gaps([at], edges[end])[0] > 2 * NEAR for at, end in zip(shores, lane["ends"], strict=True)):
            found.append(f"lane {lane['ends']} lands elsewhere")
        course = sampled(lane["runs"], 8)
        for territory, land in enumerate(lands):
            low, high = boxes[territory]
            near = course[((course >= low - 1) & (course <= high)).all(axis=1)]
            if territory not in lane["ends"] and len(near) and inside(near, land).any():
                found.append(f"lane {lane['ends']} crosses {territory}")
    return found


def test_58_edges_and_25_lanes_make_the_83_classic_borders():
    picture = outline(classic())
    assert faults(classic(), picture) == []
    edges = touching([sampled(rings(territory["path"])) for territory in picture["territories"]])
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

    def steps(paths):
        return Counter(
            step for path in paths for ring in rings(path) for step in pairwise(map(tuple, ring.tolist()))
        )

    # Inside a continent, each step of one territory's edge is taken backwards by another's.
    for continent, members in zip(picture["continents"], board.members, strict=True):
        taken = steps(picture["territories"][member]["path"] for member in members)
        assert taken - Counter(step[::-1] for step in taken.elements()) == steps([continent["outline"]])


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
