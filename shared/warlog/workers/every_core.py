"""Spreads a list of jobs over this process and a worker for each other core."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from threading import Thread
from typing import TypeVar

from warlog.workers.process import Worker

T = TypeVar("T")


def usable_cores() -> int:
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1


def on_every_core(
    jobs: Sequence[Callable[[], T]], warm_up: Callable[[], None], most_workers: int
) -> Generator[dict[int, T], None, None]:
    """Starts the jobs in order, and keeps yielding the results so far, by index. Closing it stops the work.

    This process never waits for a worker. In the end it does what is missing itself, so a job may run twice.
    """
    waiting, results = deque(range(len(jobs))), dict[int, T]()

    def take() -> Iterator[int]:
        with suppress(IndexError):
            while True:
                yield waiting.popleft()

    def feed(worker: Worker) -> None:
        with suppress(Exception):  # if the job is at fault, it raises again in this process
            worker.submit(warm_up).result()
            for index in take():
                results[index] = worker.submit(jobs[index]).result()

    workers = [Worker() for _ in range(min(most_workers, usable_cores() - 1))]
    try:
        for worker in workers:
            Thread(target=feed, args=(worker,), daemon=True).start()
        for index in chain(take(), range(len(jobs))):
            if index not in results:
                results[index] = jobs[index]()
                yield results.copy()
        yield results.copy()
    finally:
        for worker in workers:
            worker.stop()
