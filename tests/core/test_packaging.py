import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import gymnasium as gym
import pytest

from gridarena import __version__
from processes import run_python

ROOT = Path(__file__).parents[2]


def test_a_wheel_built_from_the_sdist_plays_outside_the_checkout(tmp_path):
    def build(target, source):
        command = [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", tmp_path]
        subprocess.run(command, cwd=source, check=True, capture_output=True)

    build("sdist", ROOT)
    shutil.unpack_archive(next(tmp_path.glob("*.tar.gz")), tmp_path / "source")
    build("wheel", next((tmp_path / "source").iterdir()))
    installed = tmp_path / "site packages é"
    with zipfile.ZipFile(next(tmp_path.glob("*-py3-none-any.whl"))) as wheel:
        wheel.extractall(installed)
    for package in "gridarena", "gym_microrts", "griddly_lite", "agents/gridarena_agents":
        files = [one for one in (ROOT / package).rglob("*.*") if "__pycache__" not in one.parts]
        places = [one.relative_to((ROOT / package).parent) for one in files]
        assert [one for one in places if not (installed / one).exists()] == []
    assert (installed / f"gridarena-{__version__}.dist-info").is_dir()
    output = run_python(f"""
        import sys
        sys.path.insert(0, {str(installed)!r})
        import gym_microrts, gridarena_agents._config.recipes as recipes
        print(all(module.__file__.startswith(sys.path[0]) for module in (gym_microrts, recipes)))
        print(gym_microrts.play_match("workerRushAI", "lightRushAI").ticks)
        print(*recipes.load_recipe("quickstart").map)
    """)
    assert output.split() == ["True", "470", "basesWorkers8x8"]


def test_without_a_jdk_the_build_says_how_to_install_one(tmp_path):
    environment = {**os.environ, "PATH": str(tmp_path), "JAVA_HOME": ""}
    command = [sys.executable, ROOT / "java" / "build_jar.py"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "apt install default-jdk" in done.stderr
    assert "`jre` extra" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("package", "cure"),
    [
        ("pygame", "pip uninstall pygame pygame-ce"),
        ("gym_microrts", "pip uninstall gym-microrts gridarena"),
    ],
)
def test_a_package_that_another_project_overwrote_is_named_with_the_cure(package, cure, tmp_path):
    (tmp_path / package).mkdir()
    (tmp_path / package / "__init__.py").touch()
    output = run_python(f"""
        import sys, gridarena
        sys.path.insert(0, {str(tmp_path)!r})
        try:
            env = gridarena.parallel_env("MicroRTS-v0", render_mode="rgb_array")
            env.reset()
            env.render()
        except gridarena.Error as error:
            print(error)
    """)
    assert cure in output


def test_a_command_names_the_cure_for_an_overwritten_engine(tmp_path):
    (tmp_path / "gym_microrts").mkdir()
    (tmp_path / "gym_microrts" / "__init__.py").touch()
    output = run_python(f"""
        import sys
        from gridarena._cli import main
        sys.path.insert(0, {str(tmp_path)!r})
        sys.stderr = sys.stdout
        main(["train", "--help"])
    """)
    assert "pip uninstall gym-microrts gridarena" in output


def test_the_video_extra_has_what_gymnasiums_recordvideo_needs(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert any(name.startswith("moviepy") for name in project["optional-dependencies"]["video"])
    game = gym.make("griddly_lite:GridGame-v0", render_mode="rgb_array")
    with gym.wrappers.RecordVideo(game, str(tmp_path / "videos")) as env:
        env.reset()
        env.step(0)
    assert [path.suffix for path in (tmp_path / "videos").iterdir()] == [".mp4"]
