import pytest
from attrs import evolve as replace

from tests.client.drawing.truth import faults
from warlog.client.drawing import draw, fixed_picture
from warlog.client.drawing.picture import Lane, Portal
from warlog.maps import classic
from warlog.rules.board import reachable
from warlog.rules.state import with_item

SIZES = [(80, 20), (120, 28), (180, 40)]
CODES = {territory.code: index for index, territory in enumerate(classic().territories)}


@pytest.mark.parametrize("size", SIZES)
def test_58_edges_and_25_lanes_make_the_83_borders(size):
    picture = draw(classic(), *size)
    assert (picture.width, picture.height) == size
    assert faults(classic(), picture) == []
    assert len(picture.lanes) == 25
    assert len(faults(classic(), replace(picture, lanes=()))) == 2 * 25


@pytest.mark.parametrize(
    ("window", "width"),
    [((179, 60), 120), ((300, 39), 120), ((120, 27), 80), ((40, 10), 80), ((300, 90), 180)],
)
def test_the_largest_grid_that_fits_is_used(window, width):
    assert draw(classic(), *window).width == width


@pytest.mark.parametrize("size", SIZES)
def test_arrow_keys_lead_everywhere(size):
    picture = draw(classic(), *size)
    moves = [[picture.towards(t, *way) for way in ((1, 0), (-1, 0), (0, 1), (0, -1))] for t in range(42)]
    assert all(len(reachable(moves, start)) == 42 for start in range(42))
    assert picture.towards(CODES["ALA"], 1, 0) in (CODES["NWT"], CODES["ALB"])
    assert picture.towards(CODES["ALA"], -1, 0) == CODES["ALA"]
    assert picture.towards(CODES["PER"], 0, 1) == CODES["ARG"]


@pytest.mark.parametrize("change", [{"name": "Atlantis"}, {"neighbours": (1, 3, 41)}, {"continent": 1}])
def test_an_edited_board_that_claims_the_classic_drawing_is_grown_instead(change):
    territories = with_item(classic().territories, 0, replace(classic().territories[0], **change))
    assert fixed_picture(replace(classic(), territories=territories), 80, 20) is None


def test_the_checker_catches_each_kind_of_lie():
    picture = draw(classic(), 80, 20)
    alaska, peru = CODES["ALA"], CODES["PER"]
    smudged = with_item(picture.pixels, 1, with_item(picture.pixels[1], 7, peru))
    first = picture.lanes[1]
    wrong_way = with_item(picture.lanes, 1, replace(first, one_way=True))
    portals = (Portal(alaska, peru, (3, 3), "↔1"), Portal(peru, alaska, (17, 15), "↔1"))

    def verdict(**changes):
        return " ".join(faults(classic(), replace(picture, **changes)))

    assert f"{peru} touches {alaska}" in verdict(pixels=smudged)
    assert f"border {first.end}-{first.start} is not shown" in verdict(lanes=wrong_way)
    assert "lands elsewhere" in verdict(lanes=(*picture.lanes, Lane(alaska, peru, first.cells)))
    assert f"border {alaska}-{peru} is invented" in verdict(portals=portals)
    assert "does not fit" in verdict(labels=with_item(picture.labels, 0, replace(picture.labels[0], row=0)))
