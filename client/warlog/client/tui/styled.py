"""Small pieces of styled text. Nothing here parses markup, so names and chat stay what they are.

Pieces are cached and shared, so copy one before changing it.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import zip_longest

from rich.console import Console
from rich.style import Style
from rich.text import Span, Text

from warlog.client.presentation.core.actions import Action
from warlog.client.presentation.core.wording import Emphasis
from warlog.client.tui.palette import INK, KEY, LANE

TEXT = "#e6edf3"
DIM = "#8e9db0"
RULE = "#3a4a60"
RAISED = "#1c2a3d"
BAD = "#ff8f85"
GOOD = "#7fd8a8"
CARD = "#e8dfc0"
PRIVATE = "#ffafff"  # whispers and team chat
BLOCKS = " ▁▂▃▄▅▆▇█"

COLOURS = {
    Emphasis.STRONG: TEXT,
    Emphasis.QUIET: DIM,
    Emphasis.NOTE: KEY,
    Emphasis.GOOD: GOOD,
    Emphasis.BAD: BAD,
    Emphasis.CALM: LANE,
}
SCALE = Style(meta={"scale": True})  # a click on text in this style seeks to its place along that text

_MEASURE = Console()


def _in_style(text: str, style: Style | str) -> Text:
    return Text(text, spans=[Span(0, len(text), style)] if text else None)


@cache
def _bold(colour: str) -> Style:
    return Style(color=colour, bold=True)


@lru_cache(maxsize=1024)
def _clickable(action: Action) -> Style:
    return Style(meta={"action": action})


def dim(text: str) -> Text:
    return _in_style(text, DIM)


def strong(text: str, colour: str = TEXT) -> Text:
    return _in_style(text, _bold(colour))


def chip(text: str, colour: str) -> Text:
    """Reversed, so that it stands out without colours too."""
    return Text.assemble((text, Style(color=colour, bgcolor=INK, bold=True, reverse=True)))


def button(text: Text, action: Action) -> Text:
    clickable = text.copy()
    clickable.stylize(_clickable(action))
    return clickable


def fit(text: Text, width: int) -> Text:
    """Exactly this wide."""
    fitted = text.copy()
    if width <= 0:
        return Text()
    fitted.truncate(width, overflow="ellipsis", pad=True)
    return fitted


def wrapped(text: Text, width: int, most: int | None = None) -> list[Text]:
    """If it takes more than `most` lines, the last ends in an ellipsis."""
    lines = list(text.wrap(_MEASURE, max(2, width)))
    if most and len(lines) > most:
        del lines[most:]
        lines[-1].rstrip()
        lines[-1].truncate(width - 1)
        lines[-1].append("…")
    return lines


def clip(text: str, width: int) -> str:
    return fit(Text(text), width).plain.rstrip()


def first_fitting(width: int, options: Iterable[Text]) -> Text:
    """The last option, if none fits. Those after the first that fits are never made."""
    for option in options:
        if option.cell_len <= width:
            break
    return option


def spread(left: Text, right: Text, width: int) -> Text:
    return Text.assemble(fit(left, width - right.cell_len), right)


def with_ending(lines: Sequence[Text], ending: Text, width: int) -> list[Text]:
    """`ending` goes at the right of the last line, or on a line of its own if there is no room."""
    if lines[-1].cell_len + ending.cell_len + 2 > width:
        lines = [*lines, Text()]
    return [*lines[:-1], spread(lines[-1], ending, width)]


def joined(parts: Iterable[Text], gap: str = "  ") -> Text:
    return Text(gap).join(part for part in parts if part)


def heading(title: str, width: int, note: Text | None = None) -> Text:
    start = joined([strong(title, DIM), note or Text()], " ")
    return fit(Text.assemble(start, " ", ("─" * max(0, width - start.cell_len - 1), RULE)), width)


def side_by_side(columns: Sequence[tuple[Sequence[Text], int]], gap: int = 2) -> list[Text]:
    rows = zip_longest(*(lines for lines, _ in columns), fillvalue=Text())
    widths = [width for _, width in columns]
    return [Text(" " * gap).join(map(fit, row, widths)) for row in rows]


def block(share: float, row: int, rows: int) -> str:
    """One cell of a bar that is `share` of `rows` high; row 0 is the top."""
    eighths = max(round(share * rows * 8), share > 0.004)
    return BLOCKS[max(0, min(8, eighths - 8 * (rows - 1 - row)))]
