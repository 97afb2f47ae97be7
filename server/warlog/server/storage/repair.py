"""A store that may be damaged: a command reads a mended copy, and a server puts one in its place."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

from warlog.rules.errors import WarlogError
from warlog.server.storage.damaged_file import has_damaged_files, is_cut_short
from warlog.server.storage.lock import is_served
from warlog.server.storage.salvage import salvaged
from warlog.server.storage.soundness import is_whole, lacking_summaries, unless_damaged
from warlog.server.storage.store import GROUP_LOG, Store

T = TypeVar("T")


def read_store(
    path: Path, task: Callable[[Store], T], warn: Callable[[str], None], *, checks_games: bool = True
) -> T:
    """For a command that only reads. It works on a mended copy if it must, and leaves the store as it is.

    Checking that every game is listed is slow in a large store.
    """
    try:
        if (has_server := is_served(path)) or not has_damaged_files(path):
            with unless_damaged(), Store(path, read_only=True) as store:
                if not (checks_games and lacking_summaries(store)):
                    return task(store)
        with salvaged(path, is_served=has_server) as mended:
            if not mended.summaries(1) and mended.last_seq(GROUP_LOG) < 0:
                raise WarlogError(f"{path} is damaged, and no game can be read from it. Restore a backup.")
            warn(f"{path} is damaged. This is what can be rebuilt from its logs.")
            return task(mended)
    except (sqlite3.Error, OSError) as error:
        raise WarlogError(f"{path} cannot be read: {error}. Restore it from a backup.") from error


def repair(path: Path) -> str | None:
    """For a server that is about to start. If the store had to be mended, a few sentences that say so."""
    ready = path.with_name(f"{path.name}.mended")
    try:
        if ready.exists():  # the last repair was interrupted
            _swap(ready, path)
        if not has_damaged_files(path):
            with unless_damaged(), Store(path, up_to=1) as store:  # damage could stop a later migration
                if is_whole(store):
                    return None
        with salvaged(path) as mended:
            losses = _losses(mended, is_cut_short(path))
            kept = _keep_copy(path)
            _save(mended, ready)
        _swap(ready, path)
    except (sqlite3.Error, OSError) as error:
        raise WarlogError(
            f"{path} cannot be checked or mended: {error}. Use another folder with --data."
        ) from error
    return f"{path} was damaged, and has been rebuilt from its logs.{losses} The old file is {kept.name}."


def _losses(mended: Store, is_cut: bool) -> str:
    if not (games := mended.summaries()):
        return " No game could be read from it."
    lost = sum(game.damaged for game in games)
    losses = f" {lost:,} of its games cannot go on; `warlog games` marks them." if lost else ""
    return f" Its end was missing, so the latest moves and games may be lost.{losses}" if is_cut else losses


def _keep_copy(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    kept = next(name for name in names if not name.exists())
    for ending in ("", "-wal"):
        with suppress(FileNotFoundError):
            shutil.copy(f"{path}{ending}", f"{kept}{ending}")
    return kept


def _save(store: Store, path: Path) -> None:
    """The file gets its name only once it is complete."""
    partial = path.with_name(f"{path.name}.part")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(partial)) as file:
            store.db.backup(file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _swap(mended: Path, path: Path) -> None:
    for ending in ("-wal", "-shm"):  # first, or SQLite would write the old pages into the new file
        Path(f"{path}{ending}").unlink(missing_ok=True)
    mended.replace(path)
