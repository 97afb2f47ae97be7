"""The whole game along one axis: where the viewer is, the key moments, and everyone's strength."""

from bisect import bisect_right
from collections.abc import Sequence

from rich.text import Text

from warlog.client.tui.ink import DIM, RULE, TEXT, block, button, chip, dim, fit, strong
from warlog.client.tui.palette import KEY
from warlog.client.tui.sight import Sight

_MARGIN = 2
_FIGURE = 7


def _columns(sight: Sight, width: int) -> tuple[list[int], int]:
    """The record that each column stands for, and the column of the viewer."""
    timeline = sight.story.timeline
    first, span = timeline.first_move, len(timeline) - 1 - timeline.first_move
    seqs = [first + round(column * span / (width - 1)) for column in range(width)]
    return seqs, max(0, round((sight.state.seq - first) * (width - 1) / max(1, span)))


def _shares(sight: Sight, seqs: Sequence[int]) -> list[list[float]]:
    """For each column, each seat's share of the armies on the board."""
    strength = sight.story.timeline.strength()
    if not strength:
        return [[0.0] * len(sight.state.seats) for _ in seqs]
    samples = [
        strength[max(0, bisect_right(strength, seq, key=lambda entry: entry[0]) - 1)][1] for seq in seqs
    ]
    return [[armies / max(1, sum(sample)) for armies in sample] for sample in samples]


def _seekable(cells: Sequence[tuple[str, str]], cursor: int, sign: str) -> Text:
    """A click gives its place along the axis, in thousandths."""
    texts = [chip(sign, TEXT) if n == cursor else Text.assemble(cell) for n, cell in enumerate(cells)]
    return Text().join(button(text, f"={round(1000 * n / (len(cells) - 1))}") for n, text in enumerate(texts))


def _leaders(sight: Sight, shares: list[list[float]], row: int, rows: int) -> list[tuple[str, str]]:
    leaders = [column.index(max(column)) for column in shares]
    cells = [
        (block(max(column), row, rows), sight.colour(seat))
        for column, seat in zip(shares, leaders, strict=True)
    ]
    for index, seat in enumerate(leaders):
        if sight.look.mono and row == rows - 1 and (index == 0 or leaders[index - 1] != seat):
            cells[index] = (sight.mark(seat).plain, TEXT)
    return cells


def line(sight: Sight, width: int) -> Text:
    """The leader's colour and share of all armies, which doubles as the bar to click."""
    seqs, cursor = _columns(sight, width)
    return _seekable(_leaders(sight, _shares(sight, seqs), 0, 1), cursor, "│")


def panel(sight: Sight, moments: Sequence[int], width: int, height: int) -> list[Text]:
    seqs, cursor = _columns(sight, width - _MARGIN - _FIGURE)
    marked = {max(0, bisect_right(seqs, seq) - 1) for seq in moments}
    bar = [("•", KEY) if n in marked else ("━", DIM) if n < cursor else ("─", RULE) for n in range(len(seqs))]
    lines = [Text.assemble(" " * _MARGIN, _seekable(bar, cursor, "●"), dim("armies".rjust(_FIGURE)))]
    shares, order, rows = _shares(sight, seqs), sight.state.position.order, height - 1
    if len(order) > rows:
        charts = (_seekable(_leaders(sight, shares, row, rows), cursor, "│") for row in range(rows))
        return [*lines, *(Text.assemble(" " * _MARGIN, chart) for chart in charts)]
    for seat in order:
        # The square root keeps an even share of a full table tall enough to read.
        cells = [(block(column[seat] ** 0.5, 0, 1), sight.colour(seat)) for column in shares]
        armies = strong(f"{sight.state.position.armies_of(seat):>{_FIGURE}}", sight.colour(seat))
        lines.append(Text.assemble(fit(sight.mark(seat), _MARGIN), _seekable(cells, cursor, "│"), armies))
    return lines
