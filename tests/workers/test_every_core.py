import os
from functools import partial

import pytest

from tests.server.live import eventually
from tests.workers.jobs import die_unless_in, is_gone, meet_another_process
from warlog.workers import every_core
from warlog.workers.every_core import on_every_core


@pytest.fixture(autouse=True)
def _two_cores(monkeypatch):
    monkeypatch.setattr(every_core, "usable_cores", lambda: 2)


async def test_a_worker_shares_the_jobs_and_is_gone_afterwards(tmp_path):
    *_, results = on_every_core([partial(meet_another_process, tmp_path)] * 3, most_workers=5)

    [worker] = {int(path.name) for path in tmp_path.iterdir()} - {os.getpid()}
    assert sorted(results) == [0, 1, 2]
    await eventually(lambda: is_gone(worker))


def test_a_worker_that_dies_loses_no_job(tmp_path):
    *_, results = on_every_core([partial(die_unless_in, os.getpid(), tmp_path)] * 4, most_workers=1)

    assert results == dict.fromkeys(range(4), os.getpid())


def test_a_workers_job_that_fails_raises_here():
    with pytest.raises(ValueError, match="invalid literal"):
        list(on_every_core([os.getpid, partial(int, "x")], most_workers=1))
