import os
import re

import pytest
from hypothesis import given, settings, strategies as st

from tests.maps.samples import CARDS, CONQUEST, DOMINATION, TOML, edit, load, ring
from warlog.maps import classic, load_map
from warlog.maps.files import MAX_BYTES
from warlog.maps.toml_writer import to_toml
from warlog.rules.board import board_fault
from warlog.rules.errors import InputError
from warlog.rules.text import is_clean

BROKEN = [
    (DOMINATION, "3 2 4", "3 2 9", 22, '"Cœur" borders "9", an unknown territory. The ids in'),
    (DOMINATION, "3 2 4", "9 2 4", 22, 'borders of "9", an unknown id'),
    (DOMINATION, "Dale 2", "Dale 3", 15, '"Dale" lies in "3", an unknown continent. [continents] lists 2'),
    (DOMINATION, "Dale 2", "Dale 0", 15, "an unknown continent"),
    (DOMINATION, "Dale 2", "Dale Cote", 15, 'an unknown continent. Did you mean "Côte"?'),
    (DOMINATION, "Land 2", "Land two", 8, 'bonus of "Upper Land" is "two", not a whole number'),
    (DOMINATION, "Land 2", "Land 2.5", 8, '"2.5", not a whole number'),
    (DOMINATION, "Land 2", "Land 2,5", 8, '"2,5", not a whole number'),
    (DOMINATION, "Land 2 red", "Land", 8, "has no bonus"),
    (DOMINATION, "Land 2", "Land 5000", 8, "limit of 1,000"),
    (DOMINATION, "4 Dale", "2 Dale", 15, "id 2 is already used on line 13"),
    (DOMINATION, "4 Dale 2 90 60", "Dale", 15, '"Dale" is not a country'),
    (DOMINATION, "Dale 2 90", "Dale 2 9O", 15, 'coordinate "9O"'),
    (DOMINATION, "[borders]", "[bodres]", 19, 'Did you mean "borders"?'),
    (DOMINATION, "[countries]", "[contries]", 11, 'Did you mean "countries"?'),
    (DOMINATION, "\n\n[borders]", "\n7 Isle 2 95 99\n[borders]", 18, 'from "Isle" to "Dale"'),
    (CONQUEST, "Dale,Fen", "Dale,Fenn", 14, 'borders "Fenn", an unknown territory. Did you mean "Fen"?'),
    (CONQUEST, "Dale,Fen", "Dale,Atlantis", 14, "Add it to [Territories]"),
    (CONQUEST, "50,60,Côte", "50,60,Cote", 14, 'an unknown continent. Did you mean "Côte"?'),
    (CONQUEST, "50,60", "50,sixty", 14, 'coordinate "sixty"'),
    (CONQUEST, ",Côte,Dale,Fen", "", 14, "names no continent"),
    (CONQUEST, "=3", "=three", 6, '"three", not a whole number'),
    (CONQUEST, "=3", "", 6, "gives no bonus"),
    (CONQUEST, "=3", "=3\nCôte=4", 7, "another bonus on line 6"),
    (CONQUEST, "[Continents]\n", "", 7, "no [continents] section"),
    (CONQUEST, "\n\nDale", "\nP,1,1,Côte,Q\nQ,2,2,Côte\nDale", 12, '"P" and "Q" form an island'),
    (ring(5), "", "", 3, "the map has 5 territories. It needs 6"),
    (ring(1001), "", "", 1004, "too many territories. The limit is 1,000"),
    (CARDS, "", "", 1, "this is a cards file"),
    ("hello", "", "", 1, "this is not a map"),
    (TOML, '["Elm"] }\nElm', '["Elk"] }\nElm', 9, 'unknown territory. Did you mean "Elm"?'),
    (TOML, 'continent = "Côte"\n', 'continent = "Cote"\n', 13, 'unknown continent. Did you mean "Côte"?'),
    (TOML, "at = [10, 60]", "border = []", 14, 'Did you mean "borders"?'),
    (TOML, "at = [10, 60]", "at = [nan, 60]", 14, "must be two numbers"),
    (TOML, "at = [10, 60]", 'borders = "Elm"', 14, "must be a list"),
    (TOML, "at = [10, 60]", 'code = "1st"', 14, "is no code"),
    (TOML, "at = [10, 60]", 'code = "dale"', 12, 'already stands for "Dale"'),
    (TOML, "at = [10, 60]", "at = 10 60", 14, "not valid TOML"),
    (TOML, "at = [10, 60]", "at = " + "[" * 5000, 14, "not valid TOML"),
    (TOML, "at = [10, 60]", "at =\xa0[10, 60]", 14, "column 5 has the no-break space (U+00A0). Type an"),
    (TOML, "at = [10, 60]", "\u200bat = [10, 60]", 14, "column 1 has the zero width space (U+200B). Delete"),
    (TOML, "at = [10, 60]", "at = [−10, 60]", 14, "column 7 has the minus sign (U+2212). Type the plain"),
    (TOML, "at = [10, 60]", "code = “FN”", 14, "the left double quotation mark (U+201C). Type a straight"),
    (TOML, "at = [10, 60]", 'code = "FN”', 14, "column 11 has the right double quotation mark"),
    (TOML, "at = [10, 60]", 'code = "Fen’s" 3', 14, "not valid TOML: Expected newline"),
    (TOML, 'continent = "', "continent\xa0= “", 6, "no-break space"),
    (TOML, '"Côte" = 3', "Côte = 3", 3, 'a name with "ô" in it must stand in "quotes"'),
    (TOML, '["Birch Wood"', '["Birch\xa0Wood"', 6, "Only one of the two has the no-break space (U+00A0)."),
    (TOML, '["Birch Wood"', '["Birch Wood "', 6, "They differ in their spaces."),
    (DOMINATION, "\n\n[borders]", "\n7 Dale 2 95 99\n[borders]", 18, 'from "Dale" on line 18 to "Elm".'),
    (ring(6, lambda n: "AB"[n % 2]), "\nB,1", "\nIsle,9,9,Land\nB,1", 5, "a name of its own"),
    (TOML, "= 3", "= true", 3, "not a whole number"),
    (TOML, "[10, 60]", "[10, 60]\n[[missions]]\nterritories = 4\n[[missions]]\narmies = 0", 18, "from 1 to"),
]


