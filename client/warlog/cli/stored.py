"""The commands that read games: list, export and replay."""

import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from attrs import evolve as replace
from cyclopts import Parameter

from warlog.cli import locate
from warlog.cli.connecting import venue_at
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
from warlog.cli.printing import busy, print_json, warn
from warlog.cli.running import run_to_end, run_until_stopped
from warlog.client.data.folder import Home
from warlog.client.joining.finding import offers_at
from warlog.client.joining.game import Venue
from warlog.client.joining.listing import summary_date, summary_status
from warlog.client.net.requests import download, list_games
from warlog.log.chain import Log
from warlog.log.codec import plain as plain_data
from warlog.log.files import write_whole
from warlog.log.replay_file import write_replay
from warlog.log.timeline import Folding, seen_by
from warlog.protocol.summary import Summary
from warlog.rules.errors import InputError, WarlogError
from warlog.rules.state import NOBODY, State

FIRST_RECORDS = 1_000  # more than most games have

_Writer = Callable[[Path, Log], None]
# Endings with which someone hopes for what `export` does not make.
_OTHER_FORMATS = {".csv", ".tsv", ".txt", ".md", ".xml", ".yaml", ".yml", ".toml", ".xlsx", ".pdf"}
_OTHER_FORMATS |= {".png", ".jpg", ".svg", ".gif", ".mp4", ".zip", ".gz"}


def games(
    addr: MaybeWhere = None, /, *, as_json: AsJson = False, password: Password = "", data: DataFolder = None
) -> int:
    """List the games stored here, or on a server."""
    home = Home(data)
    if addr is not None:
        return run_to_end(_list_server(venue_at(home, addr, password), as_json))
    with busy("Reading the games"):
        found = locate.all_games(home)
    _print_games(found, as_json)
    return 0


async def _list_server(venue: Venue, as_json: bool) -> None:
    async with venue.link() as link:
        _print_games(await list_games(link), as_json)


def _print_games(found: list[Summary], as_json: bool) -> None:
    if as_json:
        print_json([_listed(game) for game in found])
    elif not found:
        print("There are no games yet.")
    else:
        for game in found:
            players = ", ".join(game.players) or "nobody yet"
            print(f"{game.game}  {summary_date(game)}  {summary_status(game):<14}  {game.map}: {players}")


def _listed(game: Summary) -> dict[str, Any]:
    keys: dict[str, Any] = plain_data(replace(game, winning_team=()), bytes.hex)
    return keys | {"winners": list(game.winners)}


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
    as_json: AsJsonLines = False,
    password: Password = "",
    data: DataFolder = None,
) -> int:
    """Write a finished game as one self-contained file."""
    home = Home(data)
    write = _writer_for(output, home) if output else None
    if (not as_json and write is None) or (as_json and write not in (None, _write_json_lines)):
        raise InputError("Give either -o FILE or --json.")
    if addr is not None:
        return run_to_end(_export_from(venue_at(home, addr, password), id, output, write))
    log, live = locate.find_game(id, home)
    if live:
        raise WarlogError("That game is not over, and its log holds secrets until it is.")
    _export(log, output, write)
    return 0


async def _export_from(venue: Venue, wanted: str, output: Path | None, write: _Writer | None) -> None:
    game = (await offers_at(venue, wanted, watching=True))[0].game
    async with venue.link() as link:
        log = await download(link, game.game)
    _export(log, output, write)


def _export(log: Log, output: Path | None, write: _Writer | None) -> None:
    if log.fault or not log.finished:
        raise WarlogError(f"That game is damaged at record {len(log.records)}. `warlog audit` says how.")
    if output and write:
        _write(output, write, log)
    else:
        for sealed in log.records:
            print_json(sealed.as_json())


def _writer_for(output: Path, home: Home) -> _Writer:
    """By the name's ending. Any that is not known gets a replay file, as it always has."""
    ending = output.suffix.lower()
    if ending in (".html", ".htm"):
        return partial(_write_page, home)
    if ending in (".json", ".jsonl", ".ndjson"):
        return _write_json_lines
    if ending in _OTHER_FORMATS:
        warn(f"warlog writes no {ending} files, so {output.name} will be a replay file. A page is .html.")
    return lambda path, log: write_replay(path, log.records)


def _write_page(home: Home, path: Path, log: Log) -> None:
    from warlog.client.web.offline_page import offline_page
    from warlog.client.web.recording import Recording

    with busy("Making the page"):
        write_whole(path, [offline_page(Recording(log, home.cache))])


def _write_json_lines(path: Path, log: Log) -> None:
    write_whole(path, (f"{json.dumps(sealed.as_json())}\n".encode() for sealed in log.records))


def _write(output: Path, write: _Writer, log: Log) -> None:
    try:
        # The file is put in place by renaming, which must not replace a link or a device.
        if output.exists() and not output.is_file():
            raise InputError(f"{output} is a folder, pipe or device. Give -o a file, such as game.warlog.")
        write(Path(os.path.realpath(output)), log)
    except OSError as error:
        raise WarlogError(f"{output} cannot be written: {error.strerror}. Choose another place.") from None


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
    home = Home(data)
    with busy("Reading the game"):
        log, live = locate.find_game(game, home)
        folding = Folding(log)
        folding.fold(FIRST_RECORDS)
        # The full screen shows the start of a long game at once, and folds the rest between keys.
        if live or as_json or at is not None or not uses_screen(plain) or not folding.timeline.turn_starts:
            folding.fold()
        log = folding.log
        timeline = seen_by(log, None) if live else folding.timeline
    if not log.records:
        raise InputError(f"{game} has no record that can be read. `warlog audit` says why.")
    damage = ""
    if log.fault or not (live or log.finished):
        reason = log.fault.reason if log.fault else "the log stops before the game ends"
        damage = f"Only the records before {len(log.records)} can be shown: {reason}."
        warn(damage)
    at = "end" if at is None and as_json else at
    start = timeline.first_move if at is None else record_number(at, len(timeline))
    if as_json:
        print_json(_position(timeline.state_at(start)))
        return 0
    if not uses_screen(plain):
        from warlog.client.plain.replay import replay as tell

        return run_until_stopped(tell(timeline, start, sought=at is not None))
    from warlog.cli.launcher import LocalLauncher

    with importing():
        from warlog.client.tui.app import show

    return run_until_stopped(
        show(LocalLauncher(home), lambda app: app.flows.replay(log, timeline, start, damage, rest=folding))
    )


def _position(state: State) -> dict[str, Any]:
    position, winner = state.position, state.outcome.winner if state.outcome else None
    return {
        "seq": state.seq,
        "winner": None if winner is None else state.name_of(winner),
        "winners": [state.name_of(seat) for seat in state.winners],
        "territories": {
            territory.name: {
                "owner": None if owner is None or owner == NOBODY else state.name_of(owner),
                "armies": armies,
            }
            for territory, owner, armies in zip(
                state.board.territories, position.owners, position.armies, strict=True
            )
        },
    }
