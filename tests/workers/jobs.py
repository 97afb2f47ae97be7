"""Jobs for tests. Workers import this file, so it stays light."""

import os
import sys
import time
from functools import partial
from pathlib import Path

import psutil

from warlog.rules.errors import Refusal
from warlog.workers.child import report_progress


class Held:
    """A job that runs until the test lets it end."""

    def __init__(self, folder, name):
        self._started, self._released = Path(folder, f"{name}.pid"), Path(folder, f"{name}.go")

    def __call__(self, *_):
        with self._started.open("a") as file:
            print(os.getpid(), file=file)
        while not self._released.exists():
            time.sleep(0.005)
        return os.getpid()

    @property
    def pids(self):
        """One for each time that it was started."""
        return [int(line) for line in self._started.read_text().split()] if self._started.exists() else []

    def release(self):
        self._released.touch()


def meet_another_process(folder):
    """Returns once a second process has begun it too."""
    Path(folder, str(os.getpid())).touch()
    deadline = time.monotonic() + 30
    while len([*Path(folder).iterdir()]) < 2 and time.monotonic() < deadline:
        time.sleep(0.005)
    return os.getpid()


def die_unless_in(pid, folder):
    return pid if meet_another_process(folder) == pid else die()


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def noisy():
    print("to stdout")
    print("to stderr", file=sys.stderr)
    os.write(1, b"past Python")
    return sys.stdin.read()


def refuse():
    raise Refusal("no", "Not today.")


def count_to(last):
    for number in range(1, last + 1):
        report_progress(number)


die = partial(os._exit, 7)
