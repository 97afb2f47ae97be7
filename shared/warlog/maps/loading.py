"""From a name or a path to a board."""

import os
import re
from functools import cache
from pathlib import Path

from attrs import evolve as replace

from warlog.maps.build import LoadedMap, build
from warlog.maps.conquest import read_conquest
from warlog.maps.domination import read_domination
from warlog.maps.draft import NO_KEYS, Draft, PropertyKeys, error_at, suggest
from warlog.maps.dropped import clean_path
from warlog.maps.files import names_in, read_text
from warlog.maps.sections import split_sections
from warlog.maps.toml_reader import read_toml
from warlog.rules.board import Board
from warlog.rules.errors import InputError
from warlog.rules.text import clean

_BUNDLED = Path(__file__).with_name("bundled")
_CODE_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)  # around a map that was copied from a chat
_SUFFIXES = (".geojson", ".json", ".map", ".toml")
_LOOKS_LIKE_JSON = re.compile(r"\s*+(?:\[\s*+)?\{")
_LOOKS_LIKE_TOML = re.compile(
    r"^[ \t]*+\[territories\.|continent[^\w\n=]{0,20}+=[^\w\n]{0,20}?[\"'“„‘]", re.MULTILINE
)


def bundled_names() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.toml"))


def classic() -> Board:
    return _bundled("classic").board


def load_map(name_or_path: str, keys: PropertyKeys = NO_KEYS) -> LoadedMap:
    """A bundled map, or a file in any format that warlog reads. Raises InputError if it cannot be played."""
    name_or_path = clean_path(name_or_path)
    if name_or_path.casefold() in bundled_names():
        _refuse_keys(name_or_path, keys)
        return _bundled(name_or_path.casefold())
    path = Path(name_or_path)
    if not name_or_path or not os.path.lexists(path):  # unlike pathlib, it never raises on an odd name
        nearby = [name for name in names_in(path.parent) if name.casefold().endswith(_SUFFIXES)]
        hint = suggest(path.name, bundled_names() + nearby, "`warlog map list` names the maps.")
        raise InputError(f'There is no map or file called "{clean(name_or_path)}". {hint}')
    text, doubts = read_text(path)
    draft = _read(path, text, keys)
    draft.notes += doubts
    return _without_outdated_drawing(replace(build(draft, path.stem.replace("_", " ")), doubts=doubts))


@cache
def _bundled(name: str) -> LoadedMap:
    path = _BUNDLED / f"{name}.toml"
    return build(read_toml(str(path), path.read_text(encoding="utf-8")), name)


def _read(path: Path, text: str, keys: PropertyKeys) -> Draft:
    source, text = str(path), _CODE_FENCE.sub("", text)
    if not text.strip():
        raise error_at(source, 1, "this is not a map: the file is empty.")
    if _LOOKS_LIKE_JSON.match(text) or path.suffix.casefold() == ".geojson":
        from warlog.maps.geojson.reader import read_geojson  # it loads Shapely

        return read_geojson(path, text, keys)
    _refuse_keys(source, keys)
    if _LOOKS_LIKE_TOML.search(text):
        return read_toml(source, text)
    sections = split_sections(source, text)
    if "countries" in sections:
        return read_domination(sections, path)
    if "territories" in sections:
        return read_conquest(sections, path)
    if path.suffix.casefold() == ".toml":
        return read_toml(source, text)
    if "cards" in sections:
        raise error_at(
            source, sections.headings["cards"], "this is a cards file. Name its .map file instead."
        )
    raise sections.misspelling("countries", "territories") or error_at(
        source,
        1,
        "this is not a map: it has no [countries] or [Territories] section. "
        "Name a GeoJSON, Domination, Conquest or warlog TOML map.",
    )


def _refuse_keys(source: str, keys: PropertyKeys) -> None:
    if keys != NO_KEYS:
        raise InputError(f"--name-key and --continent-key are for GeoJSON, which {clean(source)} is not.")


def _without_outdated_drawing(loaded: LoadedMap) -> LoadedMap:
    """An edited copy of the classic map may no longer be what the classic drawing shows."""
    board = loaded.board
    if not board.drawing or (
        board.drawing == classic().drawing and _names_and_borders(board) == _names_and_borders(classic())
    ):
        return loaded
    note = "The drawing that it names does not show this map, so the picture is grown from the coordinates."
    return replace(loaded, board=replace(board, drawing=""), notes=(*loaded.notes, note))


def _names_and_borders(board: Board) -> list[tuple[str, str, int, tuple[int, ...]]]:
    return [(t.name, t.code, t.continent, t.neighbours) for t in board.territories]
