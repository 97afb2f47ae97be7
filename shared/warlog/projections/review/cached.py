"""A review takes seconds, so each game's is cached in a file of its own."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from warlog.log.timeline import History
from warlog.projections.cache import Cache
from warlog.projections.review.findings import Review

VERSION = "review 1"  # raise it whenever the same game and weights would get another review


def cached_review(timeline: History, cache_folder: Path | None, progress: Callable[[float], None]) -> Review:
    # Imported here, because they load numpy and the bots.
    from warlog.evaluation.chances.model import WEIGHTS
    from warlog.projections.review.game import review_game

    if cache_folder is None:
        return review_game(timeline, progress)
    folder = cache_folder / "reviews"
    _delete_reviews_of_release_1_1(folder)
    name = _hash(timeline.state_at(timeline.last).game.encode())  # a log could give any text as its id
    cache: Cache[Review] = Cache(folder / name, Review, f"{VERSION} {_hash(WEIGHTS.read_bytes())}")
    # The last record holds the hash of all before it, so it identifies the whole log.
    return cache.get(_hash(repr(timeline.records[-1]).encode()), lambda: review_game(timeline, progress))


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()[:24]


def _delete_reviews_of_release_1_1(folder: Path) -> None:
    """They had other names, so no new review would ever replace them."""
    with suppress(OSError):
        for path in folder.glob("[0-9a-f]" * 24 + ".json"):
            path.unlink()
