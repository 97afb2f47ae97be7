"""Line charts and bars that fit any terminal."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count, pairwise
from math import ceil, floor

from attrs import frozen
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from warlog.client.tui.palette import LANE, PANEL, Look
from warlog.rules.text import clean

_ASCII_FRAME = str.maketrans("─│┌┐└┘┤├┬┴┼", "-|+++++++++")
_QUARTERS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
_ROWS = 9


@frozen
class ChartLine:
    values: Sequence[float]  # it may stop short of the others
    colour: int  # in the palette


def colour_of(look: Look, colour: int) -> str:
    """A player's colour on a dark background, since the terminal's own may be white."""
    return "" if look.mono else f"{look.colour(colour)} on {PANEL}"


def badge(look: Look, colour: int, name: str) -> Text:
    return Text(f"{look.mark(colour)} {clean(name)}", colour_of(look, colour))


def bar(share: float, width: int, look: Look) -> str:
    if look.ascii:
        return "#" * round(share * width)
    whole, eighths = divmod(round(share * width * 8), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


def round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 ... that is enough."""
    return next(int(step) for power in count() for unit in (1, 2, 5) if (step := unit * 10**power) >= least)


def line_chart(
    title: str,
    xs: Sequence[int],
    lines: Sequence[ChartLine],
    width: int,
    look: Look,
    *,
    label: Callable[[int], str] = str,
    top: int = 1,
) -> RenderableType:
    """The scale takes in 0 and `top`. Rival lines end in their marks, or without colours are made of them."""
    low, high = min(0, *(min(line.values) for line in lines)), max(top, *(max(line.values) for line in lines))
    # Four gaps of two rows each, so that every tick falls on a row.
    unit = round_step((high - low) / 40)
    step = next(s for s in count(unit, unit) if (floor(low / s) + 4) * s >= high)
    y_ticks = [(floor(low / step) + n) * step for n in range(5)]
    x_step = round_step((xs[-1] - xs[0]) / max(1, width // 9))
    x_ticks = list(range(ceil(xs[0] / x_step) * x_step, xs[-1] + 1, x_step))
    margin = max(4, *(len(label(tick)) for tick in y_ticks))
    columns = max(2, width - margin - 2)

    def across(x: float) -> float:
        return 0.5 + (columns - 1) * (x - xs[0]) / max(1, xs[-1] - xs[0])

    def down(y: float) -> float:
        return 0.5 + (_ROWS - 1) * (y_ticks[-1] - y) / (4 * step)

    cells = [[Text(" ")] * columns for _ in range(_ROWS)]
    marked = look.ascii or (look.mono and len(lines) > 1)
    ends: list[tuple[int, int, int]] = []
    for line in lines:
        points = [(across(x), down(y)) for x, y in zip(xs, line.values, strict=False)]
        for (column, row), quarters in _quarters(points).items():
            glyph = look.mark(line.colour) if marked else _QUARTERS[quarters]
            cells[row][column] = Text(glyph, colour_of(look, line.colour))
        ends.append((int(points[-1][0]), int(points[-1][1]), line.colour))
    taken: set[tuple[int, int]] = set()
    for end, row, colour in ends if len(lines) > 1 else ():
        # Lines that end level have their marks side by side.
        column = next((x for x in range(end, -1, -1) if (x, row) not in taken), end)
        taken.add((column, row))
        cells[row][column] = Text(look.mark(colour), colour_of(look, colour))

    ruler, numbers = ["─"] * columns, ""
    for tick in x_ticks:
        ruler[column := int(across(tick))] = "┬"
        start = min(margin + 1 + column - (len(str(tick)) - 1) // 2, width - len(str(tick)))
        numbers = f"{numbers:{start}}{tick}"
    rows = [Text(f"{'':{margin}}┌{'─' * columns}┐")]
    for row, drawn in enumerate(cells):
        axis = f"{'':{margin}}│" if row % 2 else f"{label(y_ticks[4 - row // 2]):>{margin}}┤"
        rows.append(Text.assemble(axis, *drawn, "│"))
    rows += [Text(f"{'':{margin}}└{''.join(ruler)}┘"), Text(f"{numbers:{width}}")]
    picture = Text("\n", "" if look.mono else f"{LANE} on {PANEL}", no_wrap=True).join(rows)
    if look.ascii:
        picture.plain = picture.plain.translate(_ASCII_FRAME)
    return Group(Text(f"     {title}", "bold", no_wrap=True, overflow="crop"), picture)


def _quarters(points: Sequence[tuple[float, float]]) -> dict[tuple[int, int], int]:
    """By column and row, which quarters of a cell a line passes through, as a place in `_QUARTERS`."""
    found = defaultdict[tuple[int, int], int](int)
    for (x, y), (next_x, next_y) in pairwise([points[0], *points]):
        steps = max(abs(int(2 * next_x) - int(2 * x)), abs(int(2 * next_y) - int(2 * y)), 1)
        for n in range(1, steps + 1):
            column, right = divmod(int(2 * (x + (next_x - x) * n / steps)), 2)
            row, lower = divmod(int(2 * (y + (next_y - y) * n / steps)), 2)
            found[column, row] |= 1 << right + 2 * lower
    return found


def chart_width(width: int, least: int) -> int:
    """Half the page, if that gives a chart the `least` that it needs."""
    return half if (half := (width - 1) // 2) >= least else max(width, 20)


def chart_grid(charts: Sequence[RenderableType], each: int, width: int) -> RenderableType:
    """Two to a row where they fit."""
    if 2 * each >= width:
        return Group(*charts)
    grid = Table.grid(Column(width=each + 1), Column(width=each))
    for start in range(0, len(charts), 2):
        grid.add_row(*charts[start : start + 2])
    return grid
