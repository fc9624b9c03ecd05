import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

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
    assert (installed / "gridarena" / "_viewer" / "page.html").is_file()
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
    assert "Traceback" not in done.stderr
