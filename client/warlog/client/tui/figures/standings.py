"""The standings as one page."""

from rich.console import Group, RenderableType
from rich.table import Column, Table as Grid
from rich.text import Text

from warlog.client.presentation.text import standings
from warlog.client.tui.figures.charts import ChartLine, badge, line_chart
from warlog.client.tui.palette import Look
from warlog.protocol.standings import Table
from warlog.rules.text import clean


def render_standings(table: Table, width: int, look: Look) -> RenderableType:
    if not table.players:
        return Text(standings.NO_GAMES)
    colours = standings.curve_colours(table)
    figures = Grid(Column(overflow="fold"), box=None, pad_edge=False, header_style="dim")
    duels = Grid.grid(Column(overflow="fold"), Column(overflow="fold"), padding=(0, 2))
    meanings = Grid.grid(Column(no_wrap=True), Column(), padding=(0, 2))
    for heading, meaning in standings.COLUMNS.items():
        figures.add_column(heading, justify="right", no_wrap=True)
        meanings.add_row(f"  {heading}", meaning, style="dim")
    for row, player in enumerate(table.players):
        name = badge(look, colours[row], player.name) if row in colours else Text(f"  {clean(player.name)}")
        figures.add_row(name, *standings.figures(player))
        if player.head_to_head:
            duels.add_row(name, Text(clean(standings.head_to_head(player))))
    parts: list[RenderableType] = [figures, "", meanings, "", _chart(table, width, look)]
    if duels.row_count:
        parts += ["", Text("Head to head", "bold"), Text(standings.head_to_head_note(table), "dim"), duels]
    return Group(*parts, "", Text(standings.NOTE, "dim"))


def _chart(table: Table, width: int, look: Look) -> RenderableType:
    games, curves = standings.rating_curves(table)
    lines = [ChartLine([rating - 1000 for rating in curve.values], curve.colour) for curve in curves]
    return line_chart(
        "Ratings by game", games, lines, min(width, 100), look, label=lambda n: str(n + 1000), top=40
    )
