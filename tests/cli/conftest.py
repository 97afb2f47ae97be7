import pytest

from tests.e2e.machines import Town


@pytest.fixture
def home(tmp_path, data):
    """Starts processes on the data folder that the commands in this process use."""
    with Town(tmp_path) as town:
        yield town.machine(data.name)
