from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from identifinder.commands import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    folder = Path(__file__).resolve().parents[2] / "shared" / "corpora"
    if not folder.is_dir():
        pytest.skip("the corpora are not in ../shared/corpora")
    return folder


@pytest.fixture
def run(capfd):
    """Run a command in this process; give its exit status, output and error output."""

    def run_command(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capfd.readouterr())

    return run_command
