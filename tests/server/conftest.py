import pytest

from tests.server.bench import Bench


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path / "games.sqlite3") as bench:
        yield bench