@pytest.mark.parametrize(("text", "old", "new", "line", "cause"), BROKEN, ids=range(len(BROKEN)))
def test_a_broken_map_is_told_with_file_line_and_cause(tmp_path, text, old, new, line, cause):
    with pytest.raises(InputError) as caught:
        load(tmp_path, edit(text, old, new).replace("\n", "\r\n"))
    assert str(caught.value).startswith(f"{tmp_path / 'Valleys.map'}, line {line}: ")
    assert cause in str(caught.value)


def test_too_many_borders_are_refused(tmp_path):
    everyone = ",".join(f"T{n}" for n in range(150))
    with pytest.raises(InputError, match=r"too many borders\. The limit is 10,000"):
        load(tmp_path, ring(150).replace(",Land,", f",Land,{everyone},"))


@pytest.mark.parametrize("padding", [b" " * MAX_BYTES, b"\r" * 60_000], ids=["bytes", "lines"])
def test_a_huge_file_is_refused(tmp_path, padding):
    with pytest.raises(InputError, match=r"too large\. The limits are 1,000 territories"):
        load(tmp_path, CONQUEST.encode() + padding)


@pytest.mark.parametrize("name", ["empty.map", "empty.toml"])
def test_an_empty_file_is_called_that(tmp_path, name):
    with pytest.raises(InputError, match="the file is empty"):
        load(tmp_path, "\n", name)


