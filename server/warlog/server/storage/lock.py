"""One server for each store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from warlog.rules.errors import WarlogError

_LOCK_SECONDS = 0.2  # `is_served` holds the lock for a moment


class StoreInUse(WarlogError):
    pass


@contextmanager
def exclusive_lock(path: Path) -> Iterator[None]:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock, holder = _lock(path), path.with_suffix(".pid")
    try:
        lock.acquire(_LOCK_SECONDS)
    except Timeout:
        process = ""
        with suppress(OSError, ValueError):
            process = f" (process {int(holder.read_bytes())})"
        raise StoreInUse(
            f"Another warlog server{process} is using {path}. Stop it, or choose another folder with --data."
        ) from None
    try:
        with suppress(OSError):
            holder.write_text(str(os.getpid()), encoding="utf-8")
        path.touch(mode=0o600)  # it holds the secrets of live games
        yield
    finally:
        holder.unlink(missing_ok=True)
        lock.release()


def is_served(path: Path) -> bool:
    if not path.with_suffix(".lock").exists():
        return False
    try:
        with _lock(path).acquire(0):
            return False
    except OSError as error:  # no server can run in a folder that cannot be written
        return isinstance(error, Timeout)


def _lock(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), thread_local=False)
