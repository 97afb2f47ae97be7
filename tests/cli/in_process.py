"""Runs a `warlog` command in this process, which saves the start of a new Python."""

import signal
import threading
from contextlib import redirect_stderr, redirect_stdout
from io import BytesIO, TextIOWrapper
from tempfile import TemporaryFile
from unittest.mock import patch

from warlog.cli.main import run

DEADLINE_SECONDS = 120


def run_warlog(*arguments, typed="", stdout=None):
    """Returns (status, stdout, stderr). `typed` is all of standard input. Not for async tests."""
    out, err = (TextIOWrapper(BytesIO(), "utf-8", newline="\n", write_through=True) for _ in range(2))
    too_late = threading.Event()

    def interrupt():
        too_late.set()
        signal.raise_signal(signal.SIGINT)

    deadline = threading.Timer(DEADLINE_SECONDS, interrupt)
    # A real file, because plain text reads its input through a descriptor.
    with TemporaryFile("w+", encoding="utf-8") as stdin:
        stdin.write(typed)
        stdin.seek(0)
        with patch("sys.stdin", stdin), redirect_stdout(stdout or out), redirect_stderr(err):
            deadline.start()
            try:
                status = run([str(argument) for argument in arguments])
            finally:
                deadline.cancel()
    printed, complaints = (stream.buffer.getvalue().decode() for stream in (out, err))
    assert not too_late.is_set(), f"it never ended: {printed[-2000:]}{complaints}"
    return status, printed, complaints


def warlog(*arguments, typed=""):
    """The output of a command that must succeed with nothing on standard error."""
    status, out, err = run_warlog(*arguments, typed=typed)
    assert (status, err) == (0, "")
    return out
