"""A study of one's own: a recipe, and the settings that vary."""

import hashlib
import itertools
import os
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from gridarena._base.errors import InputError, brief, errors_in, whole_number
from gridarena_agents._config.code_digest import digest_of_code
from gridarena_agents._config.parts import AUTO, MASKS, METHOD, NETWORK, WRAPPER, find_part
from gridarena_agents._config.players import find_player
from gridarena_agents._config.recipes import read_toml, starting_point
from gridarena_agents._config.settings import (
    Settings,
    config_from,
    from_caller,
    overridden,
    relative_to,
    self_contained,
)
from gridarena_agents._config.training import TrainConfig
from gridarena_agents._studies.design import (
    FINAL,
    FINAL_RETURN,
    FINAL_SEEN,
    Condition,
    Plot,
    Row,
    Scores,
    Study,
    Table,
)

_USUAL_METRICS = {"win_rate": "Win rate", "episode_reward": "Return"}
_GROUPS = ("options", "env_options")
_MOST_CONDITIONS = 1000


def read_study(path: Path, changes: Mapping[str, Any]) -> Study:
    """Paths are relative to the file, and a caller's `changes` override it."""
    design = read_toml(path, "studies")
    if isinstance(recipe := design.get("recipe"), str) and Path(recipe).suffix:
        design["recipe"] = str(path.parent / recipe)
    with errors_in(path):
        return _study(path.stem, design, partial(relative_to, path.parent), from_caller(changes))


def own_study(name: str, design: Mapping[str, Any]) -> Study:
    return _study(name, dict(design), from_caller, {})


def _study(name: str, design: dict[str, Any], resolved: Any, changes: Settings) -> Study:
    recipe = design.pop("recipe", None)
    seeds = whole_number("seeds", design.pop("seeds", 3), 1, 1000)
    metrics = design.pop("metrics", [])
    if not isinstance(metrics, list | tuple) or not all(isinstance(one, str) for one in metrics):
        raise InputError(f"metrics must be a list of names, not {brief(metrics)}.")
    variants = _variants(design.pop("conditions", {}), design.pop("grid", {}), resolved)
    shared = overridden(resolved(design), changes)
    if fixed := [
        key
        for key in ("seed", "threads")
        if any(key in one for one in (shared, *variants.values()))
    ]:
        raise InputError(
            f"A study chooses each run's {fixed[0]}. Leave it out; seeds says how many."
        )
    conditions = []
    for label, variant in variants.items():
        given = overridden(shared, variant)
        # As if each named its network, or a grid game would give them different batch sizes.
        task, base = starting_point(recipe, {"network": AUTO} | given)
        # A cap in minutes would cut the runs of a busy machine short, each at another point.
        base |= {"minutes": None} if base.get("steps") else {}
        config = self_contained(config_from(overridden(base, given)).checked())
        conditions.append(Condition(task, label, config, evaluated=True, code=_code_of(config)))
    named = _USUAL_METRICS | {metric: metric for metric in metrics if metric not in _USUAL_METRICS}
    return Study(
        name,
        name,
        tasks=list(dict.fromkeys(one.task for one in conditions)),
        settings=lambda preset: conditions,
        seeds={"quick": seeds},
        scores=partial(_scores, list(named)),
        tables=_tables([one.config for one in conditions], metrics),
        plots=[Plot(re.sub(r"\W+", "-", metric), metric, label) for metric, label in named.items()],
    )


def _tables(configs: Sequence[TrainConfig], metrics: Sequence[str]) -> list[Table]:
    """Results come from the evaluation: training's last episodes leave out those still going."""
    held_out = [getattr(one, "eval_level", ()) for one in configs]
    where = "on the held-out levels" if all(held_out) else "in the final evaluation"
    seen = [Table("Win rate on the training levels", FINAL_SEEN, ".1%")] if any(held_out) else []
    usual = () if all(one.eval_games for one in configs) else _USUAL_METRICS
    return [
        Table(f"Win rate {where}", FINAL, ".1%"),
        *seen,
        Table(f"Return {where}", FINAL_RETURN, ".3g"),
        *(
            Table(
                f"{_USUAL_METRICS.get(metric, metric)} at the end of training",
                metric,
                ".1%" if metric == "win_rate" else ".3g",
            )
            for metric in dict.fromkeys([*usual, *metrics])
        ),
    ]


def _code_of(config: TrainConfig) -> dict[str, str]:
    named = [(NETWORK, config.network), (METHOD, config.method), (MASKS, config.masks)]
    named += [(WRAPPER, name) for name in config.wrappers]
    parts = [find_part(kind, name) for kind, name in named if name != AUTO]
    code = {str(part): digest_of_code(part.make) for part in parts if part.file}
    for player in map(find_player, filter(None, [*config.players, config.start_from])):
        if player.kind == "python":
            code[f"player {player.name!r}"] = digest_of_code(player.code)
        elif player.file and os.path.isfile(player.file):  # noqa: PTH113 (never raises)
            code[f"player {player.name!r}"] = hashlib.sha256(player.file.read_bytes()).hexdigest()
    return code


def _variants(conditions: object, grid: object, resolved: Any) -> dict[str, Settings]:
    """By label: every condition, with every combination of the grid's values."""
    if not isinstance(conditions, Mapping) or not all(
        isinstance(one, Mapping) for one in conditions.values()
    ):
        raise InputError("conditions must give a table of settings for each name.")
    axes = (
        [[(str(label), resolved(one)) for label, one in conditions.items()]] if conditions else []
    )
    for key, values in _flat(grid).items():
        group, _, name = key.rpartition(".")
        axis = []
        for value in values:
            setting = resolved({group: {name: value}} if group else {name: value})
            shown = value if group or not callable(value) else next(iter(setting.values()))
            axis.append((f"{name}={_short(shown)}", setting))
        if len({label for label, _ in axis}) < len(axis):
            raise InputError(f"grid: {key} has a value twice.")
        axes.append(axis)
    variants: dict[str, Settings] = {}
    for combination in itertools.islice(itertools.product(*axes), _MOST_CONDITIONS + 1):
        settings: Settings = {}
        for _, setting in combination:
            settings = overridden(settings, setting) | {
                key: settings[key]
                for key in ("steps", "minutes")
                if settings.get(key) and key not in setting
            }
        variants[", ".join(label for label, _ in combination) or "as given"] = settings
    if len(variants) > _MOST_CONDITIONS:
        raise InputError(f"The grid has over {_MOST_CONDITIONS:,} combinations. Give fewer values.")
    return variants


def _flat(grid: object) -> dict[str, Sequence[Any]]:
    """TOML reads `options.rate = [...]` as a table in a table."""
    if not isinstance(grid, Mapping):
        raise InputError(f"grid must give a list of values for each setting, not {brief(grid)}.")
    flat: dict[str, Any] = {}
    for key, values in grid.items():
        is_group = key in _GROUPS and isinstance(values, Mapping)
        flat |= (
            {f"{key}.{name}": one for name, one in values.items()} if is_group else {key: values}
        )
    for key, values in flat.items():
        if not isinstance(values, list | tuple | range) or not values:
            raise InputError(f"grid: {key} must be a list of values, not {brief(values)}.")
    return flat


def _short(value: object) -> str:
    if isinstance(value, list | tuple):
        return "+".join(map(_short, value)) or "none"
    return str(getattr(value, "__name__", value))


def _scores(metrics: Sequence[str], rows: Sequence[Row]) -> Scores:
    return {metric: rows[-1].get(metric) for metric in metrics}
