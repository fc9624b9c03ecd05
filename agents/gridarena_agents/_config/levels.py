"""Levels as settings name them. A generator's code runs only if a caller has named it."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import griddly_lite
from gridarena._base.errors import InputError
from gridarena._base.files import user_path
from gridarena_agents._config.players import allow_code, find_function, name_of_player

# Far from the seeds of training, so that one generator can serve for both.
SEEDS = {"level": range(1000), "eval_level": range(1_000_000, 1_001_000)}
"""By setting, for a generator that is named without seeds."""
_PYTHON_FILE = re.compile(r"([^\n]+\.py):\w+(?::[0-9-]+)?")
# A checkpoint has them twice in its header, which safetensors limits to 100 MB.
_MOST_CHARACTERS = 20_000_000


def name_of_levels(entry: Any) -> Any:
    """For whatever a caller gives as levels. Code that it names is imported."""
    if callable(entry):
        return name_of_player(entry)
    if isinstance(entry, str) and (code := _PYTHON_FILE.fullmatch(entry)):
        allow_code(code[1])
    return entry


def levels_beside(folder: Path, entry: object) -> object:
    """For an entry in a file that lies in this folder."""
    if not isinstance(entry, str) or re.fullmatch(r"generated(:.*)?|[0-9-]*|.*\n.*", entry, re.S):
        return entry
    file, colon, rest = entry.partition(":")
    path = folder / user_path(file)
    return f"{path}{colon}{rest}" if os.path.isfile(path) else entry  # noqa: PTH113 (never raises)


def named_levels(game: str, setting: str, entries: Any) -> list[griddly_lite.NamedLevel]:
    return griddly_lite.read_levels(game, entries, seeds=SEEDS[setting], run_code=find_function)


def embedded_levels(settings: Mapping[str, Any]) -> dict[str, tuple[int | str, ...]]:
    """Numbers and level strings, so that no edit to a file or a generator changes a run."""
    whole = {
        name: tuple(one.level for one in named_levels(settings["game"], name, settings[name]))
        for name in SEEDS
        if name in settings and "game" in settings
    }
    every = [*settings.get("seen_level", ()), *(one for levels in whole.values() for one in levels)]
    if sum(len(str(one)) for one in every) > _MOST_CHARACTERS:
        raise InputError(
            f"A run stores the text of its levels, and these have over {_MOST_CHARACTERS:,} "
            "characters. Use fewer."
        )
    return whole


def size_for(layouts: Iterable[griddly_lite.Layout], *sizes: Iterable[int]) -> tuple[int, int]:
    """The least width and height that hold them all."""
    widths, heights = zip(*sizes, *((one.width, one.height) for one in layouts), strict=True)
    return max(widths), max(heights)


def trained_size(env_kwargs: Mapping[str, Any]) -> tuple[int, int]:
    """Of the spaces that an agent was trained with."""
    if given := env_kwargs.get("max_level_size"):
        return size_for([], given)
    return _largest(env_kwargs["game"], tuple(env_kwargs.get("level", [0])))


@lru_cache(maxsize=16)
def _largest(game: str, levels: tuple[int | str, ...]) -> tuple[int, int]:
    return size_for(map(griddly_lite.load_game(game).layout, levels))
