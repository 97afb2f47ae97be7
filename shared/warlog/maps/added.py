"""The maps that were added to a data folder. Each is one TOML file, and is called by its file's name."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from unicodedata import category, normalize

from attrs import frozen

from warlog.maps.build import LoadedMap
from warlog.maps.draft import NO_KEYS, PropertyKeys, suggest
from warlog.maps.dropped import clean_path
from warlog.maps.files import names_in
from warlog.maps.loading import bundled_names, load_map
from warlog.rules.errors import InputError
from warlog.rules.text import clean, listing

MAX_ADDED_MAPS = 50

_LONGEST_NAME = 40
_PATH_MARK = re.compile(r"[./\\]")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")


def map_name(text: str) -> str:
    """Words in any script, joined by hyphens. It is safe as a file's name, and is no bundled map's."""
    letters = (c if category(c)[0] in "LMN" else " " for c in normalize("NFKC", text).lower())
    name = "-".join("".join(letters).split())[:_LONGEST_NAME].rstrip("-") or "map"
    return f"{name}-2" if name in bundled_names() or _WINDOWS_DEVICE.fullmatch(name) else name


def bundled_name(typed: str) -> str | None:
    """Of the bundled map that has this name or title."""
    name = "-".join(typed.casefold().split())
    return name if name in bundled_names() else None


def may_name_added_map(typed: str) -> bool:
    """Not if it names a bundled map or a file."""
    is_file = os.path.isfile(typed)  # noqa: PTH113 (pathlib raises on an odd name)
    return bool(typed.strip()) and not (is_file or bundled_name(typed))


def name_meant(typed: str, titles: Mapping[str, str]) -> str | None:
    """`titles` are by name. An exact name comes first. Raises InputError if several maps may be meant."""
    if typed in titles:
        return typed
    as_name = None if _PATH_MARK.search(typed) else map_name(typed)
    as_title = clean(typed).casefold()
    meant = [name for name, title in titles.items() if name == as_name or title.casefold() == as_title]
    if meant[1:]:
        raise InputError(f'"{clean(typed)}" can mean several maps. Type {listing(meant, "or")}.')
    return meant[0] if meant else None


@frozen
class Contents:
    maps: dict[str, LoadedMap]  # by name
    faults: list[str]  # why each of the other files is left out


class AddedMaps:
    """It reads a file again only when that has changed. Reading can take seconds."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._read: dict[Path, tuple[object, LoadedMap | str]] = {}  # each with its file's stamp

    def files(self) -> dict[str, Path]:
        """By name. Of two files that would have one name, the first has it."""
        found: dict[str, Path] = {}
        for path in self._toml_files():
            found.setdefault(map_name(path.stem), path)
        return dict(sorted(found.items()))

    def contents(self) -> Contents:
        files = dict([*self.files().items()][:MAX_ADDED_MAPS])
        self._read = {path: self._read_if_changed(path) for path in files.values()}
        read = {name: self._read[path][1] for name, path in files.items()}
        faults = [each for each in read.values() if isinstance(each, str)]
        faults += [
            f"{clean(str(path))} has another map's name, or is over the limit of {MAX_ADDED_MAPS} maps."
            for path in self._toml_files()
            if path not in self._read
        ]
        return Contents({name: each for name, each in read.items() if isinstance(each, LoadedMap)}, faults)

    def find(self, typed: str) -> str | None:
        """The name of the map that has this name or title. A damaged file has only a name."""
        files = self.files()
        if typed in files:  # so no map has to be read
            return typed
        titles = {name: each.board.name for name, each in self.contents().maps.items()}
        return name_meant(typed, {name: titles.get(name, name) for name in files})

    def load(self, name_or_path: str, keys: PropertyKeys = NO_KEYS) -> LoadedMap:
        """A bundled map, or else a file, or else an added map. Raises InputError if it cannot be played."""
        typed = clean_path(name_or_path)
        if may_name_added_map(typed):
            files = self.files()
            if path := files.get(self.find(typed) or ""):
                return load_map(str(path), keys)
            if not _PATH_MARK.search(typed) and (hint := suggest(typed, [*bundled_names(), *files], "")):
                raise InputError(f'There is no map or file called "{clean(typed)}". {hint}')
        elif (name := bundled_name(typed)) and not os.path.isfile(typed):  # noqa: PTH113 (odd names)
            return load_map(name, keys)
        return load_map(name_or_path, keys)

    def _toml_files(self) -> list[Path]:
        """Hidden ones are those that editors and copying leave behind."""
        names = (name for name in names_in(self.folder) if not name.startswith("."))
        return [self.folder / name for name in names if name.lower().endswith(".toml")]

    def _read_if_changed(self, path: Path) -> tuple[object, LoadedMap | str]:
        try:
            status = path.stat()
        except OSError as error:
            return None, f"{clean(str(path))} cannot be read: {error.strerror}."
        stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if path in self._read and self._read[path][0] == stamp:
            return self._read[path]
        try:
            return stamp, load_map(str(path))
        except InputError as error:
            return stamp, str(error)
