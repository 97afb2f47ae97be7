import io
import random

import pytest
from attrs import evolve as replace
from rich.cells import cell_len
from rich.color import Color, ColorSystem
from rich.console import Console

from tests.client.drawing.boards import board_of, lattice
from warlog.client.drawing import draw
from warlog.client.presentation.core.scene import Scene
from warlog.client.tui.board.paint import Painter, Window
from warlog.client.tui.board.pens import glyphs
from warlog.client.tui.board.still import still
from warlog.client.tui.palette import INK, Look, Tone, detect_look
from warlog.maps import classic

CODES = {territory.code: index for index, territory in enumerate(classic().territories)}
NAF, BRA, EGY = CODES["NAF"], CODES["BRA"], CODES["EGY"]
CALM = Scene(classic(), tuple(t % 6 for t in range(42)), (3,) * 42)
ATTACK = replace(CALM, source=NAF, targets=((BRA, "a"), (EGY, "s")), chosen=BRA)
COLOUR, MONO = Look(), Look(mono=True, block_borders=True)
ASCII = Look(mono=True, ascii=True, block_borders=True)
SIZES = [(80, 20), (120, 28), (180, 40)]


def painted(scene, size=(80, 20), look=COLOUR):
    painter = Painter(scene.board, draw(scene.board, *size), look)
    painter.show(scene)
    return painter


def rows(painter):
    return [painter.row(row) for row in range(painter.picture.height)]


def lines(painter):
    return ["".join(segment.text for segment in row) for row in rows(painter)]


def style_of(painter, text):
    [style] = {segment.style for row in rows(painter) for segment in row if text in segment.text}
    return style


def random_scene(board, rng):
    count = len(board.territories)
    source, chosen, cursor, *some = rng.sample(range(count), 12)
    return Scene(
        board,
        colours=tuple(rng.randrange(10) for _ in range(count)),
        armies=tuple(rng.choice((0, 1, 25, 999, 1000, 99_999, 12_345_678)) for _ in range(count)),
        source=rng.choice((source, None)),
        targets=tuple(zip((chosen, *some[:2]), ("a", "", "d"), strict=True))[: rng.randrange(4)],
        chosen=chosen,
        cursor=rng.choice((source, chosen, cursor)),
        path=tuple(rng.sample(range(count), rng.choice((0, 11)))),
        flash=tuple(some[2:4]),
        capitals=(source, chosen, cursor),
        by_continent=rng.random() < 0.3,
    )


def test_a_plan_marks_each_stack_and_numbers_every_branch():
    moves = ("NAF", "BRA"), ("BRA", "PER"), ("BRA", "VEN"), ("NAF", "BRA"), ("SIA", "IND"), ("JPN", "JPN")
    plan = tuple((CODES[source], CODES[target]) for source, target in moves)
    shown = "".join(lines(painted(replace(CALM, plan=plan))))
    for label in ("»NAF", "1BRA", "2PER", "3VEN", "»SIA", "4IND", "»JPN"):
        assert label in shown


def test_an_attack_is_marked_as_designed():
    compact, medium = painted(ATTACK), painted(ATTACK, (120, 28))
    assert style_of(compact, "»NAF").bgcolor.name == style_of(compact, "sEGY").bgcolor.name == INK
    assert style_of(compact, "aBRA").bgcolor.name == style_of(medium, " a ▼3 ").bgcolor.name == "#ffffff"
    assert style_of(medium, "Alaska").bgcolor.name == "#cd6217"
    assert style_of(painted(CALM, (120, 28)), "Alaska").bgcolor.name == "#fd720f"
    assert style_of(medium, "Egypt").bgcolor.name == "#26c995"
    assert lines(compact)[1].startswith("◂═") and lines(compact)[1].endswith("═▸")
    assert {s.style.color.name for s in medium.row(19) if "════" in s.text} == {"#ffffff"}


def test_a_key_stands_apart_from_a_code_that_it_would_run_into():
    board = lattice(3, 2, name="{}".format, code="t{}".format)
    scene = Scene(board, (0,) * 6, (3,) * 6, source=0, targets=((1, "a"),))
    assert "a 1" in "".join(lines(painted(scene)))


def test_the_cursor_dims_nothing():
    assert style_of(painted(replace(CALM, cursor=NAF)), "ALA").bgcolor.name == "#fd720f"


@pytest.mark.parametrize("look", [COLOUR, MONO, ASCII])
@pytest.mark.parametrize("wide", [False, True])
def test_repainting_matches_painting_afresh_and_keeps_the_layout(look, wide):
    board = lattice(5, 3, name="東京都の島々{}".format, code="東{}".format) if wide else classic()
    rng = random.Random(1)
    painter = painted(random_scene(board, rng), look=look)
    for _ in range(8):
        scene, before = random_scene(board, rng), rows(painter)
        stale = painter.show(scene)
        assert rows(painter) == rows(painted(scene, look=look))
        assert {row for row, segments in enumerate(rows(painter)) if segments != before[row]} <= stale
        assert {cell_len(line) for line in lines(painter)} == {painter.picture.width}
        assert not look.ascii or all(line.isascii() for line in lines(painter))


