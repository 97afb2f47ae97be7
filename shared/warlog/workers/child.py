"""The main loop of a worker process. Pickled jobs come on its stdin, and pickled replies go to its stdout."""

import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO, Literal, NoReturn

from warlog.rules.errors import WarlogError

Reply = tuple[Literal["progress", "result", "error"], object]

_replies: BinaryIO | None = None


def main() -> NoReturn:
    global _replies
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pipes move to other descriptors, so that a job which prints or reads cannot disturb them.
    requests, _replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_read_until_parent_ends, args=(requests, jobs), daemon=True).start()
    while True:
        job = jobs.get()
        try:
            _send(("result", pickle.loads(job)()))
        except (WarlogError, OSError) as error:
            _send(("error", error))
        except Exception:  # a traceback cannot be pickled, so it goes as text
            _send(("error", RuntimeError(traceback.format_exc())))


def report_progress(progress: object) -> None:
    """For a job to call. Outside a worker process it does nothing."""
    _send(("progress", progress))


def _send(reply: Reply) -> None:
    if _replies:
        data = pickle.dumps(reply)
        try:
            _replies.write(data)
            _replies.flush()
        except OSError:  # the parent has ended
            os._exit(0)


def _read_until_parent_ends(requests: BinaryIO, jobs: SimpleQueue[bytes]) -> NoReturn:
    """However the parent ends, the system closes its end of the pipe. That stops even a job in progress."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            jobs.put(pickle.load(requests))
    os._exit(0)
