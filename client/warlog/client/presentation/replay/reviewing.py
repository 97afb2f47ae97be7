"""Waiting for a review."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from warlog.client.presentation.text.story import Story
from warlog.log.timeline import History
from warlog.projections.review.cached import cached_review
from warlog.projections.review.findings import Review


async def story_of(
    timeline: History, cache: Path | None, me: int | None, tell: Callable[[str], None]
) -> Story:
    """`tell` is given the progress. If the waiting is cancelled, the work stops too."""
    loop, is_wanted = asyncio.get_running_loop(), True

    def progress(so_far: Review) -> None:
        if not is_wanted:
            raise asyncio.CancelledError
        loop.call_soon_threadsafe(tell, f"Reviewing the game: {so_far.done:.0%}")

    try:
        return await asyncio.to_thread(lambda: Story(timeline, cached_review(timeline, cache, progress), me))
    finally:
        is_wanted = False
