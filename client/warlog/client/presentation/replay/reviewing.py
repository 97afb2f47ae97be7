"""Waiting for a review, whose players become ready one after another."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from warlog.client.presentation.text.odds_thread import in_odds_thread
from warlog.client.presentation.text.story import Marked, Story
from warlog.log.timeline import History
from warlog.projections.review.cached import cached_review
from warlog.projections.review.findings import Review

# Given the story so far, and the percentage done. It is the same story until another player is ready.
OnProgress = Callable[[Story, int], None]


def work_out_story(
    timeline: History, cache: Path | None, me: int | None, on_progress: OnProgress, first: int | None
) -> Story:
    """`first` is the seat to review first. `on_progress` may raise to stop the work."""
    story: Story | None = None

    def progress(review: Review) -> None:
        nonlocal story
        if story is None or story.review.players.count(None) != review.players.count(None):
            story = Story(timeline, review, me)
        on_progress(story, round(100 * review.done))

    return Story(timeline, cached_review(timeline, cache, progress, first), me)


async def story_of(timeline: History, cache: Path | None, me: int | None, on_progress: OnProgress) -> Story:
    """`on_progress` is called on the event loop. If the waiting is cancelled, the work stops too."""
    loop, is_wanted = asyncio.get_running_loop(), True

    def progress(story: Story, percent: int) -> None:
        if not is_wanted:
            raise asyncio.CancelledError
        loop.call_soon_threadsafe(on_progress, story, percent)

    try:
        return await in_odds_thread(lambda: work_out_story(timeline, cache, me, progress, me))
    finally:
        is_wanted = False


def progress_text(percent: int) -> str:
    return f"Reviewing the game: {percent}%"


def marks_of(story: Story, seat: int) -> list[Marked]:
    """All that can be shown on the board for a player: the turning point, and then the lessons."""
    return [*filter(None, [story.turning_point(seat)]), *story.lessons(seat)] if story.is_ready(seat) else []
