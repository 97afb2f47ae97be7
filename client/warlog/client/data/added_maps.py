"""Adding a map to the data folder, and removing one. `warlog.maps.added` reads them."""

from pathlib import Path

from attrs import evolve as replace, frozen

from warlog.log.codec import pack
from warlog.log.files import write_private
from warlog.maps import bundled_names, load_map
from warlog.maps.added import MAX_ADDED_MAPS, AddedMaps, bundled_name, map_name
from warlog.maps.build import LoadedMap
from warlog.maps.draft import suggest
from warlog.maps.files import MAX_BYTES, MAX_LINES
from warlog.maps.naming import distinct_names
from warlog.maps.toml_writer import to_toml
from warlog.protocol.limits import MAX_BOARD_BYTES
from warlog.rules.board import Board
from warlog.rules.errors import InputError, WarlogError


@frozen
class Addition:
    name: str
    board: Board
    is_new: bool  # not if it was there already


def add_map(folder: Path, wanted_name: str, loaded: LoadedMap, *, force: bool = False) -> Addition:
    """It is kept as TOML, which holds the shapes, cards and missions that came from any other files."""
    added, name = AddedMaps(folder), map_name(wanted_name)
    files, others = added.files(), added.contents().maps
    old = others.pop(name, None)
    taken = [each.board.name for each in (*map(load_map, bundled_names()), *others.values())]
    board = replace(loaded.board, name=distinct_names([*taken, loaded.board.name])[-1])
    if old and (old.board, old.description) == (board, loaded.description):
        return Addition(name, board, is_new=False)
    if name in files and not force:
        raise InputError(
            f"Another map is called {name}. Add --force to replace it, or --name NAME to keep both."
        )
    if name not in files and len(files) >= MAX_ADDED_MAPS:
        raise InputError(f"At most {MAX_ADDED_MAPS} maps can be added. `warlog map remove NAME` makes room.")
    text = to_toml(board, loaded.description).encode()
    if len(text) > MAX_BYTES or text.count(b"\n") > MAX_LINES or len(pack(board)) > MAX_BOARD_BYTES:
        raise InputError("That map is too large for a lobby. Simplify its shapes, or shorten its names.")
    try:
        write_private(files.get(name, folder / f"{name}.toml"), text)
    except OSError as error:
        raise _unwritable(folder, error) from None
    return Addition(name, board, is_new=True)


def remove_map(folder: Path, typed: str) -> str:
    """Returns its name. A game that has it keeps its own copy."""
    if bundled_name(typed):
        raise InputError(f"{typed} is a bundled map. Only an added one can be removed.")
    added = AddedMaps(folder)
    files, name = added.files(), added.find(typed)
    if name is None or name not in files:
        hint = suggest(typed, files, "`warlog map list` names them.")
        raise InputError(f'No added map is called "{typed}". {hint}')
    try:
        files[name].unlink()
    except OSError as error:
        raise _unwritable(folder, error) from None
    return name


def _unwritable(folder: Path, error: OSError) -> WarlogError:
    return WarlogError(f"{folder} cannot be written: {error.strerror}. --data moves the data folder.")
