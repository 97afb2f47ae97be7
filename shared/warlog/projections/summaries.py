"""The games that each file holds, so that a list of games opens only the files that have changed."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from attrs import evolve as replace

from warlog.log.replay_file import read_replay
from warlog.log.timeline import playable
from warlog.projections.cache import Cache, file_key
from warlog.protocol.summary import Summary, summarize
from warlog.rules.text import clean

VERSION = "summaries 2"  # raise it whenever the same file would get other summaries


def cached_summaries(
    cache_file: Path, files: Iterable[Path], read: Callable[[Path], list[Summary]]
) -> list[tuple[Path, Summary]]:
    """Each game, with the file that it is in."""
    paths = {}
    for path in files:
        with suppress(OSError):  # a broken link, or a file that has just been deleted
            paths[file_key(path)] = path
    cache: Cache[list[Summary]] = Cache(cache_file, list[Summary], VERSION)
    found = cache.get_all({key: partial(read, path) for key, path in paths.items()})
    return [(paths[key], game) for key, games in found.items() for game in games]


def summaries_in_replay(path: Path) -> list[Summary]:
    """One, whose id is the file's name, or none if no record can be read."""
    log, timeline = playable(read_replay(path))
    if timeline.state is None:
        return []
    summary = summarize(timeline.state, log.records[-1].record.time)
    return [replace(summary, game=clean(path.stem), damaged=not log.finished)]
