"""What `warlog report` and `warlog review` print."""

from pathlib import Path

from warlog.client.console.printing import Format, busy, print_csv, print_json, screen
from warlog.client.presentation.replay.reviewing import progress_text
from warlog.client.presentation.text.story import Story
from warlog.client.tui.figures.report import render_report
from warlog.client.tui.figures.review import render_review
from warlog.log.chain import Log
from warlog.log.timeline import History, playable
from warlog.projections.report import build_report, export
from warlog.projections.review.cached import cached_review
from warlog.projections.review.export import chances_json, review_json
from warlog.projections.review.findings import Review
from warlog.rules.errors import InputError, WarlogError


def print_report(log: Log, cache_folder: Path, output: Format, *, live: bool) -> None:
    timeline = _undamaged_timeline(log, live)
    report = build_report(timeline.records)
    if output == "json":
        print_json(export.as_json(report))
    elif output == "csv":
        print_csv(export.as_rows(report))
    else:
        story = None if live else Story(timeline, _review(timeline, cache_folder))
        console, look = screen()
        console.print(render_report(report, console.width, look, story))


def print_review(log: Log, typed_name: str, cache_folder: Path, *, live: bool, as_json: bool) -> None:
    timeline = _finished_timeline(log, live)
    review = _review(timeline, cache_folder)
    if as_json:
        print_json(review_json(timeline, review))
    else:
        console, look = screen()
        console.print(render_review(Story(timeline, review), typed_name, console.width, look))


def print_chances(log: Log, *, live: bool) -> None:
    print_json(chances_json(_finished_timeline(log, live)))


def _review(timeline: History, cache_folder: Path) -> Review:
    with busy("Reviewing the game") as tell:
        return cached_review(
            timeline, cache_folder, lambda so_far: tell(progress_text(round(100 * so_far.done)))
        )


def _finished_timeline(log: Log, live: bool) -> History:
    timeline = _undamaged_timeline(log, live)
    if live:
        raise WarlogError("That game is not over, and a review would give its secrets away.")
    return timeline


def _undamaged_timeline(log: Log, live: bool) -> History:
    log, timeline = playable(log, live=live)
    if log.fault:
        raise InputError(
            f"This game is damaged at record {log.fault.seq:,}: {log.fault.reason.rstrip('.')}. "
            "`warlog audit` says more, and `warlog replay` opens any part that is sound."
        )
    if not log.records or not (live or log.finished):
        raise InputError("This game's log stops before its end. Get another copy of it.")
    return timeline
