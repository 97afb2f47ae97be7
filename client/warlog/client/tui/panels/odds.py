"""The chance of each target, and the histogram of survivors."""

from itertools import chain
from typing import TYPE_CHECKING

from rich.text import Text

from warlog.client.presentation.core.actions import Pick
from warlog.client.presentation.turn.odds import AttackOdds, TargetOdds, completed_by, survival, survivor_bars
from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import (
    BAD,
    RAISED,
    block,
    button,
    dim,
    first_fitting,
    heading,
    joined,
    side_by_side,
    spread,
    strong,
)
from warlog.client.tui.view import TerminalView

if TYPE_CHECKING:
    from warlog.odds import Odds


def _histogram(odds: "Odds", colour: str, width: int, rows: int) -> list[Text]:
    bars = survivor_bars(odds, width - 5)
    step = max(1, min(3, (width - 5) // len(bars)))
    thickness, tallest = max(1, step - 1), max(chance for _, chance in bars)
    tallest = max(tallest, odds.survivors[0] / 3)  # a likely failure is cut off rather than flatten the rest
    lines = [
        Text.assemble(
            (f" {block(min(1, odds.survivors[0] / tallest), row, rows) * 2}  ", BAD),
            *(((block(chance / tallest, row, rows) * thickness).ljust(step), colour) for _, chance in bars),
        )
        for row in range(rows)
    ]
    axis = ""
    for index in range(len(bars) - 1, -1, -1):
        label, end = str(bars[index][0]), index * step + thickness
        room = len(axis) - len(axis.lstrip()) if axis else end + 1
        if len(label) <= end < room:
            axis = label.rjust(end) + axis[end:]
    return [*lines, Text.assemble(("lose ", BAD), dim(axis))]


def _survival(odds: "Odds", width: int) -> Text:
    return dim(next((words for words in survival(odds) if len(words) <= width), ""))


def _entry(view: TerminalView, row: TargetOdds, width: int) -> Text:
    position = view.state.position
    figures = Text.assemble(f" {position.armies[row.territory]} ", strong(f"{row.chance:>6}"))
    start = Text.assemble(strong(f"{row.label:<1} ", KEY), view.mark(position.owners[row.territory]))
    name = view.name(row.territory, width - start.cell_len - figures.cell_len)
    line = spread(Text.assemble(start, name), figures, width)
    if row.chosen:
        line.stylize("reverse" if view.look.mono else f"on {RAISED}")
    return button(line, Pick(row.territory))


def panel(view: TerminalView, seen: AttackOdds, width: int, height: int) -> list[Text]:
    rows, room = seen.rows, height - 1
    columns, each = (2, 21 if width >= 66 else 17) if len(rows) > room and width >= 50 else (1, 23)
    chosen = next((index for index, row in enumerate(rows) if row.chosen), 0)
    rows = rows[max(0, chosen + 1 - columns * room) :][: columns * room]
    entries = [_entry(view, row, each) for row in rows]
    parts = [(entries[n * room : (n + 1) * room], each) for n in range(columns)]
    left = width - columns * (each + 2)
    if seen.chosen and (odds := seen.chosen.odds) and left >= 12:
        win = strong(f"Win {seen.chosen.chance()}")
        chart = _histogram(odds, view.colour(seen.seat), left, room - 2)
        parts.append(([joined([win, _survival(odds, left - win.cell_len - 2)]), *chart], left))
    elif seen.chosen is None and left >= 24:
        parts.append(([dim("The chance to take each"), dim("target by blitzing.")], left))
    return [
        heading("ODDS", width, Text.assemble((completed_by(view.state, seen), KEY))),
        *side_by_side(parts),
    ]


def _in_a_row(view: TerminalView, seen: AttackOdds, width: int) -> Text:
    """With the longest names that fit. Of a path too long for the line, the last steps are kept."""

    def row(name_width: int, skipped: int = 0, gap: str = "  ") -> Text:
        entries = [
            button(
                Text.assemble(
                    strong(r.label, KEY), f" {view.name(r.territory, name_width)} ", strong(r.chance)
                ),
                Pick(r.territory),
            )
            for r in seen.rows[skipped:]
        ]
        odds = seen.chosen.odds if seen.chosen else None
        return joined([*entries, _survival(odds, 16) if odds else Text()], gap)

    shorter = (row(4, skipped, " ") for skipped in range(len(seen.rows) if seen.chosen else 1))
    return first_fitting(width, chain(map(row, (16, 12, 9, 6, 4)), shorter))


def line(view: TerminalView, seen: AttackOdds, width: int) -> Text:
    """All targets, or all steps, or else the chosen target with its histogram."""
    if seen.chosen is None or len(seen.taken) > 1:
        return _in_a_row(view, seen, width)
    win = strong(f"Win {seen.chosen.chance()}")
    if (odds := seen.chosen.odds) is None:
        return win
    bars = survivor_bars(odds, max(4, min(16, width - 37)))
    tallest = max(*(chance for _, chance in bars), odds.survivors[0] / 3)
    chart = Text.assemble(
        dim("lose "),
        (block(min(1, odds.survivors[0] / tallest), 0, 1), BAD),
        " ",
        (
            "".join(block(chance / tallest, 0, 1) for _, chance in bars),
            view.colour(seen.seat),
        ),
        dim(f" {bars[-1][0]}"),
    )
    return joined([win, chart, _survival(odds, 12)])
