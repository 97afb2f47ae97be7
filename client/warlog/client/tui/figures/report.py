"""A game's report as one page. Names go only into `Text`, so they are never read as markup."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from warlog.client.presentation.text.report import best_dice_first, charts, dice_note, face_names
from warlog.client.presentation.text.story import Story
from warlog.client.tui.figures.charts import ChartLine, badge, chart_grid, chart_width, colour_of, line_chart
from warlog.client.tui.figures.review import stories
from warlog.client.tui.palette import Look
from warlog.projections.report.build import PlayerReport, Report
from warlog.projections.report.moments import highlights
from warlog.rules.text import clean


def render_report(report: Report, width: int, look: Look, story: Story | None = None) -> RenderableType:
    parts: list[RenderableType] = [
        Text(clean(report.result), "bold"),
        Text(clean(f"Game {report.game} on {report.map}, with {report.combat} dice."), "dim"),
    ]
    if story:
        parts += stories(story, look)
    if charts(report):
        legend = Text("   ").join(badge(look, player.colour, player.name) for player in report.players)
        parts += ["", legend, "", _charts(report, width, look)]
    if report.moments:
        parts += ["", Text("Key moments", "bold"), _moments(report, look)]
    if report.players:
        parts += ["", Text("Dice", "bold"), _dice(report, look), Text(dice_note(report), "dim")]
    parts += ["", Text("Faces", "bold"), Text(report.fairness.sentence())]
    if report.fairness.dice:
        parts.append(_faces(report, look))
    return Group(*parts)


def _mark(player: PlayerReport, look: Look) -> Text:
    return Text(look.mark(player.colour), colour_of(look, player.colour))


def _charts(report: Report, width: int, look: Look) -> RenderableType:
    each = chart_width(width, least=56)
    drawn = [
        line_chart(title, report.rounds, [ChartLine(*curve) for curve in curves], each, look)
        for title, curves in charts(report).items()
    ]
    return chart_grid(drawn, each, width)


def _moments(report: Report, look: Look) -> Table:
    marks: dict[int | None, Text] = {player.seat: _mark(player, look) for player in report.players}
    table = Table(box=None, pad_edge=False, header_style="dim", collapse_padding=True)
    table.add_column("Round", justify="right", no_wrap=True)
    table.add_column("Record", justify="right", no_wrap=True, style="dim")
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for moment in highlights(report.moments):
        table.add_row(str(moment.round), str(moment.seq), marks.get(moment.seat), Text(clean(moment.text)))
    return table


def _dice(report: Report, look: Look) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(no_wrap=True)
    table.add_column(justify="right", no_wrap=True)
    table.add_column(overflow="fold")
    for player in best_dice_first(report):
        armies = Text(f"{player.dice.armies:+z,.1f}", colour_of(look, player.colour))
        table.add_row(_mark(player, look), armies, Text(player.dice.sentence(clean(player.name))))
    return table


def _faces(report: Report, look: Look) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(overflow="fold")
    for name in face_names(report):
        table.add_column(name, justify="right", no_wrap=True)
    for player in report.players:
        counts = (f"{times:,}" for times in player.fairness.faces)
        table.add_row(badge(look, player.colour, player.name), *counts)
    table.add_row("  All dice", *(f"{times:,}" for times in report.fairness.faces))
    return table
