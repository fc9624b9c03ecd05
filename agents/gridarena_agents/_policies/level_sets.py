"""The levels that a player is measured on: those of its training, and held-out ones."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Any

import gymnasium as gym

import griddly_lite
from gridarena._base.errors import InputError
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.levels import named_levels, size_for, trained_size
from gridarena_agents._config.training import SELF, TrainConfig
from gridarena_agents._networks.base import Network
from griddly_lite import Layout, NamedLevel

_MOST_TRAINING_LEVELS = 2000


@dataclass(frozen=True)
class LevelSet:
    levels: dict[Layout, NamedLevel]
    """Each level once, however often it was named."""
    held_out: bool
    notes: list[str]


def level_sets(game: str, given: Mapping[str, Any], run: Mapping[str, Any]) -> list[LevelSet]:
    """Those of `level` and `eval_level` that are given. If neither is, those of the run."""
    is_given = "level" in given or "eval_level" in given
    wanted = given if is_given else {"level": (0,), **run}
    seen, sets = _seen_in(run), []
    if "level" in wanted:
        entries, notes = wanted["level"], []
        if not is_given and len(entries) > _MOST_TRAINING_LEVELS:
            notes = [f"Only the first {_MOST_TRAINING_LEVELS:,} training levels were played."]
            entries = entries[:_MOST_TRAINING_LEVELS]
        levels = _distinct(game, "level", entries)
        if is_given and len(levels) > 1 and (known := len(seen & levels.keys())):
            notes = [f"The agent was trained on {known:,} of these {len(levels):,} levels."]
        sets.append(LevelSet(levels, False, notes))
    if wanted.get("eval_level") or not sets:
        levels = _distinct(game, "eval_level", wanted["eval_level"])
        unseen = {layout: one for layout, one in levels.items() if layout not in seen}
        if not unseen:
            raise InputError(
                "Every held-out level is also a training level. Give eval_level other levels, or "
                "other seeds of the generator."
            )
        known = len(levels) - len(unseen)
        note = f"{known:,} of the held-out levels equal a training level, and are left out."
        sets.append(LevelSet(unseen, True, [note] * bool(known)))
    return sets


def require_held_out_playable(config: TrainConfig, network: Network) -> None:
    """So that a mistake shows before training, and not after it."""
    if isinstance(config, GridConfig) and config.eval_level:
        (held_out,) = level_sets(config.game, {"eval_level": config.eval_level}, asdict(config))
        options = config.env_kwargs()
        require_readable(network, options, size_for(held_out.levels, trained_size(options)))


def require_readable(network: Network, trained: Mapping[str, Any], size: tuple[int, int]) -> None:
    """With spaces of this size, in the game of its training."""
    if size == (own := trained_size(trained)):
        return
    game, level = griddly_lite.load_game(trained["game"]), trained["level"][0]
    options = {**trained, "level": level, "opponent": SELF, "seat": 0}
    options["max_level_size"] = size_for([game.layout(level)], size)
    with closing(gym.make_vec(GridConfig.env_id, game.players, **options)) as envs:
        observations, info = envs.reset(seed=0)
    if not network.can_read(observations, info[network.keys_read[0]]):
        raise InputError(
            f"The network {network.spec.name!r} reads only levels that are padded to "
            f"{own[0]}×{own[1]}, and these games need {size[0]}×{size[1]}. Train with "
            f"--max-level-size {size[0]} {size[1]}, or with a network that reads any size."
        )


def _distinct(game: str, setting: str, entries: Any) -> dict[Layout, NamedLevel]:
    layout, levels = griddly_lite.load_game(game).layout, dict[Layout, NamedLevel]()
    for one in named_levels(game, setting, entries):
        levels.setdefault(layout(one.level), one)
    if not levels:
        raise InputError(f"{setting} names no levels. Give at least one.")
    return levels


def _seen_in(run: Mapping[str, Any]) -> set[Layout]:
    if "game" not in run:
        return set()
    levels = (*run.get("level", [0]), *run.get("seen_level", ()))
    return set(map(griddly_lite.load_game(run["game"]).layout, levels))
