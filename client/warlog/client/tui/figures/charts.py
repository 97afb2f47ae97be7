"""Line charts and bars that fit any terminal."""

import threading
from collections.abc import Callable, Sequence
from itertools import count
from math import ceil, floor

from attrs import frozen
from rich.color import Color
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from warlog.client.tui.palette import Look

_ASCII_FRAME = str.maketrans("─│┌┐└┘┤├┬┴┼", "-|+++++++++")
_plotting = threading.Lock()  # plotext has one figure for the whole process


@frozen
class Line:
    values: Sequence[float]  # it may stop short of the others
    colour: int  # in the palette


def colour_of(look: Look, colour: int) -> str:
    """Without colours, the terminal's own: white may be its background."""
    return "" if look.mono else look.colour(colour)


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
    lines: Sequence[Line],
    width: int,
    look: Look,
    *,
    label: Callable[[int], str] = str,
    top: int = 1,
) -> RenderableType:
    """The scale takes in 0 and `top`. Where colours cannot tell lines apart, the players' marks do."""
    import plotext  # type: ignore[import-untyped]  # slow to load, and most odds need no chart

    low, high = min(0, *(min(line.values) for line in lines)), max(top, *(max(line.values) for line in lines))
    # Four gaps of two rows each, so that every tick falls on a row.
    unit = round_step((high - low) / 40)
    step = next(s for s in count(unit, unit) if (floor(low / s) + 4) * s >= high)
    y_ticks = [(floor(low / step) + n) * step for n in range(5)]
    x_step = round_step((xs[-1] - xs[0]) / max(1, width // 9))
    x_ticks = list(range(ceil(xs[0] / x_step) * x_step, xs[-1] + 1, x_step))
    marked = look.ascii or (look.mono and len(lines) > 1)

    with _plotting:
        figure = plotext.figure
        figure.clear()
        plotext.terminal.limit(False, False)
        figure.plot_size(width, 12)
        figure.theme("colorless")
        for line in lines:
            pixel = plotext.pixel(tuple(Color.parse(look.colour(line.colour)).get_truecolor()))
            marker = plotext.marker(look.mark(line.colour) if marked else "hd", pixel)
            last = len(line.values) - 1
            shown = [*range(0, last, max(1, len(xs) // (4 * width))), last]
            points = [xs[i] for i in shown], [float(line.values[i]) for i in shown]
            figure.draw(figure.signal(*points, marker=marker).lines())
        figure.ruler("x").lim(xs[0], max(xs[-1], xs[0] + 1))
        figure.ruler("x").ticks(x_ticks, [str(tick) for tick in x_ticks])
        figure.ruler("y").lim(y_ticks[0], y_ticks[-1])
        figure.ruler("y").ticks(y_ticks, [label(tick).rjust(4) for tick in y_ticks])
        drawn = figure.build().string(colorless=look.mono).rstrip("\n")
    picture = Text.from_ansi(drawn.translate(_ASCII_FRAME) if look.ascii else drawn, no_wrap=True)
    return Group(Text(f"     {title}", "bold", no_wrap=True, overflow="crop"), picture)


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
