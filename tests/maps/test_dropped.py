"""A map's path as terminals and file managers hand it over."""

import shlex
import sys

import pytest

from tests.maps.samples import CONQUEST, load
from warlog.maps import load_map
from warlog.rules.errors import InputError

UNIX = pytest.mark.skipif(sys.platform == "win32", reason="there a backslash parts folders")
NAME = "Ann's café #2 (100%) & co.map"


def escaped(path):
    return "".join(f"\\{letter}" if letter in " '#()&" else letter for letter in str(path))


@pytest.mark.parametrize(
    "dropped",
    [
        pytest.param(str, id="bare"),
        pytest.param(lambda path: f" {path} ", id="padded"),
        pytest.param(lambda path: f'"{path}"', id="cmd"),
        pytest.param(lambda path: "& '" + str(path).replace("'", "''") + "' ", id="PowerShell"),
        pytest.param(lambda path: f"\u202a{path}", id="Properties window"),
        pytest.param(lambda path: f"“{path}”", id="chat"),
        pytest.param(lambda path: path.as_uri(), id="address"),
        pytest.param(lambda path: f"'{path.as_uri().replace('://', '://localhost')}'", id="quoted address"),
        pytest.param(lambda path: f"~/{path.name}", id="home"),
        pytest.param(lambda path: f'"~/{path.name}"', id="quoted home"),
        pytest.param(lambda path: escaped(path) + " ", id="macOS", marks=UNIX),
        pytest.param(lambda path: "~/" + escaped(path.name), id="completed", marks=UNIX),
        pytest.param(lambda path: "'" + str(path).replace("'", "'\\''") + "' ", id="GNOME", marks=UNIX),
        pytest.param(lambda path: shlex.quote(str(path)), id="shell", marks=UNIX),
    ],
)
def test_a_dropped_path_opens(tmp_path, monkeypatch, dropped):
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path))
    board = load(tmp_path, CONQUEST, NAME).board
    assert load_map(dropped(tmp_path / NAME)).board == board


def test_a_bundled_name_may_be_quoted():
    assert load_map('"isles"') == load_map("isles")


@UNIX
def test_a_name_that_only_looks_dropped_is_taken_at_its_word(tmp_path):
    (tmp_path / "a b.map").write_text("no map", encoding="utf-8")
    assert load(tmp_path, CONQUEST, "a\\ b.map").format == "Conquest"


def test_a_missing_file_is_named_without_its_quotes(tmp_path):
    load(tmp_path, CONQUEST, "my map.map")
    with pytest.raises(InputError, match=r'my mop\.map"\. Did you mean "my map\.map"'):
        load_map(f"& '{tmp_path / 'my mop.map'}'")
