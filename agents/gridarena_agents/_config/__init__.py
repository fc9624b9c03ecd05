"""The settings of a training run. Each is a key of recipes and a flag of `gridarena train`."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypeAlias, get_origin

from gridarena._base.errors import unknown_name
from gridarena_agents._config.grid import GridConfig, GridSettings
from gridarena_agents._config.microrts import (
    PAST,
    SELF,
    EnvSettings,
    GuidanceConfig,
    MicroRTSConfig,
    TaskConfig,
    TaskOptions,
)
from gridarena_agents._config.training import Masks, TrainConfig

__all__ = [
    "ENV_OPTIONS",
    "PAST",
    "SELF",
    "AnyConfig",
    "GridConfig",
    "GuidanceConfig",
    "Masks",
    "MicroRTSConfig",
    "TaskConfig",
    "TrainConfig",
    "config_from",
]

AnyConfig: TypeAlias = MicroRTSConfig | TaskConfig | GridConfig
ENV_OPTIONS = {
    field.name for kind in (EnvSettings, TaskOptions, GridSettings) for field in fields(kind)
}


def config_from(values: Mapping[str, Any], source: object) -> AnyConfig:
    """Settings from a recipe or a checkpoint. They are not checked yet."""
    kind = GridConfig if "game" in values else TaskConfig if "task" in values else MicroRTSConfig
    types = {field.name: field.type for field in fields(kind)}
    settings = {}
    for key, value in values.items():
        name = key.replace("-", "_")
        if name not in types:
            raise unknown_name("setting", key, types, place=str(source))
        if get_origin(types[name]) is tuple:
            value = tuple(value) if isinstance(value, list | tuple) else (value,)
        settings[name] = value
    return kind(**settings)
