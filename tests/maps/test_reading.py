import codecs
import re
from pathlib import Path
from unicodedata import normalize

import pytest

from tests.maps.samples import CONQUEST, DOMINATION, TOML, edit, load, ring
from warlog.maps import load_map
from warlog.maps.build import Counts
from warlog.rules.board import MAX_COORDINATE, Continent, Territory, board_fault

VALLEYS = (
    Territory("Alder", "ALD", 0, (1, 5), (10, 10)),
    Territory("Birch Wood", "BWO", 0, (0, 2, 4), (50, 10)),
    Territory("Cœur", "COE", 0, (1, 3), (90, 10)),
    Territory("Dale", "DAL", 1, (2, 4), (90, 60)),
    Territory("Elm", "ELM", 1, (3, 5), (50, 60)),
    Territory("Fen", "FEN", 1, (0, 4), (10, 60)),
)
FILES = Path(__file__).with_name("files")
FORMATS = {"Domination": DOMINATION, "Conquest": CONQUEST, "TOML": TOML}

SAVED = {
    "utf-8-sig": lambda text: text.encode("utf-8-sig"),
    "cp1252": lambda text: text.encode("cp1252"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "decomposed": lambda text: normalize("NFD", text),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "crcrlf": lambda text: text.replace("\n", "\r\r\n"),
    "no final newline": str.rstrip,
    "copied from a chat": lambda text: f"```toml\n{text}```\n",
    "padded": lambda text: text.replace("\n", " \t\n  "),
}
TYPED = {
    "title": lambda text: "My map, by me\n[draft 2]\n\n" + text,
    "upper-case headings": lambda text: re.sub(r"\[(\w+)\]", lambda m: f"[ {m[1].upper()} ]", text),
    "trailing commas": lambda text: text.replace("\n", ",,\n"),
    "spaced commas": lambda text: text.replace(",", " , ").replace("=", " = "),
    "doubled commas": lambda text: text.replace(",", ",,"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "comments": lambda text: text.replace("\n", "\n ; note\n# note\n// note\n"),
    "sections reversed": lambda text: re.sub(
        r"(?s)\[.*", lambda m: "".join(reversed(re.split(r"(?=\[)", m[0]))), text
    ),
    "extra section": lambda text: text + "[Credits]\nThanks to all\n",
    "end-of-file mark": lambda text: text + "\x1a\0\0",
}


def assert_valleys(loaded):
    assert loaded.board.territories == VALLEYS
    assert loaded.board.continents == (Continent("Upper Land", 2), Continent("Côte", 3))
    assert (loaded.board.name, loaded.counts, loaded.warnings) == ("Valleys", Counts(6, 2, 7, 1), ())


@pytest.mark.parametrize("file", ["Valleys.map", "Valleys.toml", "Valleys"])
@pytest.mark.parametrize("kind", FORMATS)
def test_the_format_is_told_by_content(tmp_path, kind, file):
    loaded = load(tmp_path, FORMATS[kind], file)
    assert loaded.format == kind
    assert_valleys(loaded)


@pytest.mark.parametrize("name", ["€", "★", "Łódź", "北京"])
@pytest.mark.parametrize("kind", FORMATS)
def test_a_rare_character_does_not_disguise_utf_8(tmp_path, kind, name):
    assert load(tmp_path, FORMATS[kind].replace("Côte", name)).board.continents[1].name == name


def test_one_accent_does_not_make_utf_8_look_like_utf_16():
    loaded = load_map(str(FILES / "utf8-author.map"))
    assert (loaded.counts.territories, loaded.board.continents[0].name) == (42, "Nord")
    assert not any("was read as" in note for note in loaded.notes)


def test_a_russian_map_has_its_names_and_says_how_it_was_read():
    loaded = load_map(str(FILES / "windows-1251.map"))
    assert [territory.name for territory in loaded.board.territories[:3]] == ["Москва", "Тверь", "Казань"]
    assert any("was read as Windows-1251" in note for note in loaded.notes)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", "Łódź Kraków Gdańsk Poznań Wrocław Białystok"),
        ("cp1251", "Київ Львів Одеса Харків Дніпро Полтава"),
        ("cp1252", "Cádiz Córdoba Málaga León Ávila Logroño"),
        ("gb18030", "北京 上海 广东 四川 云南 山东"),
        ("cp932", "東京 大阪 北海道 京都 沖縄 ひろしま"),
        ("cp949", "서울 부산 대구 인천 광주 대전"),
    ],
)
def test_a_map_in_its_country_s_windows_encoding_has_its_names(tmp_path, encoding, names):
    board = load(tmp_path, ring(6, names.split().__getitem__).encode(encoding)).board
    assert [territory.name for territory in board.territories] == names.split()


