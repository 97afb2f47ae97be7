"""The text of a file that a person may have written, in whichever encoding their editor saved it."""

import re
from typing import NamedTuple
from unicodedata import normalize

from warlog.rules.errors import InputError

# Among all encodings, a short file often looks most like a rare one.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be",
    "cp1252", "cp1251", "cp1250", "gb18030", "cp932", "cp949",
)  # fmt: skip
_LINE_END = re.compile(r"\r{0,2}\n|\r")  # a file that was converted twice has a doubled CR


class Decoded(NamedTuple):
    text: str  # with every line ended by a line feed
    doubts: tuple[str, ...]  # for the user, if the encoding is a guess


def decode(data: bytes, shown: str) -> Decoded:
    """`shown` is what messages call the file."""
    import chardet  # slow to load, and a game on a bundled map does without it

    encoding = (
        chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=max(1, len(data)))["encoding"] or ""
    )
    try:
        text = data.decode(encoding)
    except (LookupError, UnicodeError):
        raise InputError(f"{shown} is not text in an encoding that warlog reads. Save it as UTF-8.") from None
    doubt = f"{shown} was read as {encoding}. If names look wrong, save it as UTF-8."
    is_certain = text.isascii() or encoding.lower().startswith("utf")
    text = normalize("NFC", _LINE_END.sub("\n", text.replace("\ufeff", "")))
    return Decoded(text, () if is_certain else (doubt,))
