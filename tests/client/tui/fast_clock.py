"""Makes timers run fast while nothing else is going on. Sockets, SQLite and threads stay real."""

import selectors
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from textual import _time as textual_time

SPEED = 50
LONGEST_SKIP = 0.5  # seconds, so that a long wait still notices what ends it early


def speed_up_waits(monkeypatch):
    """A wait of the event loop is cut to a fiftieth, and the clocks are put forward by the rest.

    No time is skipped while a thread has a job, so slow work never looks like a silent server.
    """
    skipped, jobs = 0.0, set()
    select, submit = selectors.DefaultSelector.select, ThreadPoolExecutor.submit

    def fast_select(selector, timeout=None):
        nonlocal skipped
        if not timeout or jobs or threading.current_thread() is not threading.main_thread():
            return select(selector, timeout)
        timeout = min(timeout, LONGEST_SKIP)
        # A selector waits in whole milliseconds, which would be most of a frame's fiftieth.
        if not (ready := select(selector, 0)):
            time.sleep(timeout / SPEED)
            skipped += timeout - timeout / SPEED
        return ready

    def counted_submit(executor, *arguments, **keywords):
        jobs.add(job := submit(executor, *arguments, **keywords))
        job.add_done_callback(jobs.discard)
        return job

    monkeypatch.setattr(selectors.DefaultSelector, "select", fast_select)
    monkeypatch.setattr(ThreadPoolExecutor, "submit", counted_submit)
    for owner, name in ((time, "monotonic"), (time, "perf_counter"), (textual_time, "get_time")):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda real=real: real() + skipped)
