"""The generated reference is current, and the site's build refuses what it should."""

import runpy
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import gridarena
import gridarena_agents
import griddly_lite
import gym_microrts
from gym_microrts._tasks.envs import TASKS
from gym_microrts._tasks.option_table import OwnOptions

ROOT = Path(__file__).parents[2]
TOY = '''
"""A package."""
import dataclasses, typing
__all__ = ["LIMIT", "Data", "Heir", "Row", "Thing", "documented", "function"]
LIMIT: int = 1
def documented(): """Does nothing."""
def function(): pass
class Thing:
    """A thing."""
    def __init__(self):
        self.attribute = self._private = 0
    def method(self): pass
class Heir(dict): pass
@dataclasses.dataclass
class Data:
    field: int = 0
class Row(typing.NamedTuple):
    """A row."""
    column: int
'''


def test_the_generated_files_are_current():
    files = runpy.run_path(str(ROOT / "tools" / "make_reference.py"))["files"]()
    stale = [path.name for path, text in files.items() if path.read_text("utf-8") != text]
    assert stale == [], "Run `make reference`."


def test_the_tasks_take_just_the_options_that_are_declared():
    taken = {"task"}.union(*(task.defaults for task in TASKS.values()))
    assert taken == set(OwnOptions.__annotations__)


@pytest.mark.parametrize(
    ("env_id", "kind", "options"),
    [
        ("MicroRTS-v0", gym_microrts.MicroRTSVectorEnv, {"map": "random8x8"}),
        ("MicroRTS-OneUnit-v0", gym_microrts.TaskVectorEnv, {"task": "OneUnit"}),
        ("GridGame-v0", griddly_lite.GridVectorEnv, {"game": "maze"}),
    ],
)
def test_a_class_makes_what_its_id_does(env_id, kind, options):
    by_class, by_id = kind(2, **options), gym.make_vec(env_id, 2, **options)
    np.testing.assert_array_equal(by_class.reset(seed=1)[0], by_id.reset(seed=1)[0])


@pytest.mark.parametrize("package", [gym_microrts, griddly_lite, gridarena_agents])
def test_every_package_has_the_version_and_the_error(package):
    assert (package.__version__, package.InputError) == (
        gridarena.__version__,
        gridarena.InputError,
    )


def test_broken_links_and_undocumented_names_fail_the_build(tmp_path):
    files = {
        "toy/__init__.py": TOY,
        "toy/unlisted.py": '"""A module."""',
        "README.md": "# Toy\n\n| Pages |\n|---|\n| [Page](docs/page/README.md) |\n",
        "docs/page/README.md": "# Page\n\n[a](gone.md) [b](../../README.md#nowhere) [c](../../toy)",
        "docs/page/api.rst": "API\n===\n\n.. automodule:: toy\n",
        "docs/stray.md": "# Stray",
        "conf.py": (
            f"import runpy, sys\nsys.path.append({str(tmp_path)!r})\n"
            f"globals().update(runpy.run_path({str(ROOT / 'docs' / 'conf.py')!r}))\n"
            "from sphinx_extensions import public_names\npublic_names.PACKAGES = ('toy',)"
        ),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning", ".", "site"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    names = "LIMIT function Thing.attribute Thing.method Heir Data Data.field Row.column unlisted"
    faults = ["gone", "nowhere", "stray.md", *(f"toy.{name} is public" for name in names.split())]
    assert done.returncode == 1
    assert [fault for fault in faults if fault not in done.stderr] == [], done.stderr
    assert done.stderr.count("WARNING") == len(faults), done.stderr
