"""`warlog standings`."""

from typing import Annotated

from cyclopts import Parameter

from warlog.cli.options import AsCsv, AsJson, DataFolder, MaybeWhere, Password, checked_name, output_format
from warlog.cli.running import run_to_end
from warlog.client.console.printing import busy
from warlog.client.console.standings import print_standings, print_standings_at
from warlog.client.data.folder import Home
from warlog.client.joining.endpoint import Endpoint
from warlog.local.standings import LocalStandings
from warlog.rules.errors import InputError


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
    output, home = output_format(json, csv), Home(data)
    if addr is not None and (merge or part):
        raise InputError("Names are merged on the server's own computer. Leave the address out.")
    if addr is not None:
        return run_to_end(print_standings_at(Endpoint.typed(home, addr, password), output))
    local = LocalStandings(home)
    with busy("Adding up the games"):
        if change := merge or (part and (part, part)):
            local.merge(*map(checked_name, change))
        table = local.table()
    print_standings(table, output)
    return 0
