"""What `warlog standings` prints."""

from warlog.client.console.printing import Format, print_csv, print_json, screen
from warlog.client.joining.endpoint import Endpoint
from warlog.client.net.requests import standings_at
from warlog.client.tui.figures.standings import render_standings
from warlog.projections.report.export import escape_formula
from warlog.protocol.standings import Table

_COLUMNS = ("name", "games", "wins", "rating", "luck", "streak", "best_streak")


async def print_standings_at(endpoint: Endpoint, output: Format) -> None:
    async with endpoint.link() as link:
        print_standings(await standings_at(link), output)


def print_standings(table: Table, output: Format) -> None:
    rows = [{key: getattr(player, key) for key in _COLUMNS} for player in table.players]
    if output == "json":
        print_json({"players": rows})
    elif output == "csv":
        print_csv([_COLUMNS, *((row | {"name": escape_formula(row["name"])}).values() for row in rows)])
    else:
        console, look = screen()
        console.print(render_standings(table, console.width, look))
