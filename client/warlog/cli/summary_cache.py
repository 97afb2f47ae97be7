"""Remembers which games each file holds, so that listing them opens only the files that have changed."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from warlog.client.data.folder import read_private, write_private
from warlog.log.codec import pack
from warlog.protocol.summary import Summary


@frozen
class _Entry:
    stamp: str
    games: tuple[Summary, ...]


@frozen
class _Cache:
    entries: tuple[_Entry, ...]


def cached_summaries(
    cache: Path, files: Iterable[Path], read: Callable[[Path], list[Summary]]
) -> list[tuple[Path, Summary]]:
    """The cache may be missing, damaged or impossible to write. That only costs time."""
    before = {entry.stamp: entry for entry in (read_private(cache, _Cache) or _Cache(())).entries}
    after: dict[str, _Entry] = {}
    found: list[tuple[Path, Summary]] = []
    for path in files:
        stamp = _stamp(path)
        entry = before.get(stamp) or _Entry(stamp, tuple(read(path)))
        if stamp and entry.games:
            after[stamp] = entry
        found += ((path, game) for game in entry.games)
    if after.keys() != before.keys():
        with suppress(OSError):
            write_private(cache, pack(_Cache(tuple(after.values()))))
    return found


def _stamp(path: Path) -> str:
    """Empty for a store that is open or was cut off: its newest moves are in a second file."""
    with suppress(OSError):
        if not Path(f"{path}-wal").exists():
            status = path.stat()
            return f"{path.name!a} {status.st_size} {status.st_mtime_ns}"
    return ""
