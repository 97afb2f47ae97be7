"""The standings as one page."""

from rich.console import Group, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from warlog.client.presentation.text import standings
from warlog.client.tui.figures.charts import ChartLine, badge, line_chart
from warlog.client.tui.palette import Look
from warlog.protocol.standings import Rated, Table
from warlog.rules.text import clean


def render_standings(table: Table, width: int, look: Look) -> RenderableType:
    if not table.players:
        return Text(standings.NO_GAMES)
    regulars = standings.regulars(table)

    def name(player: Rated) -> Text:
        if player not in regulars:
            return Text(f"  {clean(player.name)}")
        return badge(look, regulars.index(player), player.name)

    figures, duels = Grid("", box=None, pad_edge=False, header_style="dim"), Grid.grid(padding=(0, 2))
    for heading in standings.HEADINGS:
        figures.add_column(heading, justify="right", no_wrap=True)
    for player in table.players:
        figures.add_row(name(player), *standings.figures(player))
        duels.add_row(name(player), Text(clean(standings.head_to_head(player))))
    games, curves = standings.rating_curves(table)
    lines = [ChartLine([rating - 1000 for rating in curve.values], curve.colour) for curve in curves]
    chart = line_chart(
        "Ratings by game", games, lines, min(width, 100), look, label=lambda n: str(n + 1000), top=40
    )
    return Group(figures, "", chart, "", Text("Head to head", "bold"), duels, "", Text(standings.NOTE, "dim"))
