"""Boards that carry shapes: their pictures keep the geography, and never lie."""

import random
import subprocess
import sys
from itertools import combinations

import pytest
import shapely
from attrs import evolve as replace

from tests.client.drawing import truth
from tests.client.drawing.boards import SHAPED_SAMPLES, box, squares
from tests.client.drawing.outline_truth import Reading, faults, filled, label_gaps
from warlog.client.drawing import draw
from warlog.client.drawing.outlines import outline
from warlog.client.drawing.outlines.shaped import shaped_outline
from warlog.client.drawing.points import starting_points
from warlog.maps import bundled_names, load_map

# Its lands are 0 1 2, above 3 4 5, above 6 7 8.
WALLED = squares(without=[(4, 5)])
ONE_WAY = squares(without=[(4, 5)], one_way=[(5, 4)])
ISLAND = squares(more=[(5, 9)], shapes={9: [box(420, 110, 80, 80)]})


def marks(board):
    """The ends of the lanes, portals and barriers in its picture, which must be shaped and true."""
    picture = shaped_outline(board)
    assert faults(board, picture) == []
    return {
        kind: ends
        for kind in ("lanes", "portals", "barriers")
        if (ends := [m["ends"] for m in picture[kind]])
    }


@pytest.mark.parametrize("source", [*bundled_names(), *SHAPED_SAMPLES], ids=lambda s: getattr(s, "stem", s))
def test_real_maps_are_true_and_leave_room_for_every_badge(source):
    board = load_map(str(source)).board
    picture = outline(board)
    assert faults(board, picture) == []
    assert len(picture["portals"]) <= 2
    reading = Reading(picture)
    assert label_gaps(picture).min() > 0.3 * reading.spacing
    assert shapely.area(reading.lands).min() > (0.15 * reading.spacing) ** 2
    if board.shapes:
        assert (shaped_outline(board) is None) == (getattr(source, "stem", "") == "tube")


MADE_UP = {
    "corners need nothing": (squares(), {}),
    "at a scale of two": (squares(size=2), {}),
    "at a scale of a million": (squares(size=333_000), {}),
    "a wall": (WALLED, {"barriers": [(4, 5)]}),
    "one way": (ONE_WAY, {"lanes": [(5, 4)], "barriers": [(4, 5)]}),
    "an island": (ISLAND, {"lanes": [(5, 9)]}),
    "neighbours at a corner": (squares(more=[(0, 4)]), {"lanes": [(0, 4)]}),
    "neighbours by a speck": (squares(more=[(8, 9)], shapes={9: [box(300, 297)]}), {"lanes": [(8, 9)]}),
    "neighbours across a crack": (
        squares(more=[(5, 9)], shapes={9: [box(302, 110, 90, 80)]}),
        {"lanes": [(5, 9)]},
    ),
    "strangers across a crack": (
        squares(more=[(2, 9)], shapes={9: [box(301, 120, 160, 60)]}),
        {"lanes": [(2, 9)], "barriers": [(5, 9)]},
    ),
    "round a cape": (squares(more=[(0, 2)], rows=2, columns=5), {"lanes": [(0, 2)]}),
    "landlocked": (squares(4, 3, more=[(5, 7)]), {"portals": [(5, 7)]}),
    "an enclave": (
        squares(more=[(4, 9)], shapes={4: [box(100, 100), box(149, 149, 2, 2)], 9: [box(149, 149, 2, 2)]}),
        {},
    ),
    "one on top of another": (squares(more=[(4, 9)], shapes={9: [box(110, 110, 30, 30)]}), {}),
    "overlapping": (squares(shapes={4: [box(100, 100, 120, 100)]}), {}),
    "a blob": (squares(more=[(5, 9)], shapes={9: []}, positions={9: (400, 150)}), {"lanes": [(5, 9)]}),
}


@pytest.mark.parametrize("name", MADE_UP)
def test_lanes_portals_and_barriers_appear_where_the_land_misleads(name):
    board, expected = MADE_UP[name]
    assert marks(board) == expected


def test_a_border_from_edge_to_edge_goes_round_the_back():
    board = squares(7, 3, more=[(7, 13)])
    assert marks(board) == {"lanes": [(7, 13)]}
    out, back = outline(board)["lanes"][0]["runs"]
    assert (out[-1][0], out[-1][1]) == (0, back[0][1])


def test_a_speck_of_land_is_magnified():
    reading = Reading(outline(MADE_UP["an enclave"][0]))
    assert reading.lands[9].area > (0.2 * reading.spacing) ** 2


def test_a_caption_lies_at_sea_beside_its_continent():
    continents = outline(squares())["continents"]
    lands = [filled(continent["outline"]) for continent in continents]
    for index, continent in enumerate(continents):
        away = shapely.distance(lands, shapely.Point(continent["caption"]))
        assert away.argmin() == index and away.min() > 0


def test_a_caption_of_islands_stands_among_them_and_not_by_the_largest():
    islands = {0: [box(0, 0)], 1: [box(300, 0)], 2: [box(900, 0, 110, 110)]}
    board = squares(shapes=islands | {i: [box(100 * i, 500)] for i in range(3, 9)})
    picture = outline(board)
    first, _, largest = (land["label"][0] for land in picture["territories"][:3])
    assert first < picture["continents"][0]["caption"][0] < (first + 2 * largest) / 3


