"""Writing a file so that a crash or a full disk leaves the old one, never half of the new."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

# Windows replaces no file that is open, as it may briefly be in another warlog or a virus scanner.
_WAITS_FOR_READERS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0) if sys.platform == "win32" else ()


def can_open_store_in(folder: Path) -> bool:
    """Whether SQLite can make the 32 KiB file that it keeps beside an open store."""
    return os.access(folder, os.W_OK) and shutil.disk_usage(folder).free >= 2**15


def write_whole(path: Path, pieces: Iterable[bytes], opener: Callable[[str, int], int] | None = None) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with open(partial, "wb", opener=opener) as file:
            file.writelines(pieces)
            file.flush()
            _sync(file.fileno())
        _replace(partial, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            partial.unlink()
    # The new name is on the disk only when its folder is. Windows and some file systems sync no folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            _sync(folder)
        finally:
            os.close(folder)


def open_private(path: str, flags: int) -> int:
    """An `opener` for files that only this user may read."""
    Path(path).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return os.open(path, flags, 0o600)


def write_private(path: Path, data: bytes) -> None:
    write_whole(path, [data], open_private)


def _replace(partial: Path, path: Path) -> None:
    for seconds in _WAITS_FOR_READERS:
        with suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(seconds)
    partial.replace(path)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # where that stops at the drive's cache
        import fcntl

        with suppress(OSError):  # network drives go no further
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
