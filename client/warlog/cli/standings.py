"""`warlog standings`."""

from typing import Annotated

from attrs import asdict
from cyclopts import Parameter

from warlog.cli.connecting import venue_at
from warlog.cli.options import AsJson, DataFolder, MaybeWhere, Password, checked_name
from warlog.cli.printing import AsCsv, busy, one_format, print_csv, print_json, screen
from warlog.cli.projection import Projection, merge as merge_names, spellings
from warlog.cli.running import run_to_end
from warlog.client.data.folder import Home
from warlog.client.joining.game import Venue
from warlog.client.net.requests import standings_at
from warlog.client.tui.figures.standings import render_standings
from warlog.projections.report.export import inert
from warlog.protocol.standings import Table
from warlog.rules.errors import InputError

_COLUMNS = ("name", "games", "wins", "rating", "luck", "streak", "best_streak")


def standings(
    addr: MaybeWhere = None,
    /,
    *,
    json: AsJson = False,
    csv: AsCsv = False,
    merge: Annotated[
        tuple[str, str] | None, Parameter(help="A spelling, and the name that it counts as from now on.")
    ] = None,
    part: Annotated[str | None, Parameter(help="A spelling that counts as itself again.")] = None,
    password: Password = "",
    data: DataFolder = None,
) -> int:
    """The group's table, from the finished games here or on a server."""
    one_format(json, csv)
    home = Home(data)
    if addr is not None and (merge or part):
        raise InputError("Names are merged on the server's own computer. Leave the address out.")
    if addr is not None:
        return run_to_end(_from_server(venue_at(home, addr, password), json, csv))
    projection = Projection(home)
    with busy("Adding up the games"):
        table = projection.table()
        if change := merge or (part and (part, part)):
            known = {*spellings(home), *(each.name.casefold() for each in table.players if not each.is_bot)}
            if change[0].casefold() not in known:
                raise InputError(f'Nobody in the standings is called "{change[0]}".')
            merge_names(home, *map(checked_name, change))
            table = projection.table()
    _print(table, json, csv)
    return 0


async def _from_server(venue: Venue, json: bool, csv: bool) -> None:
    async with venue.link() as link:
        _print(await standings_at(link), json, csv)


def _print(table: Table, json: bool, csv: bool) -> None:
    rows = [{key: asdict(player)[key] for key in _COLUMNS} for player in table.players]
    if json:
        print_json({"players": rows})
    elif csv:
        print_csv([_COLUMNS, *((row | {"name": inert(row["name"])}).values() for row in rows)])
    else:
        console, look = screen()
        console.print(render_standings(table, console.width, look))
