"""Shapes in a board, in TOML, and in the pictures of Domination and Conquest maps."""

import math
import os
import random

import msgpack
import pytest
import shapely
from attrs import evolve as replace
from PIL import Image, ImageDraw

from tests.maps.samples import COMMUNITY, TOML, edit, load
from tests.maps.towns import (
    BOXES,
    PICTURED_CONQUEST,
    PICTURED_DOMINATION,
    conquest_picture,
    domination_picture,
)
from warlog.maps import load_map
from warlog.maps.geometry.polygons import land_of
from warlog.maps.shapes import pack_shapes, shapes_of
from warlog.maps.toml_writer import to_toml
from warlog.rules.board import MAX_SHAPE_BYTES, board_fault
from warlog.rules.errors import InputError

UNITS = 6  # for each pixel
FORMATS = {
    "Domination": (PICTURED_DOMINATION, "valleys.gif", domination_picture),
    "Conquest": (PICTURED_CONQUEST, "valleys.bmp", conquest_picture),
}
each_format = pytest.mark.parametrize(("text", "name", "picture"), FORMATS.values(), ids=FORMATS)


def lands(board):
    return [land_of(shape) for shape in shapes_of(board)]


def with_shape(shape):
    return edit(TOML, "at = [10, 60]", f"shape = {shape}")


def test_toml_keeps_shapes_and_places_a_territory_by_its_own(tmp_path):
    loaded = load(tmp_path, with_shape(["0,40 30,40 30,70 0,70", " 5, 45  10 45 10,50"]))
    rings = [[(0, 40), (30, 40), (30, 70), (0, 70)], [(5, 45), (10, 45), (10, 50)]]
    assert shapes_of(loaded.board) == [[], [], [], [], [], rings]
    assert msgpack.unpackb(loaded.board.shapes)[5] == [[0, 40, 30, 0, 0, 30, -30, 0], [5, 45, 5, 0, 0, 5]]
    assert (loaded.shape_count, loaded.board.territories[5].position) == (1, (15, 55))
    assert lands(loaded.board)[5].area == 900 - 12.5
    assert load(tmp_path, to_toml(loaded.board)).board == loaded.board


def test_the_rings_of_two_territories_make_one_land():
    west, east = [(0, 0), (9, 0), (9, 9), (0, 9)], [(9, 0), (18, 0), (18, 9), (9, 9)]
    enclave = [(2, 2), (5, 2), (5, 5)]
    assert land_of([west, enclave, east, enclave]).equals(shapely.box(0, 0, 18, 9))


@pytest.mark.parametrize(
    "ring", ["0,0 5,5", "0,0 5,5 9", "0,0 5,5 -9,0", "0,0 5,5 9.5,0", "M0,0 5,5 9,0", [0, 0]]
)
def test_a_faulty_ring_is_refused_with_its_line(tmp_path, ring):
    with pytest.raises(
        InputError, match='line 14: each ring in the shape of "Fen" must be three or more points'
    ):
        load(tmp_path, with_shape([ring]))


def test_shapes_past_the_limit_are_simplified(tmp_path):
    turns = (2 * math.pi * step / 90_000 for step in range(90_000))
    points = ((500_000 + 400_000 * math.cos(turn), 500_000 + 400_000 * math.sin(turn)) for turn in turns)
    ring = " ".join(f"{x + n % 2 * 300:.0f},{y + n % 2 * 300:.0f}" for n, (x, y) in enumerate(points))
    loaded = load(tmp_path, with_shape([ring]))
    assert 0 < len(loaded.board.shapes) <= MAX_SHAPE_BYTES
    assert lands(loaded.board)[5].area == pytest.approx(math.pi * 400_000**2, rel=0.01)
    assert "The shapes were simplified to fit in 500 kB." in loaded.notes


TRIANGLE = [(0, 0), (9, 0), (0, 9)]


@pytest.mark.parametrize(
    "shapes",
    [
        b"\xc1",
        b"\x91" * 100_000,
        b"\xdd\xff\xff\xff\xff",
        pack_shapes([[TRIANGLE]] * 5),
        pack_shapes([[TRIANGLE[:2]]] * 6),
        pack_shapes([[[*TRIANGLE, (2**40, 0)]]] * 6),
        msgpack.packb([[[0, 0, 9, 0, -9, 9, 1]]] * 6),
    ],
    ids=range(7),
)
def test_shapes_that_make_no_sense_are_no_shapes(tmp_path, shapes):
    assert shapes_of(replace(load(tmp_path, TOML).board, shapes=shapes)) == [[]] * 6


@each_format
@pytest.mark.parametrize("scale", [1, 24])
def test_a_picture_gives_each_territory_its_shape(tmp_path, text, name, picture, scale):
    picture().resize((124 * scale, 84 * scale), Image.Resampling.NEAREST).save(tmp_path / name.upper())
    for x in (10, 50, 90):
        for y in (10, 60):
            text = text.replace(f",{x},{y},", f",{x * scale},{y * scale},")
    loaded = load(tmp_path, text)
    assert (loaded.shape_count, loaded.warnings, board_fault(loaded.board)) == (6, (), None)
    units = UNITS * scale / (1 if scale == 1 else 2)  # a large picture is scaled down
    for territory, land, box in zip(loaded.board.territories, lands(loaded.board), BOXES, strict=True):
        assert [edge / units for edge in land.bounds] == pytest.approx(box, abs=3)
        assert land.contains(shapely.Point(territory.position))
    assert load(tmp_path, to_toml(loaded.board)).board == loaded.board


