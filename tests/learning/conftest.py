import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from gridarena_agents._config import imports, parts, players
from gym_microrts._game.release import RELEASE


@pytest.fixture
def sandbox(tmp_path, monkeypatch):
    """An empty folder to work in. Afterwards the test's parts and imports are forgotten."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    forget_code()


def forget_code():
    for key in [key for key, part in parts.parts.items() if part.file]:
        del parts.parts[key]
    for module in imports.imported.values():
        sys.modules.pop(module.__name__, None)
    imports.imported.clear()
    players.allowed_code.clear()


@pytest.fixture
def new_process(sandbox):
    """Call it to forget all parts and imports, as a new process would have."""
    return forget_code


@pytest.fixture
def jar(installed, sandbox):
    """The name of a jar of the test bots."""
    source = Path(__file__).parents[1] / "microrts" / "jar_bots" / "TestBots.java"
    engine = installed(RELEASE) / "microrts.jar"
    subprocess.run(["javac", "-cp", engine, "-d", "classes", source], check=True)
    with zipfile.ZipFile("mine.jar", "w") as archive:
        for path in Path("classes").rglob("*.class"):
            archive.write(path, path.relative_to("classes"))
    return "mine.jar"
