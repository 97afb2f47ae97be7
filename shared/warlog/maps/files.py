"""Getting text out of files that were saved anywhere, by anything, and may not be what they seem."""

import codecs
import os
import re
import stat
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

from warlog.rules.board import MAX_TERRITORIES
from warlog.rules.errors import InputError
from warlog.rules.text import clean

MAX_BYTES = 4_000_000
MAX_LINES = 50_000

# UTF-32 first: its little-endian mark begins with that of UTF-16.
_WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Without a mark, wide text gives itself away by the zeros beside its ASCII characters.
_UNMARKED = {
    "utf-32-le": rb"(?:[^\0]\0\0\0){4}",
    "utf-32-be": rb"(?:\0\0\0[^\0]){4}",
    "utf-16-le": rb"(?:[^\0]\0){4}",
    "utf-16-be": rb"(?:\0[^\0]){4}",
}
_LINE_END = re.compile(rb"\r{0,2}\n|\r")  # a doubled CR comes of converting a file twice


def read_text(path: Path) -> str:
    """The text of an ordinary file of bounded size, with every line ended by a line feed."""
    shown = clean(str(path))
    try:
        # Looked at before it is opened, because opening a pipe or a device may never return.
        if not stat.S_ISREG(path.stat().st_mode):
            raise InputError(f"{shown} is a folder, pipe or device. Name an ordinary file.")
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{shown} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_BYTES or (text := decode(data)).count("\n") > MAX_LINES:
        raise InputError(
            f"{shown} is too large. The limits are {MAX_TERRITORIES:,} territories, "
            f"{MAX_LINES:,} lines and {MAX_BYTES // 1_000_000} MB."
        )
    return text


def decode(data: bytes) -> str:
    if encoding := _wide_encoding(data):
        data = data.decode(encoding, "replace").encode()
    # Line by line, since a file that two editors have touched may hold two encodings.
    lines = _LINE_END.split(data.replace(codecs.BOM_UTF8, b""), MAX_LINES + 1)
    return normalize("NFC", "\n".join(map(_decode_line, lines)))


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _WIDE_MARKS.items():
        if data.startswith(mark):
            return encoding
    for start in range(0, min(len(data), 400), 4):
        for encoding, pattern in _UNMARKED.items():
            if re.match(pattern, data[start : start + 16]):
                return encoding
    return None


def _decode_line(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")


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