@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_conquest_map_may_come_from_a_spreadsheet(tmp_path, separator):
    rows = (line + "," * (6 - line.count(",")) for line in CONQUEST.splitlines())
    assert_valleys(load(tmp_path, "\n".join(rows).replace(",", separator)))


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("kind", FORMATS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, kind, way):
    assert_valleys(load(tmp_path, SAVED[way](FORMATS[kind])))


@pytest.mark.parametrize("way", TYPED)
@pytest.mark.parametrize("kind", ["Domination", "Conquest"])
def test_a_file_reads_the_same_however_it_was_typed(tmp_path, kind, way):
    assert_valleys(load(tmp_path, TYPED[way](FORMATS[kind])))


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (DOMINATION, " red", ""),
        (DOMINATION, "_", " "),
        (DOMINATION, "Land 2 red", "Land +2 Light Blue"),
        (DOMINATION, "1 Alder 1 10 10", "1,Alder,1,10.2,10"),
        (DOMINATION, "1 Alder 1 10 10", "1 Alder upper_land 10 10 ; the capital"),
        (DOMINATION, "2 1 3 5", "2 1, 3\n2 5 5 2"),
        (CONQUEST, "Upper Land,Birch Wood,Fen", "UPPER LAND,birch_wood,FEN,Fen,Alder"),
        (CONQUEST, "Alder,10,10,Upper Land", '"Alder","10","10","Upper Land"'),
        (CONQUEST, "Côte=3", "Côte=3\ncôte=3"),
        (CONQUEST, "Elm,50,60,Côte,Dale,Fen", "Elm,50,60,Côte,Dale,Fen\nElm,50,60,Côte,Dale,Fen"),
    ],
)
def test_harmless_quirks_change_nothing(tmp_path, text, old, new):
    assert_valleys(load(tmp_path, edit(text, old, new)))


def test_ids_may_have_gaps(tmp_path):
    text = edit(DOMINATION, "6 Fen", "60 Fen").replace(" 6\n", " 60\n").replace("\n6 5", "\n60 5")
    assert_valleys(load(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "new"),
    [(DOMINATION, ""), (DOMINATION, " 50"), (CONQUEST, ""), (CONQUEST, ",,"), (CONQUEST, ",50,")],
)
def test_coordinates_may_be_missing(tmp_path, text, new):
    loaded = load(tmp_path, edit(text, " 50 60" if text is DOMINATION else ",50,60", new))
    assert loaded.board.territories[4] == Territory("Elm", "ELM", 1, (3, 5), None)
    assert "Without coordinates: Elm." in loaded.notes


def test_placeholder_coordinates_count_as_missing(tmp_path):
    board = load(tmp_path, re.sub(r"\d+,\d+", "0,0", CONQUEST)).board
    assert {territory.position for territory in board.territories} == {None}


def test_coordinates_are_brought_into_range(tmp_path):
    board = load(tmp_path, edit(CONQUEST, "Alder,10,10", "Alder,-10,-5")).board
    assert [territory.position for territory in board.territories[:2]] == [(0, 0), (60, 15)]
    board = load(tmp_path, edit(CONQUEST, "Alder,10,10", f"Alder,{5 * MAX_COORDINATE},10")).board
    assert [territory.position for territory in board.territories[:2]] == [(MAX_COORDINATE, 2), (10, 2)]


