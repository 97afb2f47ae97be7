"""What a painted cell is made of: a glyph, and a pen with its colours."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

from rich.cells import split_graphemes
from rich.style import Style

from warlog.client.tui.palette import BLACK, WHITE, Look

_ASCII = str.maketrans(
    "▕▏▐▌▒▁▔▂▄▀─│╭╮╰╯═║╔╗╚╝◂▸▴▾»♛░·…↔→╱×",
    "||###_-#.'-|++++=H++++<>^v>!:.~=>/x",
)


class Pen(NamedTuple):
    colour: str
    ground: str
    bold: bool = False
    underline: bool = False


@lru_cache(maxsize=4096)
def glyphs(text: str, look: Look) -> tuple[str, ...]:
    """One item for each cell, so a wide character is followed by an empty string."""
    if text.isascii():
        return tuple(text)
    cells: list[str] = []
    for start, end, width in split_graphemes(text)[0]:
        if look.ascii:
            plain = unicodedata.normalize("NFKD", text[start].translate(_ASCII))[0]
            cells += [plain if plain.isascii() else "?"] * width
        elif width:
            cells += [text[start:end]] + [""] * (width - 1)
    return tuple(cells)


@lru_cache(maxsize=1024)
def style_of(pen: Pen, mono: bool) -> Style:
    underline = pen.underline or None
    if mono:
        # White is made by reversing, which survives the filters that take colours away.
        return Style(color=WHITE, bgcolor=BLACK, reverse=pen.ground == WHITE or None, underline=underline)
    return Style(color=pen.colour, bgcolor=pen.ground, bold=pen.bold or None, underline=underline)
