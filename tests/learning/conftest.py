import sys

import pytest

from gridarena_agents._config import imports, parts, players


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