def test_bytes_that_are_not_text_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"is not text in .* Save it as UTF-8"):
        load(tmp_path, b"\x81\xd8\xd8\xd8\xd8")


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="Name an ordinary file"):
        load_map(str(tmp_path))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_without_waiting_on_it(tmp_path):
    os.mkfifo(tmp_path / "pipe.map")
    with pytest.raises(InputError, match="Name an ordinary file"):
        load_map(str(tmp_path / "pipe.map"))


def test_a_mistyped_name_gets_a_suggestion(tmp_path):
    load(tmp_path, CONQUEST)
    with pytest.raises(InputError, match='Did you mean "classic"'):
        load_map("clasic")
    with pytest.raises(InputError, match=r'Did you mean "Valleys\.map"'):
        load_map(str(tmp_path / "valley"))


@pytest.mark.parametrize("name", ["", "a\0b/c", "x" * 5000, "~nobody-at-all/x.map"], ids=range(4))
def test_an_odd_name_is_only_an_unknown_one(name):
    with pytest.raises(InputError, match="There is no map or file"):
        load_map(name)


FULL_TOML = (
    TOML + '[cards]\nwild = 5\ncavalry = ["Elm"]\n[[missions]]\neliminate = 1\ncontinents = ["Côte"]\n'
)
PIECES = st.one_of(
    st.sampled_from([*'\n,=[]{}"*;_ 0127', "", "-1", "1.5", "9" * 30, "Elm", "Côte", "\x1b", "true", "[]"]),
    st.text(max_size=4),
).map(str.encode) | st.binary(max_size=3)


@st.composite
def mangled(draw, text):
    words = re.findall(rb"[\w\x80-\xff]+|[^\w]", text.encode())
    for _ in range(draw(st.integers(0, 4))):
        at = draw(st.integers(0, len(words)))
        words[at : at + draw(st.sampled_from([0, 1, 1, 1, 9]))] = [draw(PIECES | st.sampled_from(words))]
    return b"".join(words)


@pytest.mark.parametrize("text", [DOMINATION, CONQUEST, FULL_TOML], ids=["Domination", "Conquest", "TOML"])
@settings(max_examples=200)
@given(draws=st.data())
def test_a_mangled_map_is_playable_or_clearly_refused(tmp_path, text, draws):
    (tmp_path / "valleys.cards").write_bytes(draws.draw(mangled(CARDS)))
    try:
        loaded = load(tmp_path, draws.draw(mangled(text)))
    except InputError as error:
        assert re.fullmatch(r".*Valleys\.map(, line \d+:| is not text) .{15,400}", str(error))
        assert is_clean(str(error))
    else:
        assert board_fault(loaded.board) is None
        assert all(map(is_clean, loaded.warnings + loaded.notes))
        assert load(tmp_path, to_toml(loaded.board), "again.toml").board == loaded.board


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "[territories.Peru]",
            "[territories.Inca]",
            '"Peru" is unknown. If it is now "Inca", replace it all',
        ),
        ("Asia = 7", "Orient = 7", '"Asia" is unknown. If it is now "Orient", replace it all'),
        ("[territories.Peru]", "[territories.Old Peru]", 'a name with a space in it must stand in "quotes"'),
    ],
)
def test_renaming_in_a_converted_map_is_explained(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, edit(to_toml(classic()), old, new))


def test_a_border_that_is_deleted_at_one_end_only_is_noted(tmp_path):
    text = edit(
        to_toml(classic()),
        'borders = ["Peru", "Brazil"]\n\n[territories.Ice',
        'borders = ["Peru"]\n\n[territories.Ice',
    )
    assert load(tmp_path, text).notes == (
        "Listed at one end only, which still makes a border: Brazil – Argentina.",
    )


def test_a_note_passes_on_no_control_code(tmp_path):
    text = edit(to_toml(classic()), 'borders = ["Peru", "Brazil"]', 'borders = ["Peru"]')
    text = text.replace(".Argentina]", '."Argentina"]').replace("Argentina", "Arg\\u001b[2J")
    assert load(tmp_path, text).notes[0].endswith(": Brazil – Arg.")
