"""The agent that comes with the package."""

import os
from pathlib import Path

from gridarena._core.registry import CHAMPION

CHAMPION_FILE = Path(__file__).parent.with_name("champion.safetensors")


def is_champion(path: Path) -> bool:
    """A file or folder of the user's that has the same name comes first."""
    return str(path) == CHAMPION and not os.path.exists(path)  # noqa: PTH110 (never raises)
