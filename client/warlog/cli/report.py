"""`warlog report`."""

from warlog.cli.locate import find_game
from warlog.cli.options import AsJson, DataFolder, Game
from warlog.cli.printing import AsCsv, one_format, print_csv, print_json, screen
from warlog.client.data.folder import Home
from warlog.client.tui.figures.report import render_report
from warlog.log.timeline import playable
from warlog.report import build_report, export
from warlog.rules.errors import InputError


def report(game: Game, /, *, json: AsJson = False, csv: AsCsv = False, data: DataFolder = None) -> None:
    """Charts, key moments and luck for a finished game."""
    one_format(json, csv)
    log, live = find_game(game, Home(data))
    log, timeline = playable(log, live=live)
    if log.fault:
        raise InputError(
            f"This game is damaged at record {log.fault.seq:,}: {log.fault.reason.rstrip('.')}. "
            "`warlog audit` says more, and `warlog replay` opens any part that is sound."
        )
    if not log.records or not (live or log.finished):
        raise InputError("This game's log stops before its end. Get another copy of it.")
    summary = build_report(timeline.records)
    if json:
        print_json(export.as_json(summary))
    elif csv:
        print_csv(export.as_rows(summary))
    else:
        console, look = screen()
        console.print(render_report(summary, console.width, look))
