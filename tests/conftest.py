import gc
import os
import re
from functools import cache
from itertools import count
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from tests.workers.reused import ReusedWorker
from warlog.client.web import site
from warlog.log.fingerprint import WORDS

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Containers often set it, and then every process that a test starts would compile warlog anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the workers already use every core

OBJECTS_BETWEEN_COLLECTIONS = 50_000
gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
_folder_numbers = count()
_read_files_once = cache(site._read_files)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    """Frees what the last test left, and hides the rest, so that no collection walks it again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)  # a command that ran in this process has set its own


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a timer or another process."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture
def tmp_path(request, tmp_path_factory):
    """pytest's own lists the folders of all earlier tests to find the next number."""
    name = re.sub(r"\W", "_", request.node.name)[:30]
    return tmp_path_factory.mktemp(f"{name}_{next(_folder_numbers)}", numbered=False)


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """Every test, and every process it starts, keeps its data in a folder of its own."""
    folder = tmp_path / "data"
    monkeypatch.setenv("WARLOG_DATA", str(folder))
    return folder


@pytest.fixture(autouse=True)
def same_luck(monkeypatch):
    """A game that is served in this process rolls the same dice in every run, though it has no seed."""
    server, players = Random("server"), Random("players")
    monkeypatch.setattr("warlog.server.game.runtime.Runtime.entropy", lambda _, size: server.randbytes(size))
    monkeypatch.setattr(
        "warlog.client.joining.seating.secrets", SimpleNamespace(token_bytes=players.randbytes)
    )
    monkeypatch.setattr("warlog.client.joining.network_bot.Random", lambda: Random("bot"))


@pytest.fixture(autouse=True)
def longest_words(monkeypatch):
    """A request's two words follow from a random key. At one length, they wrap alike in every run."""
    length = max(map(len, WORDS))
    monkeypatch.setattr(
        "warlog.server.sessions.entry_requests.WORDS", [word.ljust(length, "s") for word in WORDS]
    )


@pytest.fixture(autouse=True)
def warm_workers(monkeypatch):
    """A worker process takes half a second to start, so each server passes its idle ones to the next."""
    monkeypatch.setattr("warlog.workers.pool.Worker", ReusedWorker.take)
    # Nor does a review start workers of its own, for cores that the other tests have filled.
    monkeypatch.setattr("warlog.workers.every_core.usable_cores", lambda: 1)
    monkeypatch.setattr("warlog.workers.pool._started_early", unused := [])
    yield
    for worker in unused:
        worker.stop()


@pytest.fixture(autouse=True)
def cheap_servers(monkeypatch):
    """A server in this process leaves the garbage collector alone, and shares the compressed site."""
    monkeypatch.setattr("warlog.server.service.GC_THRESHOLDS", (OBJECTS_BETWEEN_COLLECTIONS,))
    monkeypatch.setattr(
        "warlog.server.service.gc",
        SimpleNamespace(**vars(gc) | dict.fromkeys(("freeze", "unfreeze"), lambda: None)),
    )
    monkeypatch.setattr(site, "_read_files", _read_files_once)


@pytest.fixture(autouse=True)
def same_look(monkeypatch):
    """Whatever the shell that started the tests prefers."""
    for name in (
        "NO_COLOR",
        "FORCE_COLOR",
        "COLUMNS",
        "LINES",
        "WARLOG_ASCII",
        "WARLOG_BORDERS",
        "PYTHONIOENCODING",
    ):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def cli(capsys):
    """Run a `warlog` command in this process and return (status, stdout, stderr)."""
    from warlog.cli.main import run

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return call
