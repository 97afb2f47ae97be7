"""Reads untrusted map files: bounded in size, in any common encoding, and only from the map's folder."""

import os
import re
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

from warlog.maps.decoding import Decoded, decode
from warlog.maps.foreign import refuse_foreign_format
from warlog.rules.board import MAX_TERRITORIES
from warlog.rules.errors import InputError
from warlog.rules.text import clean

MAX_BYTES = 4_000_000
MAX_LINES = 50_000
MAX_GEOJSON_BYTES = 50_000_000

_JSON = re.compile(rb"[\xef\xbb\xbf\xfe\xff\0\s]*+(?:\[[\0\s]*+)?\{")  # in any Unicode encoding


def read_text(path: Path) -> Decoded:
    """The text of an ordinary file of bounded size."""
    shown = clean(str(path))
    require_ordinary_file(path, shown)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_GEOJSON_BYTES + 1)
    except OSError as error:
        raise InputError(f"{shown} cannot be read: {error.strerror}.") from None
    if _JSON.match(data):
        if len(data) > MAX_GEOJSON_BYTES:
            limit = f"The limit for GeoJSON is {MAX_GEOJSON_BYTES // 1_000_000} MB."
            raise InputError(
                f"{shown} is too large. {limit} Simplify it, with mapshaper or QGIS for example."
            )
        return decode(data, shown)
    refuse_foreign_format(shown, data)
    if len(data) > MAX_BYTES or (decoded := decode(data, shown)).text.count("\n") > MAX_LINES:
        raise InputError(
            f"{shown} is too large. The limits are {MAX_TERRITORIES:,} territories, "
            f"{MAX_LINES:,} lines and {MAX_BYTES // 1_000_000} MB."
        )
    return decoded


def require_ordinary_file(path: Path, shown: str) -> None:
    """Opening a pipe or a device may never return."""
    if os.path.exists(path) and not path.is_file():  # noqa: PTH110 (pathlib raises where it may not look)
        raise InputError(f"{shown} is a folder, pipe or device. Name an ordinary file.")


def find_within(folder: Path, name: str) -> Path | None:
    """The file that a map calls `name`, in any letter case. Raises if that leads out of `folder`."""
    outside = InputError("it lies outside the map's folder.")
    wanted = PureWindowsPath(name)  # which takes both kinds of slash
    if wanted.anchor or ".." in wanted.parts:
        raise outside
    home = found = Path(os.path.realpath(folder))
    for part in wanted.parts:
        matches = [entry for entry in names_in(found) if _file_key(entry) == _file_key(part)]
        if not matches:
            return None
        found = Path(os.path.realpath(found / (part if part in matches else matches[0])))
        if not found.is_relative_to(home):
            raise outside
    return found


def names_in(folder: Path) -> list[str]:
    try:
        return sorted(entry.name for entry in folder.iterdir())
    except (OSError, ValueError):
        return []


def _file_key(name: str) -> str:
    return normalize("NFC", name).casefold()
