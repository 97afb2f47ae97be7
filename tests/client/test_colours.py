"""Colours are judged by figures: contrast on white and black terminals, and distance when colour-blind."""

import io

import pytest
from rich.cells import cell_len
from rich.color import ColorSystem
from rich.console import Console

from tests.colours import contrast, too_alike
from tests.report.games import match
from warlog.client.presentation.core.view import UNCLAIMED_COLOUR
from warlog.client.tui.figures.charts import ChartLine, line_chart
from warlog.client.tui.figures.odds import render_odds
from warlog.client.tui.figures.report import render_report
from warlog.client.tui.palette import Look, Tone
from warlog.odds import campaign
from warlog.projections.report import build_report

OWNERS = range(UNCLAIMED_COLOUR + 1)
TERMINALS = pytest.mark.parametrize("paper", ["#ffffff", "#000000"])
DEPTHS = pytest.mark.parametrize("depth", [ColorSystem.TRUECOLOR, ColorSystem.EIGHT_BIT])


def contrasts(figure, depth, paper):
    """For each piece of coloured text, against its own ground or else the terminal's."""
    found = []
    for text, style, _ in Console(file=io.StringIO(), width=80).render(figure):
        if text.strip() and style and (style.color or style.bgcolor):
            ground = style.bgcolor.downgrade(depth) if style.bgcolor else paper
            found.append((text, contrast(style.color.downgrade(depth), ground)))
    return found


@TERMINALS
@DEPTHS
def test_the_reports_names_and_curves_can_be_read(depth, paper):
    look, names = Look(true_colour=depth is ColorSystem.TRUECOLOR), ["Ann", "Bob", "Cy"]
    report = build_report(sealed.record for sealed in match(1, names=names))
    everyone = line_chart("", [0, 1], [ChartLine([colour] * 2, colour) for colour in OWNERS], 80, look)
    found = contrasts(render_report(report, 80, look), depth, paper) + contrasts(everyone, depth, paper)
    assert all(part in "".join(text for text, _ in found) for part in (*names, "▀", "┤"))
    assert min(figure for _, figure in found) >= 4.5


@TERMINALS
@DEPTHS
def test_the_bars_of_the_odds_can_be_seen(depth, paper):
    figure = render_odds(campaign(5, [4]), 5, [4], [], 80, Look(true_colour=depth is ColorSystem.TRUECOLOR))
    assert min(figure for _, figure in contrasts(figure, depth, paper)) >= 3


@pytest.mark.parametrize("true_colour", [True, False])
@pytest.mark.parametrize("tone", [Tone.DIM, Tone.PLAIN, Tone.BRIGHT])
def test_every_owner_and_the_fog_are_told_apart_with_any_colour_blindness(true_colour, tone):
    look = Look(true_colour=true_colour)
    assert too_alike([look.land(owner, tone) for owner in (*OWNERS, None)]) == []


@pytest.mark.parametrize("look", [Look(), Look(ascii=True)])
def test_marks_tell_every_owner_and_the_fog_apart(look):
    marks = "".join(look.mark(owner) for owner in (*OWNERS, None))
    assert len(set(marks)) == cell_len(marks) == 11
    assert marks.isascii() == look.ascii
