"""The pool, with real processes."""

import asyncio
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import psutil
import pytest

from tests.server.live import PATIENCE, eventually
from tests.workers import jobs
from tests.workers.jobs import Held, is_gone
from warlog.rules.errors import Refusal
from warlog.workers import pool as pools
from warlog.workers.pool import Lane, Pool
from warlog.workers.process import Worker, WorkerDied
from warlog.workers.results import SharedResults


@pytest.fixture
async def pool(monkeypatch):
    monkeypatch.setattr(pools, "Worker", Worker)
    pool = Pool()
    yield pool
    await pool.close()


def result(future):
    return asyncio.wait_for(future, PATIENCE)


async def running(pool, held, lane=Lane.MOVE, game="", **options):
    future = pool.submit(held, lane, game, **options)
    await eventually(lambda: held.pids)
    return future


async def test_a_worker_starts_with_the_first_job_serves_the_next_and_ends_with_the_pool():
    before = psutil.Process().children()
    worker = Worker()
    assert psutil.Process().children() == before

    pid = worker.submit(os.getpid).result(PATIENCE)

    assert worker.submit(os.getpid).result(PATIENCE) == pid != os.getpid()
    worker.stop().result(PATIENCE)
    assert is_gone(pid)


async def test_a_worker_that_was_started_early_takes_the_first_job(pool, tmp_path):
    pools.start_early(warming_up := Held(tmp_path, "job"))
    first = pool.submit(os.getpid, Lane.MOVE, "")
    warming_up.release()

    assert [await result(first)] == warming_up.pids


async def test_a_worker_has_a_lower_priority_and_prints_nothing(pool, capfd):
    assert await result(pool.submit(jobs.noisy, Lane.MOVE, "")) == ""
    priority = psutil.Process(await result(pool.submit(os.getpid, Lane.MOVE, ""))).nice()

    if sys.platform == "win32":
        # Wine ignores the flag, so the worker is compared with another process that was given it.
        script = "import psutil; print(int(psutil.Process().nice()))"
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS
        assert priority == int(subprocess.check_output([sys.executable, "-c", script], creationflags=flags))
    else:
        assert priority == min(19, psutil.Process().nice() + 5)
    assert capfd.readouterr() == ("", "")


async def test_a_worker_imports_nothing_from_the_current_folder(pool, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [os.path.realpath(folder) for folder in sys.path])
    monkeypatch.chdir(tmp_path)
    Path("pickle.py").write_text("raise SystemExit")

    assert await result(pool.submit(partial(abs, -1), Lane.MOVE, "")) == 1


async def test_progress_refusals_and_faults_come_back(pool):
    heard = []
    await result(pool.submit(partial(jobs.count_to, 3), Lane.PAGE, "", on_progress=heard.append))
    assert heard == [1, 2, 3]
    with pytest.raises(Refusal, match="Not today"):
        await result(pool.submit(jobs.refuse, Lane.PAGE, ""))
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        await result(pool.submit(partial(divmod, 1, 0), Lane.PAGE, ""))


async def test_a_job_whose_worker_dies_is_run_again_but_only_once(pool, tmp_path):
    future = await running(pool, held := Held(tmp_path, "job"))
    psutil.Process(held.pids[0]).kill()
    await eventually(lambda: len(held.pids) == 2)
    held.release()
    assert await result(future) == held.pids[1]

    with pytest.raises(WorkerDied, match="status 7"):
        await result(pool.submit(jobs.die, Lane.MOVE, ""))
    assert await result(pool.submit(os.getpid, Lane.MOVE, ""))


async def test_a_full_lane_holds_up_no_other(pool, tmp_path):
    reviews = [await running(pool, Held(tmp_path, game), Lane.REVIEW, game) for game in "ab"]
    reviews.append(pool.submit(os.getpid, Lane.REVIEW, "c"))

    assert await result(pool.submit(os.getpid, Lane.MOVE, "a"))
    assert not any(review.done() for review in reviews)


async def test_games_take_turns_and_those_that_are_awaited_go_first(pool, tmp_path):
    await running(pool, Held(tmp_path, "other"), game="other")
    await running(pool, first := Held(tmp_path, "first"), game="greedy")
    order, futures = [], []
    for game in ("left", "greedy", "greedy", "watched", "come back"):
        is_awaited = partial(lambda game: game != "left" and (game != "come back" or order), game)
        futures.append(pool.submit(os.getpid, Lane.MOVE, game, is_awaited=is_awaited))
        futures[-1].add_done_callback(lambda _, game=game: order.append(game))

    first.release()
    await result(asyncio.gather(*futures))

    assert order[0] == "watched" and order[-1] == "left"
    assert order.index("come back") < 3


async def test_games_that_nobody_waits_for_leave_a_worker_free(pool, tmp_path):
    await running(pool, Held(tmp_path, "left"), game="left", is_awaited=bool)
    pool.submit(second := Held(tmp_path, "second"), Lane.MOVE, "second", is_awaited=bool)

    assert await result(pool.submit(os.getpid, Lane.MOVE, "watched"))
    assert second.pids == []


async def test_cancelled_work_is_never_begun_or_is_stopped_under_way(pool, tmp_path):
    begun = await running(pool, under_way := Held(tmp_path, "under way"))
    pool.submit(queued := Held(tmp_path, "queued"), Lane.MOVE, "").cancel()

    begun.cancel()

    await eventually(lambda: is_gone(under_way.pids[0]))
    assert await result(pool.submit(os.getpid, Lane.MOVE, ""))
    assert queued.pids == []


async def test_idle_workers_are_stopped_but_for_one(pool, tmp_path, monkeypatch):
    monkeypatch.setattr(pools, "IDLE_SECONDS", 0)
    await running(pool, held := Held(tmp_path, "job"))
    other = await result(pool.submit(os.getpid, Lane.PAGE, ""))
    held.release()

    await eventually(lambda: is_gone(other) or is_gone(held.pids[0]))
    assert await result(pool.submit(os.getpid, Lane.PAGE, "")) in (other, held.pids[0])


async def test_closing_the_pool_ends_work_under_way(pool, tmp_path):
    future = await running(pool, held := Held(tmp_path, "job"))

    await result(pool.close())

    assert future.cancelled() and is_gone(held.pids[0])


async def test_a_busy_worker_ends_when_its_parent_is_killed(tmp_path):
    script = (
        "import sys; from tests.workers.jobs import Held; from warlog.workers.process import Worker; "
        "Worker().submit(Held(sys.argv[1], 'job')).result()"
    )
    held = Held(tmp_path, "job")
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], cwd=Path(__file__).parents[2]) as parent:
        try:
            await eventually(lambda: held.pids)
        finally:
            parent.kill()

    await eventually(lambda: is_gone(held.pids[0]))


async def test_a_shared_result_is_made_once_and_only_while_somebody_waits():
    results, made = SharedResults(4, len), []

    def make():
        made.append(asyncio.get_running_loop().create_future())
        return made[-1]

    async def ask(key):
        task = asyncio.create_task(results.get(key, make))
        await asyncio.sleep(0)
        return task

    leaves, stays, alone = await ask("a"), await ask("a"), await ask("b")
    leaves.cancel()
    alone.cancel()
    await asyncio.wait([leaves, alone])
    assert [each.cancelled() for each in made] == [False, True]

    made[0].set_result("one")
    assert await stays == (await ask("a")).result() == "one"

    larger = await ask("c")
    made[2].set_result("four")
    await larger
    (await ask("a")).cancel()
    assert len(made) == 4  # the first result had to make room
