"""Spreads a list of jobs over this process and a worker for each other core."""

import os
from collections.abc import Callable, Generator, Sequence
from functools import partial
from itertools import pairwise
from typing import TypeVar

from warlog.workers.child import report_progress
from warlog.workers.process import Worker

T = TypeVar("T")


def usable_cores() -> int:
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1


def on_every_core(
    jobs: Sequence[Callable[[], T]], most_workers: int, head_start: int = 0, urgent: int = 0
) -> Generator[dict[int, T], None, None]:
    """Deals the jobs out in order, and keeps yielding the results so far, by index. Closing it stops them.

    This process does the first `head_start` jobs while the workers load, and never waits for one. After its
    own share of the first `urgent` jobs it does what is missing of those, and then likewise for the rest.
    That covers a worker that died, and raises the error of a job that failed. A worker that is done goes on
    with another's share, from its end. So a job may run twice.
    """
    workers = [Worker() for _ in range(min(most_workers, usable_cores() - 1))]
    numbered, hands, results = [*enumerate(jobs)], len(workers) + 1, dict[int, T]()
    shares = [numbered[head_start + hand :: hands] for hand in range(hands)]
    own = numbered[:head_start] + shares[0]
    try:
        for worker, (neighbours, share) in zip(workers, pairwise(shares), strict=True):
            worker.submit(partial(_report_each, share + neighbours[::-1]), results.update)
        for end in (urgent, len(jobs)):
            for index, job in (*own, *reversed(numbered)):
                if index < end and index not in results:
                    results[index] = job()
                    yield results.copy()
            yield results.copy()
    finally:
        for worker in workers:
            worker.stop()


def _report_each(jobs: Sequence[tuple[int, Callable[[], object]]]) -> None:
    for index, job in jobs:
        report_progress({index: job()})
