"""One worker process, as its parent sees it.

It is started with `subprocess`. `multiprocessing` would run the parent's main script again, and would share
the parent's terminal while it starts.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from threading import Lock
from typing import Any, TypeVar

from warlog.rules.errors import WarlogError

NICENESS = 5
_MAIN = "from warlog.workers.child import main; main()"

# Sets of strings must iterate alike in every worker. Each worker fills a core, so numpy gets one thread.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

T = TypeVar("T")
OnProgress = Callable[[Any], object]


class WorkerDied(WarlogError):
    def __init__(self, status: int | None) -> None:
        super().__init__(f"A worker process ended with status {status}.")
        self.status = status


class Worker:
    """Runs one job at a time. The process starts with the first job, and again with the next if it dies.

    A thread of its own does all the waiting, so no method blocks.
    """

    def __init__(self, *, in_background: bool = True) -> None:
        """In the background it has a lower priority than this process, and what it prints is dropped."""
        self._in_background = in_background
        self._thread = ThreadPoolExecutor(1, "warlog-pipe")
        self._process: subprocess.Popen[bytes] | None = None
        self._starting, self._is_stopped = Lock(), False

    def submit(self, job: Callable[[], T], on_progress: OnProgress | None = None) -> Future[T]:
        """The job and its result are pickled. `on_progress` is called on the worker's thread."""
        return self._thread.submit(self._call, job, on_progress)

    def stop(self) -> Future[object]:
        """Kill the process, even in the middle of a job. The future is done when it has gone."""
        with self._starting:
            self._is_stopped = True
            if process := self._process:
                process.kill()
        gone: Future[object] = self._thread.submit(self._reap)
        self._thread.shutdown(wait=False)
        return gone

    def _call(self, job: Callable[[], T], on_progress: OnProgress | None) -> T:
        request = pickle.dumps(job)
        with self._starting:
            if self._is_stopped:
                raise WorkerDied(None)
            process = self._process = self._process or _start(self._in_background)
        assert process.stdin and process.stdout
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            while (reply := pickle.load(process.stdout))[0] == "progress":
                if on_progress:
                    on_progress(reply[1])
        except (EOFError, OSError, pickle.UnpicklingError):
            raise WorkerDied(self._reap()) from None
        if reply[0] == "error":
            raise reply[1]
        result: T = reply[1]
        return result

    def _reap(self) -> int | None:
        """Returns the exit status."""
        process, self._process = self._process, None
        if process is None:
            return None
        with suppress(subprocess.TimeoutExpired):  # one that is exiting may close its pipe first
            process.wait(1)
        with suppress(OSError), process:  # this closes the pipes
            process.kill()
        return process.wait()


def _start(in_background: bool) -> subprocess.Popen[bytes]:
    # In a process group of its own, it is not sent the terminal's Ctrl-C.
    options: dict[str, Any] = {"process_group": 0}
    if sys.platform == "win32":
        priority = subprocess.BELOW_NORMAL_PRIORITY_CLASS if in_background else 0
        options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | priority}
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _MAIN],  # -P: nothing is imported from the current folder
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if in_background else None,
        env=_ENVIRONMENT | os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        **options,
    )
    if sys.platform != "win32" and in_background:
        with suppress(OSError):  # it has died already
            os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
    return process