def test_a_lane_gives_a_third_land_a_wide_berth():
    picture = outline(load_map("europe").board)
    index = {land["name"]: place for place, land in enumerate(picture["territories"])}
    [lane] = (lane for lane in picture["lanes"] if set(lane["ends"]) == {index["Sardinia"], index["Rome"]})
    reading = Reading(picture)
    assert (
        reading.lands[index["Corsica"]].distance(shapely.LineString(lane["runs"][0])) > 0.2 * reading.spacing
    )


def test_a_short_name_drops_the_word_that_all_have():
    board = squares()
    counties = tuple(replace(land, name=f"Taoyuan{land.code} County") for land in board.territories)
    assert outline(replace(board, territories=counties))["territories"][0]["short"] == "TaoyuanT0"


def scribble(seed, corners):
    rng = random.Random(seed)
    return [[(rng.randrange(300), rng.randrange(300)) for _ in range(corners)]]


NONSENSE = {
    "all the same": squares(shapes={i: [box(0, 0)] for i in range(9)}),
    "no area": squares(shapes={i: [[(0, i), (5, i), (9, i)]] for i in range(9)}),
    "a bow tie": squares(shapes={4: [[(100, 100), (200, 200), (200, 100), (100, 200)]]}),
    "hidden, and placed far away": squares(
        shapes={3: [box(100, 100)]}, positions={3: (10**6, 0), 4: (10**6, 0)}
    ),
    "specks in a void": squares(shapes={8: [box(999_000, 999_000)]}),
    "scribbles": squares(shapes={i: scribble(i, 5) for i in range(9)}),
    "a tangle": squares(shapes={4: scribble(0, 20_000)}),
    "everyone borders everyone": squares(more=combinations(range(9), 2)),
    "bytes that are no shapes": replace(squares(), shapes=b"\x00nonsense"),
}


@pytest.mark.parametrize("name", NONSENSE)
def test_any_shapes_give_a_true_picture(name):
    assert faults(NONSENSE[name], outline(NONSENSE[name])) == []


def test_too_few_shapes_give_the_grown_picture():
    board = squares(shapes={i: [] for i in range(5)})
    assert outline(board) == outline(replace(board, shapes=b""))


def test_the_checker_catches_each_kind_of_lie():
    def verdict(board, drawn=None, **changes):
        return " ".join(faults(board, outline(drawn or board) | changes))

    [wall], [arrow], [lane] = outline(WALLED)["barriers"], outline(ONE_WAY)["lanes"], outline(ISLAND)["lanes"]
    (x, y), end = wall["runs"][0][0], wall["runs"][0][-1]
    assert "4-5 is invented" in verdict(WALLED, barriers=[])
    assert "4-5 is invented" in verdict(
        WALLED, barriers=[wall | {"runs": [[(x, y), (x, (y + end[1]) // 2)]]}]
    )
    assert "stands elsewhere" in verdict(WALLED, barriers=[wall | {"runs": [[(0, 0), (x, y), end]]}])
    assert "4-5 is not shown" in verdict(squares(), WALLED)
    assert "5-9 is invented" in verdict(MADE_UP["strangers across a crack"][0], barriers=[])
    for name in ("neighbours at a corner", "neighbours by a speck", "neighbours across a crack"):
        assert "is not shown" in verdict(MADE_UP[name][0], lanes=[])
    assert "5-7 is not shown" in verdict(MADE_UP["landlocked"][0], portals=[])
    assert "4-5 is invented" in verdict(ONE_WAY, barriers=[])
    assert "4-5 is invented" in verdict(ONE_WAY, lanes=[arrow | {"oneWay": False}])
    assert "lands elsewhere" in verdict(ONE_WAY, lanes=[arrow | {"runs": [arrow["runs"][0][::-1]]}])
    assert "too short" in verdict(ONE_WAY, lanes=[arrow | {"runs": [[(x, y), (x + 1, y)]]}])
    start, finish = lane["runs"][0]
    assert "crosses 4" in verdict(ISLAND, lanes=[lane | {"runs": [[start, (0, start[1]), finish]]}])
    assert "is broken" in verdict(ISLAND, lanes=[lane | {"runs": [[start, start], [finish, finish]]}])


@pytest.mark.parametrize("name", ["an island", "a wall", "one way", "an enclave", "a blob"])
def test_a_terminal_is_true_to_a_shaped_board(name):
    board = MADE_UP[name][0]
    assert truth.faults(board, draw(board, 80, 20)) == []


def test_a_terminal_keeps_an_island_at_sea_and_in_its_place():
    board = squares(more=[(2, 9), (5, 9), (8, 9)], shapes={9: [box(420, 110, 80, 80)]})
    picture = draw(board, 80, 20)
    assert {(lane.start, lane.end) for lane in picture.lanes} >= {(2, 9), (5, 9), (8, 9)}
    assert max(picture.centres) == picture.centres[9]


def test_a_terminal_keeps_the_places_of_shapes_whose_borders_look_random():
    order = random.Random(0).sample(range(12), 12)
    board = replace(
        squares(4, 3),
        shapes=squares(
            4, 3, shapes={i: [box(p % 4 * 100, p // 4 * 100)] for i, p in enumerate(order)}
        ).shapes,
    )
    points = starting_points(board)
    assert sorted(range(12), key=lambda i: (round(points[i, 1], -2), points[i, 0])) == sorted(
        range(12), key=order.__getitem__
    )


def test_the_classic_board_and_a_grown_terminal_load_no_shapely():
    script = """if True:
        import sys
        from warlog.client.drawing import draw
        from warlog.client.drawing.outlines import outline
        from warlog.maps import classic, load_map
        outline(classic()), draw(classic(), 80, 20), draw(load_map("isles").board, 80, 20)
        assert not {"shapely", "PIL"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script], timeout=120, check=True)
