"""`warlog report` and `warlog review`."""

from typing import Annotated

from cyclopts import Parameter

from warlog.cli.locate import find_game
from warlog.cli.options import AsJson, DataFolder, Game
from warlog.cli.printing import AsCsv, busy, one_format, print_csv, print_json, screen
from warlog.client.data.folder import Home
from warlog.client.data.reviews import reviewed
from warlog.client.presentation.text.story import Story
from warlog.client.tui.figures.report import render_report
from warlog.client.tui.figures.review import render_review
from warlog.log.timeline import History, playable
from warlog.projections.report import build_report, export
from warlog.projections.review.export import chances_json, review_json
from warlog.projections.review.findings import Review
from warlog.rules.errors import InputError, WarlogError


def report(game: Game, /, *, json: AsJson = False, csv: AsCsv = False, data: DataFolder = None) -> None:
    """The story of a finished game, with charts, key moments and luck."""
    one_format(json, csv)
    timeline, live = _sound_game(game, home := Home(data))
    summary = build_report(timeline.records)
    if json:
        print_json(export.as_json(summary))
    elif csv:
        print_csv(export.as_rows(summary))
    else:
        story = None if live else Story(timeline, _review(timeline, home))
        console, look = screen()
        console.print(render_report(summary, console.width, look, story))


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
        timeline, live = _sound_game(game, home)
        if live:
            raise WarlogError("That game is not over, and a review would give its secrets away.")
        if chances:
            print_json(chances_json(timeline))
        elif json:
            print_json(review_json(timeline, _review(timeline, home)))
        else:
            console, look = screen()
            console.print(render_review(Story(timeline, _review(timeline, home)), game, console.width, look))


def _review(timeline: History, home: Home) -> Review:
    with busy("Reviewing the game") as tell:
        return reviewed(timeline, home.cache, lambda share: tell(f"Reviewing the game: {share:.0%}"))


def _sound_game(game: str, home: Home) -> tuple[History, bool]:
    log, live = find_game(game, home)
    log, timeline = playable(log, live=live)
    if log.fault:
        raise InputError(
            f"This game is damaged at record {log.fault.seq:,}: {log.fault.reason.rstrip('.')}. "
            "`warlog audit` says more, and `warlog replay` opens any part that is sound."
        )
    if not log.records or not (live or log.finished):
        raise InputError("This game's log stops before its end. Get another copy of it.")
    return timeline, live
