"""Reviews take seconds, so each is kept. The folder may be deleted at any time."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec

from warlog.client.data.folder import write_private
from warlog.log.timeline import History
from warlog.projections.review.findings import Review

REVISION = 1  # raise it whenever the same game and weights would get another review


def reviewed(timeline: History, folder: Path | None, progress: Callable[[float], None]) -> Review:
    """`folder` is the data folder's cache."""
    from warlog.projections.review.game import review_game

    if folder is None:
        return review_game(timeline, progress)
    # The last record holds the hash of all before it.
    name = sha256(_maker() + repr(timeline.records[-1]).encode()).hexdigest()[:24]
    path = folder / "reviews" / f"{name}.json"
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=Review)
    review = review_game(timeline, progress)
    with suppress(OSError):
        write_private(path, msgspec.json.encode(review))
    return review


@cache
def _maker() -> bytes:
    from warlog.evaluation.chances.model import WEIGHTS

    return bytes([REVISION]) + sha256(WEIGHTS.read_bytes()).digest()
