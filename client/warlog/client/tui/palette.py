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

# By colour: eight players, the neutral, and land that nobody has claimed.
_MARKS = "▲●■◆★▼♥♣○·"
_ASCII_MARKS = "^@$%*&{#~."


class Tone(IntEnum):
    DIM = 0
    PLAIN = 1
    BRIGHT = 2
    PALE = 3


# Each hue in true colour, then its four tones on a 256-colour terminal. Those are picked from the
# terminal's own colours, because rounding to the nearest makes players look alike. The owners' colours
# come from a search for the greatest distance with colour blindness. Some repeat a tone, since any
# other would come too near a rival's.
_HUES = (
    ("#fd720f", "#d75f00", "#ff5f00", "#ff8700", "#ffd7af"),
    ("#4d99ff", "#5f87d7", "#87afff", "#87afff", "#afd7ff"),
    ("#fde16d", "#d7af00", "#d7d700", "#ffd700", "#ffffaf"),
    ("#00c083", "#5fd787", "#5fd787", "#5fff87", "#afffd7"),
    ("#dcacff", "#af5fff", "#af5fff", "#d7afd7", "#d7d7ff"),
    ("#c0cdc4", "#878787", "#9e9e9e", "#a8a8a8", "#eeeeee"),
    ("#fb69bf", "#d75faf", "#d75faf", "#d75faf", "#ffd7ff"),
    ("#abedff", "#afd7d7", "#87ffff", "#d7ffff", "#afffff"),
    ("#a8a050", "#af875f", "#af875f", "#af875f", "#d7d787"),
    ("#ffffe2", "#ffffd7", "#ffffd7", "#ffffd7", "#ffffff"),
    # The rest only ever colour continents.
    ("#9ccc5a", "#87af00", "#87d700", "#afff5f", "#d7ffaf"),
    ("#f0ac54", "#d78700", "#ffaf5f", "#ffaf5f", "#ffd787"),
)
CONTINENT_HUES = (2, 0, 1, 4, 3, 6, 10, 11, 7, 8, 5)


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
