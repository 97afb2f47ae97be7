"""A review takes seconds, so each game's is cached in a file of its own."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from warlog.log.timeline import History
from warlog.projections.cache import Cache
from warlog.projections.review.findings import Review
from warlog.rules.commands import Withhold

VERSION = "review 3"  # raise it whenever the same game and weights would get another review


def cached_review(
    timeline: History, cache_folder: Path | None, progress: Callable[[Review], None], first: int | None = None
) -> Review:
    """`progress` and `first` are those of `review_game`."""
    from warlog.projections.review.game import review_game  # it loads numpy and the bots

    if cache_folder is None:
        return review_game(timeline, progress, first)
    _delete_reviews_of_release_1_1(cache_folder / "reviews")
    return _cache(timeline, cache_folder).get(_key(timeline), lambda: review_game(timeline, progress, first))


def is_review_cached(timeline: History, cache_folder: Path | None) -> bool:
    return cache_folder is not None and _key(timeline) in _cache(timeline, cache_folder).entries


def _key(timeline: History) -> str:
    """The last record holds the hash of all before it, so it identifies the whole log."""
    return _hash(repr(timeline.records[-1]).encode())


def _cache(timeline: History, cache_folder: Path) -> Cache[Review]:
    from warlog.evaluation.chances.model import WEIGHTS  # it loads numpy

    name = _hash(timeline.state_at(timeline.last).game.encode())  # a log could give any text as its id
    if any(isinstance(record.command, Withhold) for record in timeline.records):
        name += "-without-talk"  # or the two copies of a log would keep replacing each other's review
    return Cache(cache_folder / "reviews" / name, Review, f"{VERSION} {_hash(WEIGHTS.read_bytes())}")


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()[:24]


def _delete_reviews_of_release_1_1(folder: Path) -> None:
    """They had other names, so no new review would ever replace them."""
    with suppress(OSError):
        for path in folder.glob("[0-9a-f]" * 24 + ".json"):
            path.unlink()
