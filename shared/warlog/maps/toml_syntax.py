"""What tomllib does not give: plain words for a syntax error, and the line of each key."""

import re
import tomllib
import unicodedata
from typing import Any

from warlog.maps.draft import Draft, character_name, is_invisible, quoted
from warlog.rules.text import clean

_KEY = r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|[\w-]++)"""
_DOTTED = rf"\s*+({_KEY}(?:\s*+\.\s*+{_KEY}){{0,3}})\s*+"
_HEADING, _ASSIGNMENT = re.compile(rf"\s*+(\[\[?){_DOTTED}\]"), re.compile(rf"{_DOTTED}=")

KeyPath = tuple[str | int, ...]


def parse_toml(draft: Draft, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+), column (\d+)", place)
        line, column = map(int, found.groups()) if found else (text.rstrip().count("\n") + 1, len(text))
        cause = _explain_character(text.split("\n")[line - 1], column - 1) or clean(cause[:120])
        raise draft.error(line, f"this is not valid TOML: {cause}.") from None


def _explain_character(line: str, at: int) -> str | None:
    """Explains a curly quote or an invisible character, for which tomllib's own message is confusing."""
    if line[at : at + 1].isascii() and (closing := re.search(r"\"[^\"“”]*+[“”]|'[^'\"’]*+’", line[:at])):
        at = closing.end() - 1  # a string opened with a straight quote and closed with a curly one
    here = line[at : at + 1]
    if re.fullmatch(r"\s*\[[\w.-]+ +", line[:at]) and here.isalnum():
        return 'a name with a space in it must stand in "quotes"'
    if here in ("", "\t") or (here.isascii() and here.isprintable()):
        return None
    if here.isalnum():
        return f'a name with {quoted(here)} in it must stand in "quotes"'
    if unicodedata.category(here) in ("Pi", "Pf") or here == "„":
        advice = 'Type a straight " in its place'
    elif here.isspace():
        advice = "Type an ordinary space in its place"
    else:
        advice = "Delete it" if is_invisible(here) else "Type the plain character in its place"
    return f"column {at + 1} has {character_name(here)}. {advice}"


def key_lines(text: str) -> dict[KeyPath, int]:
    """The first line of each table and key. tomllib does not report these."""
    lines: dict[KeyPath, int] = {}
    table: KeyPath = ()
    repeats: dict[KeyPath, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if heading := _HEADING.match(line):
            path = table = _keys(heading[2])
            if heading[1] == "[[":
                repeats[table] = repeats.get(table, -1) + 1
                path = table = (*table, repeats[table])
        elif assignment := _ASSIGNMENT.match(line):
            path = (*table, *_keys(assignment[1]))
        else:
            continue
        for length in range(len(path)):
            lines.setdefault(path[: length + 1], number)
    return lines


def _keys(dotted: str) -> KeyPath:
    return tuple(
        re.sub(r"\\(.)", r"\1", key[1:-1]) if key[0] in "\"'" else key for key in re.findall(_KEY, dotted)
    )
