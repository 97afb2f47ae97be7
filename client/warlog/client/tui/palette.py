"""Colours and marks, and what becomes of them on a terminal that cannot show them all."""

import os
from enum import IntEnum
from functools import cache

from attrs import frozen
from rich.console import Console

SEA = "#10233a"
INK = "#080c12"
LANE = "#a9c4dc"
PANEL = "#0b111b"
KEY = "#ffd98a"
CAPTION = "#8fb0d0"
WHITE = "#ffffff"
BLACK = "#000000"
LOST = "#af0000"  # behind the label of land that the viewer has just lost
FOG, FOG_INK = "#444444", "#d0d0d0"  # both are among the 256 colours

# By colour: six players, the neutral, and land that nobody has claimed.
_MARKS = "▲●■◆★▼○·"
_ASCII_MARKS = "^@$%*&~."


class Tone(IntEnum):
    DIM = 0
    PLAIN = 1
    BRIGHT = 2
    PALE = 3


# Each hue in true colour, then its four tones on a 256-colour terminal. Those are picked from the
# terminal's own colours, because rounding to the nearest makes players look alike.
_HUES = (
    ("#f0784a", "#d75f00", "#ff875f", "#ffaf87", "#ffd7af"),
    ("#5aa9f0", "#5f87d7", "#5fafff", "#87d7ff", "#d7ffff"),
    ("#f2d55c", "#d7af00", "#ffd75f", "#ffff5f", "#ffffaf"),
    ("#3dbb94", "#00af5f", "#00d787", "#5fffaf", "#afffd7"),
    ("#d9a0e0", "#af87af", "#d787d7", "#d7afd7", "#ffd7ff"),
    ("#c4c9cf", "#b2b2b2", "#c6c6c6", "#e4e4e4", "#eeeeee"),
    ("#ab9a7e", "#87875f", "#af875f", "#afaf87", "#d7d7af"),
    ("#859bab", "#8787af", "#87afaf", "#87afd7", "#afd7d7"),
    # The rest only ever colour continents.
    ("#9ccc5a", "#87af00", "#87d75f", "#afff5f", "#d7ffaf"),
    ("#f088a4", "#d75f87", "#ff87af", "#ffafaf", "#ffd7d7"),
    ("#62d2dc", "#00afd7", "#00d7d7", "#5fffff", "#afffff"),
    ("#f0ac54", "#d78700", "#ffaf00", "#ffaf5f", "#ffd787"),
)
CONTINENT_HUES = (2, 0, 1, 4, 3, 9, 8, 11, 10, 6, 5)


@frozen(cache_hash=True)
class Look:
    """What the terminal can show."""

    mono: bool = False  # NO_COLOR, or 16 colours: white land and black ink
    ascii: bool = False
    true_colour: bool = True  # otherwise 256
    block_borders: bool = False  # level borders as block glyphs, for fonts whose underlines float

    def mark(self, colour: int | None) -> str:
        """Here and below, None is an owner whom the fog hides."""
        return "?" if colour is None else (_ASCII_MARKS if self.ascii else _MARKS)[colour]

    def colour(self, colour: int | None) -> str:
        """For a player's name on a panel."""
        return FOG_INK if colour is None else self.land(colour, Tone.PLAIN)

    def land(self, hue: int | None, tone: Tone) -> str:
        if self.mono:
            return WHITE
        if hue is None:
            return FOG
        return _toned(_HUES[hue][0], tone) if self.true_colour else _HUES[hue][1 + tone]


def detect_look(console: Console) -> Look:
    mono = console.no_color or console.color_system not in ("256", "truecolor")
    return Look(
        mono=mono,
        ascii=os.environ.get("WARLOG_ASCII", "") not in ("", "0") or not console.encoding.startswith("utf"),
        true_colour=console.color_system == "truecolor",
        # Text consoles have no underline at all, and without colours only the line shows a border.
        block_borders=mono or os.environ.get("WARLOG_BORDERS") == "blocks",
    )


@cache
def _toned(colour: str, tone: Tone) -> str:
    other, share = ((SEA, 0.2), (WHITE, 0.0), (WHITE, 0.15), (WHITE, 0.62))[tone]
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(int(own + (theirs - own) * share) for own, theirs in channels).hex()
