"""What has happened since the viewer's last turn, in a box on the part of the board that matters least."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text
from textual.geometry import Offset, Region, Size

from warlog.client.presentation.core.actions import Do, offer
from warlog.client.presentation.core.recap import TITLE, Recap
from warlog.client.tui.keys import PLAY_KEYS
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import feed
from warlog.client.tui.styled import button, dim, fit, joined, strong, wrapped
from warlog.client.tui.view import TerminalView

_WIDTHS = (44, 34, 58, 78)
_HEIGHTS = (12, 8, 5, 3, 1)  # rows of text
_FRAME = 4  # columns
# What it costs to cover a banner or a territory's label, or to leave a row of the text out.
BANNER, LOST, CURSOR, OWN, OTHER, _ROW_LEFT_OUT = 100_000, 10_000, 1_000, 3, 1, 30


class RecapBox(NamedTuple):
    lines: list[Text]
    region: Region  # on the board
    is_cut: bool


def text_rows(view: TerminalView, recap: Recap, width: int) -> list[Text]:
    """A line that takes several rows hangs, so that each stands apart."""
    return [
        Text.assemble("  " if n else "", row)
        for line in recap.lines
        for n, row in enumerate(wrapped(feed.styled(view, line, lit=True, marked=False), width - 2))
    ]


def recap_box(view: TerminalView, recap: Recap, room: Size, labels: Sequence[tuple[Region, int]]) -> RecapBox:
    """`labels` are those of the territories, each with the cost of covering it."""
    labels = [(label, cost) for label, cost in labels if room.region.overlaps(label)]
    options = []
    for width in _WIDTHS:
        rows = text_rows(view, recap, width - _FRAME)
        for height in sorted({min(len(rows), most) for most in _HEIGHTS}, reverse=True):
            cost, region = _cheapest_place(Size(width, height + 2), room, labels)
            options.append((cost + _ROW_LEFT_OUT * (len(rows) - height), region, rows))
    _, region, rows = min(options, key=lambda option: option[0])
    is_cut = len(rows) > region.height - 2
    return RecapBox(_framed(rows[: region.height - 2], region.width, recap, is_cut), region, is_cut)


def _cheapest_place(size: Size, room: Size, labels: Sequence[tuple[Region, int]]) -> tuple[int, Region]:
    """Along the edges of the board, and of equal places the nearest to the prompt."""
    right, bottom = max(0, room.width - size.width), max(0, room.height - size.height)
    corners = [Offset(x, y) for y in range(bottom, -1, -1) for x in (0, right)]
    corners += [Offset(x, y) for y in (bottom, 0) for x in range(4, right, 4)]
    regions = (Region(*corner, *size) for corner in corners)
    costs = ((sum(cost for label, cost in labels if each.overlaps(label)), each) for each in regions)
    return min(costs, key=lambda found: found[0])


def _framed(rows: Sequence[Text], width: int, recap: Recap, is_cut: bool) -> list[Text]:
    def edge(corners: str, words: Text) -> Text:
        rule = "─" * (width - words.cell_len - _FRAME)
        return Text.assemble((f"{corners[0]} ", KEY), words, (f" {rule}{corners[1]}", KEY))

    replay = PLAY_KEYS.keys_of(offer("replay", Do.RERUN)) if recap.moves else Text()
    more = button(Text.assemble(strong(":recap", KEY), dim(" has more")), Do.RECAP)
    keys = joined([replay, more if is_cut else PLAY_KEYS.keys_of(offer("close", Do.BACK))])
    title = joined([strong(TITLE, KEY), dim("× lost" if recap.lost else "")])
    body = (Text.assemble(("│ ", KEY), fit(row, width - _FRAME), (" │", KEY)) for row in rows)
    return [edge("╭╮", title), *(button(row, Do.SKIP) for row in body), edge("╰╯", keys)]
