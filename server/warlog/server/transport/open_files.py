"""Makes room in this process for many open files, since each connection is one."""

import os
import sys
from contextlib import suppress


def grow_file_table(file: int, size: int) -> None:
    """Linux doubles it when it is full, which would stop the event loop for some 15 ms each time."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            os.close(fcntl.fcntl(file, fcntl.F_DUPFD_CLOEXEC, size - 1))


def allow_open_files(wanted: int) -> None:
    """A process starts with room for 1,024 on Linux and 256 on macOS. Windows has no such limit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard))
