import pytest
from hypothesis import HealthCheck, settings

from tests.releases import install_1_0

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """Every test, and every process it starts, keeps its data in a folder of its own."""
    folder = tmp_path / "data"
    monkeypatch.setenv("WARLOG_DATA", str(folder))
    return folder


@pytest.fixture
def cli(capsys):
    """Run a `warlog` command in this process and return (status, stdout, stderr)."""
    from warlog.cli.main import run

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return call


@pytest.fixture(scope="session")
def release_1_0(tmp_path_factory):
    return install_1_0(tmp_path_factory.mktemp("release-1.0"))
