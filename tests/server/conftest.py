import pytest

from tests.server.bench import Bench


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path / "games.sqlite3")
    with bench.store:
        yield bench
