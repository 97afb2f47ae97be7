"""The whole game along one axis: where the viewer is, the key moments, and everyone's chance."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from attrs import frozen
from rich.text import Text

from warlog.client.presentation.replay.graph import Graph, WinChances
from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import DIM, RULE, SCALE, TEXT, block, chip, dim, fit, strong
from warlog.client.tui.view import TerminalView
from warlog.rules.state import MAX_SEATS

if TYPE_CHECKING:
    from warlog.projections.report.moments import Moment

_MARGIN = 2
_FIGURE = 7
_CURSOR = chip("│", TEXT)
_TALLEST = 7 / 8  # so that a bar does not touch the one above
_MOMENT_SPACING = 4
_TURNING_POINTS = ("elimination", "resignation", "end")


@frozen(eq=False)
class _Chart:
    seqs: list[int]  # the record that each column stands for
    shares: list[list[float]]  # for each column, each seat's share of the graph

    def column_of(self, seq: int) -> int:
        first, span = self.seqs[0], self.seqs[-1] - self.seqs[0]
        return max(0, round((seq - first) * (len(self.seqs) - 1) / max(1, span)))


@lru_cache(maxsize=1)
def _chart(graph: Graph, first: int, last: int, width: int) -> _Chart:
    seqs = [first + round(column * (last - first) / (width - 1)) for column in range(width)]
    starts = [*graph.shares]
    if not starts:
        return _Chart(seqs, [[0.0] * MAX_SEATS for _ in seqs])
    return _Chart(seqs, [graph.shares[starts[max(0, bisect_right(starts, seq) - 1)]] for seq in seqs])


def _chart_of(view: TerminalView, win_chances: WinChances, width: int) -> _Chart:
    return _chart(win_chances.graph, view.feed.timeline.first_move, view.feed.timeline.last, width)


@lru_cache(maxsize=MAX_SEATS)
def _strength_of(chart: _Chart, seat: int) -> str:
    """An even share is half the height, until the leader needs more than all of it."""
    return "".join(
        block(_TALLEST * column[seat] / max(2 / len(column), *column), 0, 1) for column in chart.shares
    )


def _marked(chart: _Chart, moments: Sequence["Moment"]) -> set[int]:
    """The columns of the weightiest moments, kept apart so that each can be seen and clicked."""
    columns: set[int] = set()
    for moment in sorted(moments, key=lambda each: (each.kind not in _TURNING_POINTS, -each.size)):
        column = chart.column_of(moment.seq)
        if all(abs(column - other) >= _MOMENT_SPACING for other in columns):
            columns.add(column)
    return columns


def _seekable(cells: Sequence[tuple[str, str]], cursor: int, sign: Text = _CURSOR) -> Text:
    def runs(some: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        return [("".join(glyph for glyph, _ in run), colour) for colour, run in groupby(some, itemgetter(1))]

    scale = Text.assemble(*runs(cells[:cursor]), sign, *runs(cells[cursor + 1 :]))
    scale.stylize(SCALE)
    return scale


def _leaders(view: TerminalView, shares: list[list[float]], row: int, rows: int) -> list[tuple[str, str]]:
    leaders = [column.index(max(column)) for column in shares]
    colours = {seat: view.colour(seat) for seat in set(leaders)}
    leads = list(map(max, shares))
    floor = 0.8 * min(leads)  # the lead never falls below an even share, so that part says nothing
    heights = [(lead - floor) / (max(leads) - floor or 1) for lead in leads]
    cells = [(block(height, row, rows), colours[seat]) for height, seat in zip(heights, leaders, strict=True)]
    for index, seat in enumerate(leaders):
        if view.look.mono and row == rows - 1 and (index == 0 or leaders[index - 1] != seat):
            cells[index] = (view.mark(seat).plain, TEXT)
    return cells


def line(view: TerminalView, win_chances: WinChances, width: int) -> Text:
    """The leader's colour and share, which doubles as the bar to click."""
    chart = _chart_of(view, win_chances, width - _FIGURE)
    cursor = chart.column_of(view.state.seq)
    figure = _leader(view, win_chances, chart.shares[cursor])
    figure.align("right", _FIGURE)
    return _seekable(_leaders(view, chart.shares, 0, 1), cursor) + figure


def _figure(view: TerminalView, win_chances: WinChances, seat: int) -> str:
    is_armies = win_chances.graph.title == "armies"
    return str(view.state.position.army_total(seat)) if is_armies else win_chances.chance(view.state, seat)


def _leader(view: TerminalView, win_chances: WinChances, shares: list[float]) -> Text:
    figure = _figure(view, win_chances, leader := shares.index(max(shares)))
    return view.mark(leader) + strong(figure, view.colour(leader)) if figure else Text()


def panel(
    view: TerminalView, win_chances: WinChances, moments: Sequence["Moment"], width: int, height: int
) -> list[Text]:
    chart = _chart_of(view, win_chances, width - _MARGIN - _FIGURE)
    seqs, cursor = chart.seqs, chart.column_of(view.state.seq)
    marked = _marked(chart, moments)
    bar = [("•", KEY) if n in marked else ("━", DIM) if n < cursor else ("─", RULE) for n in range(len(seqs))]
    lines = [
        Text.assemble(
            " " * _MARGIN,
            _seekable(bar, cursor, chip("●", TEXT)),
            dim(win_chances.graph.title.split()[-1].rjust(_FIGURE)),
        )
    ]
    order, rows = view.state.position.order, height - 1
    if len(order) > rows:
        charts = (_seekable(_leaders(view, chart.shares, row, rows), cursor) for row in range(rows))
        notes = [
            dim("of the"),
            dim("leader"),
            _leader(view, win_chances, chart.shares[cursor]),
            *[Text()] * rows,
        ]
        return [
            *lines,
            *(
                Text.assemble(" " * _MARGIN, each, " " * (_FIGURE - note.cell_len), note)
                for each, note in zip(charts, notes, strict=False)
            ),
        ]
    for seat in order:
        colour = view.colour(seat)
        bars = _strength_of(chart, seat)
        here = strong(bars[cursor])
        cells = _seekable([(glyph, colour) for glyph in bars], cursor, here)
        figure = strong(_figure(view, win_chances, seat).rjust(_FIGURE), colour)
        lines.append(Text.assemble(fit(view.mark(seat), _MARGIN), cells, figure))
    return lines
