import pytest

from tests.e2e.machines import Town


@pytest.fixture
def town(tmp_path):
    with Town(tmp_path) as town:
        yield town
