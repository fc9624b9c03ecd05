import os
import re
from pathlib import Path

import platformdirs
import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("GOMP_SPINCOUNT", "3000")  # As in `gridarena train`, for busy machines.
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

# Tests find nothing installed unless they ask for it with the `installed` fixture.
# Worker processes inherit the empty cache, so the real one has a variable of its own.
REAL_CACHE = os.environ.setdefault(
    "GRIDARENA_REAL_CACHE",
    os.environ.get("GRIDARENA_CACHE") or platformdirs.user_cache_dir("gridarena"),
)
os.environ["GRIDARENA_CACHE"] = str(ROOT / "tests" / "no-such-cache")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return failed_unless_allowed((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return failed_unless_allowed((yield))


def failed_unless_allowed(report):
    """If GRIDARENA_ALLOWED_SKIPS is set, as in CI, a skip whose reason it does not match fails."""
    allowed = os.environ.get("GRIDARENA_ALLOWED_SKIPS")
    if allowed and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if not re.search(allowed, reason):
            report.outcome = "failed"
            report.longrepr = f"{reason}\nGRIDARENA_ALLOWED_SKIPS does not allow this skip."
    return report


@pytest.fixture
def installed(monkeypatch):
    """Call it with a `Release` to use the real cache, or to skip if the release is not there."""

    def use(release):
        monkeypatch.setenv("GRIDARENA_CACHE", REAL_CACHE)
        if not release.is_installed:
            pytest.skip(f"needs `gridarena install {release.name}`")
        return release.folder

    return use


@pytest.fixture(scope="session")
def peers_python():
    """The Python of the environment that holds the originals."""
    if "GRIDARENA_PEERS" not in os.environ:
        pytest.skip("needs the originals: export GRIDARENA_PEERS=$(python benchmarks/peers.py)")
    return Path(os.environ["GRIDARENA_PEERS"], "Scripts" if os.name == "nt" else "bin", "python")


@pytest.fixture(scope="session")
def corpus():
    """Recordings of the originals, with their own maps and games, which are not published."""
    folder = Path(os.environ.get("GRIDARENA_CORPUS", ROOT.parent / "shared"))
    if not (folder / "microrts").is_dir():
        pytest.skip(
            f"needs recordings of the originals, which are not published, and are not in {folder}: "
            "if you have them, set GRIDARENA_CORPUS to their folder"
        )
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
