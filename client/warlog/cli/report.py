"""`warlog report` and `warlog review`."""

from typing import Annotated

from cyclopts import Parameter

from warlog.cli.options import AsCsv, AsJson, DataFolder, Game, output_format
from warlog.client.console.report import print_chances, print_report, print_review
from warlog.client.data.folder import Home
from warlog.local.games import find_game
from warlog.rules.errors import InputError


def report(game: Game, /, *, json: AsJson = False, csv: AsCsv = False, data: DataFolder = None) -> None:
    """The story of a finished game, with charts, key moments and dice."""
    output, home = output_format(json, csv), Home(data)
    log, live = find_game(game, home)
    print_report(log, home.cache, output, live=live)


def review(
    *games: Annotated[str, Parameter(name="GAME", help="A game's id, or its start, or a .warlog file.")],
    json: AsJson = False,
    chances: Annotated[
        bool, Parameter(help="Only the win chances, as one line of JSON for each game.")
    ] = False,
    data: DataFolder = None,
) -> None:
    """Where a finished game was won and lost: win chances, luck and mistakes."""
    if not games or (games[1:] and not chances):
        raise InputError("Give one game, or several with --chances. `warlog games` lists them.")
    home = Home(data)
    for game in games:
        log, live = find_game(game, home)
        if chances:
            print_chances(log, live=live)
        else:
            print_review(log, game, home.cache, live=live, as_json=json)