def test_zero_and_negative_bonuses_are_kept(tmp_path):
    board = load(tmp_path, CONQUEST.replace("=2", "=0").replace("=3", "=-3")).board
    assert [continent.bonus for continent in board.continents] == [0, -3]


def test_an_empty_continent_is_counted_but_pays_nobody(tmp_path):
    loaded = load(tmp_path, edit(CONQUEST, "Upper Land=2", "Void=9\nUpper Land=2"))
    assert (loaded.counts.continents, len(loaded.board.continents)) == (3, 2)
    assert loaded.board.territories == VALLEYS


def test_numbers_as_names_are_not_taken_for_coordinates(tmp_path):
    text = re.sub(r",\d+,\d+,Land", ",,,1", ring(6, str)).replace("Land", "1")
    territory = load(tmp_path, text).board.territories[2]
    assert (territory.name, territory.neighbours, territory.position) == ("2", (1, 3), None)


def test_duplicate_names_are_kept_apart(tmp_path):
    text = DOMINATION.replace("Dale", "Alder").replace("Elm", "ALDER").replace("Fen", "Alder_(2)")
    names = [territory.name for territory in load(tmp_path, text).board.territories]
    assert names == ["Alder", "Birch Wood", "Cœur", "Alder (3)", "ALDER (4)", "Alder (2)"]


def test_a_duplicate_conquest_name_means_the_one_that_answers(tmp_path):
    loaded = load(tmp_path, CONQUEST.replace("Dale", "Alder"))
    assert loaded.board.neighbours == tuple(territory.neighbours for territory in VALLEYS)
    assert loaded.warnings == ()


def test_a_duplicate_that_does_not_answer_is_the_nearest(tmp_path):
    text = edit(CONQUEST, "Fen,10,60,Côte,Elm,Alder", "Fen,10,60,Côte,Elm,Alder,Cœur").replace("Dale", "Cœur")
    loaded = load(tmp_path, text)
    assert loaded.board.neighbours[5] == (0, 3, 4)
    assert loaded.warnings == ('Several territories are called "Cœur"; "Fen" borders the nearest.',)


@pytest.mark.parametrize(
    "name",
    ["{}".format, "T{}".format, "Sector {}".format, lambda n: chr(0x4E00 + n), lambda n: f"{'x' * 90}{n}"],
)
def test_every_territory_of_the_largest_map_has_a_code_of_its_own(tmp_path, name):
    board = load(tmp_path, ring(1000, name)).board
    assert board_fault(board) is None
    bearers = {territory.name.casefold(): territory for territory in board.territories}
    for territory in board.territories:
        assert re.fullmatch("[A-Z][A-Z0-9]{0,3}", territory.code)
        assert bearers.get(territory.code.casefold(), territory) is territory


def test_a_code_is_never_the_name_of_another_territory(tmp_path):
    board = load(tmp_path, CONQUEST.replace("Fen", "ald")).board
    assert (board.territories[0].code, board.territories[5].code) == ("ALE", "ALD")


def test_control_codes_do_not_survive_in_names(tmp_path):
    board = load(tmp_path, CONQUEST.replace("Alder", "Al\x1b[31m\u202eder")).board
    assert board.territories[0].name == "Al der"


@pytest.mark.parametrize("mark", [";", "//", "# "])
def test_a_conquest_name_may_begin_like_a_comment(tmp_path, mark):
    text = re.sub("Dale|Elm|Fen|Côte", lambda name: mark + name[0], CONQUEST)
    loaded = load(tmp_path, f"{text}{mark}Gone,5,5,Upper Land,Alder\n")
    assert [territory.name for territory in loaded.board.territories[3:]] == [
        mark + name for name in ("Dale", "Elm", "Fen")
    ]
    assert (loaded.board.continents[1].name, loaded.counts) == (f"{mark}Côte", Counts(6, 2, 7, 1))


def test_a_long_file_is_judged_by_all_of_its_bytes(tmp_path):
    padding = f"; {'x' * 70}\n" * 3000

    assert load(tmp_path, padding + CONQUEST).board.territories[2].name == "Cœur"
