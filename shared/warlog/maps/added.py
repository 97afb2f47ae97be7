"""The maps that were added to a data folder. Each is one TOML file, and is called by its file's name."""

import os
import re
from pathlib import Path
from unicodedata import category, normalize

from attrs import frozen

from warlog.maps.build import LoadedMap
from warlog.maps.draft import NO_KEYS, PropertyKeys, suggest
from warlog.maps.dropped import clean_path
from warlog.maps.files import names_in
from warlog.maps.loading import bundled_names, load_map
from warlog.rules.errors import InputError
from warlog.rules.text import clean

MAX_ADDED_MAPS = 50

_LONGEST_NAME = 40
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")


def map_name(text: str) -> str:
    """Words in any script, joined by hyphens. It is safe as a file's name, and is no bundled map's."""
    letters = (c if category(c)[0] in "LMN" else " " for c in normalize("NFKC", text).lower())
    name = "-".join("".join(letters).split())[:_LONGEST_NAME].rstrip("-") or "map"
    return f"{name}-2" if name in bundled_names() or _WINDOWS_DEVICE.fullmatch(name) else name


def may_name_added_map(typed: str) -> bool:
    """Not if it is a path, or names a bundled map or a file."""
    is_file = os.path.isfile(typed)  # noqa: PTH113 (pathlib raises on an odd name)
    return bool(typed.strip()) and not (
        is_file or re.search(r"[./\\]", typed) or typed.casefold() in bundled_names()
    )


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

    def load(self, name_or_path: str, keys: PropertyKeys = NO_KEYS) -> LoadedMap:
        """A bundled map, or else a file, or else an added map. Raises InputError if it cannot be played."""
        typed = clean_path(name_or_path)
        if may_name_added_map(typed):
            files = self.files()
            if path := files.get(map_name(typed)):
                return load_map(str(path), keys)
            if hint := suggest(typed, [*bundled_names(), *files], ""):
                raise InputError(f'There is no map or file called "{clean(typed)}". {hint}')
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
