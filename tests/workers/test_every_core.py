import os
from functools import partial

import pytest

from tests.server.live import eventually
from tests.workers.jobs import is_gone, meet_another_process
from warlog.workers import every_core
from warlog.workers.every_core import on_every_core


@pytest.fixture(autouse=True)
def _two_cores(monkeypatch):
    monkeypatch.setattr(every_core, "usable_cores", lambda: 2)


async def test_a_worker_shares_the_jobs_and_is_gone_afterwards(tmp_path):
    *_, results = on_every_core([partial(meet_another_process, tmp_path)] * 3, os.getpid, most_workers=5)

    [worker] = {int(name) for name in os.listdir(tmp_path)} - {os.getpid()}
    assert sorted(results) == [0, 1, 2]
    await eventually(lambda: is_gone(worker))


def test_a_worker_that_dies_loses_no_job():
    *_, results = on_every_core([partial(abs, -n) for n in range(9)], partial(os._exit, 1), most_workers=1)

    assert results == {n: n for n in range(9)}


def test_a_job_that_fails_raises_here():
    with pytest.raises(ValueError, match="invalid literal"):
        list(on_every_core([partial(int, "x")], os.getpid, most_workers=1))
