"""The originals, in a virtual environment of their own: one of them shares our import name."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

_HELPERS = ["numpy<2", "gym==0.23.1", "jpype1", "pillow", "pyyaml", "imageio", "pygame"]
_ORIGINALS = ["--no-deps", "--ignore-requires-python", "gym-microrts==0.6.0", "griddly==1.6.7"]


def peers_python() -> Path:
    """The Python of $GRIDARENA_PEERS, or of .tools/peers, which is made on first use."""
    given = os.environ.get("GRIDARENA_PEERS")
    folder = Path(given or Path(__file__).parent.parent / ".tools" / "peers")
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not given and not (folder / "installed").exists():
        print(f"Installing the originals into {folder}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        for packages in (_HELPERS, _ORIGINALS):
            subprocess.run([python, "-m", "pip", "install", "-q", *packages], check=True)
        (folder / "installed").touch()
    return python


def run_peer(script: str, *arguments: object, launcher: Sequence[str] = ()) -> str:
    """Runs a script of this folder under the originals, and returns the last line it prints."""
    # Without -E, a PYTHONPATH could put our gym_microrts in place of theirs.
    command = [peers_python(), "-E", Path(__file__).with_name(script), *map(str, arguments)]
    done = subprocess.run([*launcher, *command], capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{script} failed:\n{done.stderr}")
    return done.stdout.splitlines()[-1]


if __name__ == "__main__":
    print(peers_python().parent.parent)