def test_a_line_between_neighbours_is_closed_and_one_between_others_stays(tmp_path):
    narrower = [(left, top, right - 3, bottom - 3) for left, top, right, bottom in BOXES]
    domination_picture(narrower).save(tmp_path / "valleys.gif")
    conquest_picture().save(tmp_path / "valleys.bmp")
    for text in (
        edit(PICTURED_DOMINATION, "2 1 3 5", "2 1 3"),
        edit(PICTURED_CONQUEST, "Cœur,Elm\nC", "Cœur\nC"),
    ):
        alder, birch, _, _, elm, fen = lands(load(tmp_path, text).board)
        assert min(alder.intersection(other).length for other in (birch, fen)) > 30 * UNITS
        assert birch.distance(elm) > 2 * UNITS


def test_a_domination_point_outside_its_shape_is_moved_into_it(tmp_path):
    domination_picture().save(tmp_path / "valleys.gif")
    board = load(tmp_path, edit(PICTURED_DOMINATION, "Alder 1 10 10", "Alder 1 120 80")).board
    assert board.territories[0].position == pytest.approx((22 * UNITS, 22 * UNITS), abs=UNITS)


@each_format
def test_a_territory_that_the_picture_lacks_keeps_its_place(tmp_path, text, name, picture):
    picture(BOXES[:5]).save(tmp_path / name)
    loaded = load(tmp_path, text)
    assert (loaded.shape_count, loaded.board.territories[5].position) == (5, (10 * UNITS, 60 * UNITS))
    assert "Without a shape: Fen." in loaded.notes


def test_it_keeps_its_place_in_a_picture_that_is_scaled_down_too(tmp_path):
    domination_picture(BOXES[:5]).resize((124 * 16, 84 * 16)).save(tmp_path / "valleys.gif")
    board = load(tmp_path, edit(PICTURED_DOMINATION, "Fen 2 10 60", "Fen 2 160 960")).board
    assert board.territories[5].position == (80 * UNITS, 480 * UNITS)


def noise():
    return Image.frombytes("1", (800, 800), random.Random(1).randbytes(80_000))


def one_region():
    picture = Image.new("RGB", (124, 84), (0, 0, 255))
    ImageDraw.Draw(picture).rectangle((2, 2, 120, 80), fill="white")
    return picture


UNUSABLE = {
    "it is damaged, or is no BMP, GIF, JPEG or PNG picture.": lambda path: path.write_text("<svg/>"),
    "it shows only 0 of the 6 territories.": lambda path: one_region().save(path, "PNG"),
    "it is too large. The limit is 25 megapixels.": lambda path: Image.new("1", (5_001, 5_000)).save(
        path, "PNG"
    ),
    "it is a folder, pipe or device. Name an ordinary file.": lambda path: path.mkdir(),
}


@each_format
@pytest.mark.parametrize("why", UNUSABLE)
def test_an_unusable_picture_leaves_the_map_as_it_is_without_one(tmp_path, text, name, picture, why):
    without = load(tmp_path, text)
    assert f'The picture "{name}" is not used: it is not beside the map.' in without.notes
    UNUSABLE[why](tmp_path / name)
    loaded = load(tmp_path, text)
    assert (loaded.board, loaded.warnings) == (without.board, (f'The picture "{name}" is not used: {why}',))


def test_other_pictures_that_are_of_no_use(tmp_path):
    noise().save(tmp_path / "valleys.bmp")
    assert "too much fine detail" in load(tmp_path, PICTURED_CONQUEST).warnings[0]
    Image.linear_gradient("L").save(tmp_path / "valleys.gif")
    assert "its colours are not the ids" in load(tmp_path, PICTURED_DOMINATION).warnings[0]
    conquest_picture().save(tmp_path / "valleys.bmp")
    os.truncate(tmp_path / "valleys.bmp", 2_000)
    assert "it is damaged" in load(tmp_path, PICTURED_CONQUEST).warnings[0]


@each_format
def test_a_picture_outside_the_folder_is_not_opened(tmp_path, text, name, picture):
    picture().save(tmp_path / name)
    (folder := tmp_path / "map").mkdir()
    for outside in (f"../{name}", f"..\\{name}", str(tmp_path / name)):
        loaded = load(folder, edit(text, name, outside))
        assert loaded.shape_count == 0 and loaded.warnings[0].endswith("it lies outside the map's folder.")


@pytest.mark.parametrize(
    "path", sorted(COMMUNITY.glob("pictured/*/*.map")), ids=lambda path: path.parent.name
)
def test_every_territory_of_a_real_picture_has_its_shape(path):
    loaded = load_map(str(path))
    assert (loaded.shape_count, loaded.warnings) == (loaded.counts.territories, ())
    assert len(loaded.board.shapes) < 150_000
    for territory, land in zip(loaded.board.territories, lands(loaded.board), strict=True):
        assert land.intersects(shapely.Point(territory.position))
