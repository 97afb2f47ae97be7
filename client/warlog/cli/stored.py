"""The commands that read games: list, export and replay."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from warlog.cli.imports import importing
from warlog.cli.options import (
    AsJson,
    AsJsonLines,
    DataFolder,
    Game,
    MaybeWhere,
    Password,
    Plain,
    record_number,
    uses_screen,
)
from warlog.cli.running import run_to_end, run_until_stopped
from warlog.client.console.export import JSON_ENDINGS, export_from, export_log
from warlog.client.console.games import print_games, print_games_at
from warlog.client.console.printing import busy, warn
from warlog.client.console.replay import open_replay, print_position
from warlog.client.console.spare_folder import naming_spare_folder
from warlog.client.data.folder import Home
from warlog.client.joining.endpoint import Endpoint
from warlog.local.games import all_games, find_game
from warlog.rules.errors import InputError


def games(
    addr: MaybeWhere = None,
    /,
    *,
    as_json: AsJson = False,
    removed: Annotated[bool, Parameter(help="Only those that `warlog remove` took out.")] = False,
    password: Password = "",
    data: DataFolder = None,
) -> int:
    """List the games stored here, or on a server."""
    home = Home(data)
    if addr is not None and removed:
        raise InputError("Removed games are listed on the server's own computer. Leave the address out.")
    if addr is not None:
        return run_to_end(print_games_at(Endpoint.typed(home, addr, password), as_json))
    with busy("Reading the games"):
        found = all_games(home, removed=removed)
    if removed and not (found or as_json):
        print("No game is removed.")
    else:
        print_games(found, as_json)
    return 0


def export(
    id: Annotated[str, Parameter(help="The game's id, or its start, or a .warlog file.")],
    addr: MaybeWhere = None,
    /,
    *,
    output: Annotated[
        Path | None,
        Parameter(
            name=["--output", "-o"],
            help="A .html page that replays it, a .warlog, or .jsonl.",
        ),
    ] = None,
    whispers: Annotated[
        bool, Parameter(help="Put the whispers and team chat in the page. A log always holds them.")
    ] = False,
    as_json: AsJsonLines = False,
    password: Password = "",
    data: DataFolder = None,
) -> int:
    """Write a finished game as one self-contained file."""
    home = Home(data)
    if not (as_json or output) or (as_json and output and output.suffix.lower() not in JSON_ENDINGS):
        raise InputError("Give either -o FILE or --json.")
    if addr is not None:
        return run_to_end(export_from(Endpoint.typed(home, addr, password), id, output, whispers=whispers))
    log, live = find_game(id, home)
    export_log(log, output, home.cache, live=live, whispers=whispers)
    return 0


def replay(
    game: Game,
    /,
    *,
    at: Annotated[str | None, Parameter(help="The record to open at, or end.")] = None,
    as_json: Annotated[
        bool, Parameter(name="--json", help="Print the position; by default, the last.")
    ] = False,
    plain: Plain = False,
    data: DataFolder = None,
) -> int:
    """Step through a game. Of one that is still being played, only what a spectator sees is shown."""
    home, at = Home(data), "end" if at is None and as_json else at
    with busy("Reading the game"):
        log, live = find_game(game, home)
        opened = open_replay(log, game, live=live, whole=at is not None or not uses_screen(plain))
    if opened.damage:
        warn(opened.damage)
    timeline = opened.timeline
    start = timeline.first_move if at is None else record_number(at, len(timeline))
    if as_json:
        print_position(timeline.state_at(start))
        return 0
    if not uses_screen(plain):
        from warlog.client.plain.replay import replay as tell

        return run_until_stopped(tell(timeline, start, sought=at is not None))
    from warlog.local.launcher import LocalLauncher

    with importing():
        from warlog.client.tui.app import show

    with naming_spare_folder(home):  # a fork may start from the replay
        return run_until_stopped(
            show(
                LocalLauncher(home),
                lambda app: app.flows.replay(opened.log, timeline, start, opened.damage, rest=opened.rest),
            )
        )
