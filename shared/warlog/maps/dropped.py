"""Removes the quotes and escapes that a terminal adds to a dropped or pasted path."""

import os
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path

# PowerShell puts "&" in front, and doubles a quote that is part of the name.
_QUOTED = re.compile(r"""(?:&\s*)?(?:'((?:[^']|'')*)'|"([^"]*)"|[“‘](.*)[”’])""")


def clean_path(typed: str) -> str:
    """The path without them, unless a file exists under exactly the typed name."""
    if os.path.lexists(typed):
        return typed
    text = typed.strip().removeprefix("\u202a")  # which Windows' Properties window copies with a path
    if quoted := _QUOTED.fullmatch(text):
        text = (quoted[1] or "").replace("''", "'") or quoted[2] or quoted[3] or ""
    elif sys.platform != "win32" and ("\\" in text or text.startswith("'")):
        with suppress(ValueError):
            (text,) = shlex.split(text)
    if address := re.fullmatch(r"file:(?://(?:localhost)?)?(/.*)", text, re.IGNORECASE):
        from urllib.request import url2pathname  # slow to load

        with suppress(OSError, ValueError):
            text = url2pathname(address[1])
    with suppress(RuntimeError, ValueError):  # there is no such user
        text = str(Path(text).expanduser()) if text.startswith("~") else text
    return text