@pytest.mark.parametrize("look", [COLOUR, MONO])
def test_a_moving_window_shows_its_part_of_the_whole_picture(look):
    def cells(row):
        return [(glyph, segment.style) for segment in row for glyph in glyphs(segment.text, look)]

    board, rng = lattice(8, 6, name="東京都{}".format, code="東{}".format), random.Random(2)
    painter = painted(random_scene(board, rng), look=look)
    for _ in range(12):
        left, top = rng.randrange(painter.picture.width - 30), rng.randrange(painter.picture.height - 8)
        window = Window(range(left, left + 30), range(top, top + 8))
        for scene in (random_scene(board, rng), random_scene(board, rng)):
            painter.show(scene, window)
            whole = painted(scene, look=look)
            for row in window.rows:
                shown = cells(painter.row(row))
                assert len(shown) == 30
                assert shown[1:-1] == cells(whole.row(row))[left + 1 : left + 29]


def test_a_change_of_armies_repaints_only_its_label():
    assert painted(CALM).show(replace(CALM, armies=(4,) + (3,) * 41)) == {1, 2}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(("armies", "spellings"), [(999, ["▲999"]), (54_321, ["▲54321", "▲54k"])])
def test_every_count_is_shown_whole_beside_its_key_and_crown(size, armies, spellings):
    everywhere = tuple(range(42))
    scene = Scene(classic(), (0,) * 42, (armies,) * 42, targets=tuple((t, "§") for t in everywhere))
    text = "\n".join(lines(painted(replace(scene, capitals=everywhere), size)))
    assert sum(map(text.count, spellings)) == text.count("§") == text.count("♛") == 42


@pytest.mark.parametrize("size", SIZES)
def test_without_colour_every_state_looks_different(size):
    painter = painted(CALM, size, MONO)
    for territory in range(42):
        seen = []
        for change in (
            {},
            {"source": territory},
            {"cursor": territory},
            {"flash": (territory,)},
            {"targets": ((territory, "a"),)},
            {"targets": ((territory, "a"),), "chosen": territory},
            {"targets": ((territory, "a"),), "cursor": territory},
        ):
            painter.show(replace(CALM, **change))
            seen.append(tuple((s.text, s.style.reverse) for row in rows(painter) for s in row))
        assert len(set(seen)) == len(seen), classic().territories[territory].name
    assert not any(segment.style.bold for row in rows(painter) for segment in row)


def test_block_borders_leave_few_underlines():
    def underlined(look):
        painter = painted(CALM, (180, 40), look)
        return sum(len(s.text) for row in rows(painter) for s in row if s.style.underline)

    assert underlined(Look(block_borders=True)) < underlined(COLOUR) / 20


def test_a_one_way_lane_points_at_its_end():
    ring = [(0, 1), (1, 2), (2, 5), (5, 4)], [(0, 0), (0, 9), (9, 9), (18, 0), (27, 0), (27, 9)]
    board = board_of(6, *ring, one_way=[(4, 3), (3, 0)])
    painter = painted(Scene(board, (0,) * 6, (1,) * 6))
    arrows = {"◂": (-1, 0), "▸": (1, 0), "▴": (0, -1), "▾": (0, 1)}
    pointed_at = [
        painter.picture.territory_at(x + arrows[glyph][0], y + arrows[glyph][1])
        for y, line in enumerate(lines(painter))
        for x, glyph in enumerate(line)
        if glyph in arrows
    ]
    assert sorted(pointed_at) == [0, 3]


@pytest.mark.parametrize("look", [COLOUR, None])
def test_a_still_too_wide_for_the_terminal_comes_in_panels(look):
    text = still(classic(), 50, look=look).plain
    assert max(map(cell_len, text.splitlines())) == 50
    assert "Part 2 of 2" in text
    assert all(code in text for code in CODES)


def test_names_are_never_markup():
    assert "[b]7" in still(lattice(4, 3, name="[b]{}".format), 80, 20, COLOUR).plain


def test_256_colours_keep_every_owner_apart_in_every_tone():
    owners = {}
    for colour in range(10):
        for tone in Tone:
            number = (
                Color.parse(Look(true_colour=False).land(colour, tone))
                .downgrade(ColorSystem.EIGHT_BIT)
                .number
            )
            assert owners.setdefault(number, colour) == colour


@pytest.mark.parametrize("look", [COLOUR, Look(true_colour=False)])
def test_labels_have_a_contrast_of_five_to_one(look):
    def luminance(colour):
        linear = [((channel + 0.055) / 1.055) ** 2.4 for channel in Color.parse(colour).triplet.normalized]
        return 0.05 + sum(share * part for share, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    fills = [look.land(hue, tone) for hue in range(12) for tone in Tone]
    assert [fill for fill in fills if luminance(fill) / luminance(INK) < 4.95] == []


@pytest.mark.parametrize(
    ("system", "environment", "encoding", "expected"),
    [
        ("truecolor", {}, "utf-8", COLOUR),
        ("256", {"WARLOG_BORDERS": "blocks"}, "utf-8", Look(true_colour=False, block_borders=True)),
        ("standard", {}, "utf-8", replace(MONO, true_colour=False)),
        ("truecolor", {"NO_COLOR": "1"}, "utf-8", MONO),
        ("truecolor", {"WARLOG_ASCII": "1"}, "utf-8", Look(ascii=True)),
        ("truecolor", {}, "cp1252", Look(ascii=True)),
    ],
)
def test_the_look_follows_the_terminal(monkeypatch, system, environment, encoding, expected):
    for name in ("NO_COLOR", "WARLOG_ASCII", "WARLOG_BORDERS"):
        monkeypatch.setenv(name, environment.get(name, ""))
    console = Console(file=io.TextIOWrapper(io.BytesIO(), encoding), color_system=system)
    assert detect_look(console) == expected
