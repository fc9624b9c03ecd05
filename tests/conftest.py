import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def corpus():
    """The conformance data, which is not part of the project."""
    folder = Path(os.environ.get("GRIDARENA_CORPUS", ROOT.parent / "shared"))
    if not (folder / "microrts").is_dir():
        pytest.skip(f"no conformance data at {folder}; set GRIDARENA_CORPUS")
    return folder


@pytest.fixture(scope="session")
def samples():
    """One file of each stored format and version. They are never rewritten."""
    return ROOT / "tests" / "samples"


@pytest.fixture
def cli(capsys):
    """Runs `gridarena` in this process, and returns its status, output and errors."""
    from gridarena._cli import main

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
