"""Fits a network to an environment's spaces."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from gridarena._base.errors import InputError, brief, one_of
from gridarena._base.machine import require_memory
from gridarena._core.batch import Array
from gridarena_agents._config import GridConfig, MicroRTSConfig, TaskConfig, TrainConfig
from gridarena_agents._networks import grid, microrts, papers
from gridarena_agents._networks.base import Architecture, Network

_KINDS: dict[str, Callable[[Architecture], Network]] = {
    "units": microrts.UnitNetwork,
    "grid": microrts.PlanesNetwork,
    "small": papers.Small,
    "impala": papers.Impala,
    "encoder-decoder": papers.EncoderDecoder,
    "shallow": papers.Shallow,
    "mining": papers.Mining,
    "mlp": papers.Mlp,
    "flat": grid.FlatNetwork,
    "cells": grid.CellNetwork,
    "pooled": grid.PooledNetwork,
}
_OVER_PLANES = ("small", "impala", "mining")
# The rich planes hold counts up to 255, which are mostly far smaller.
_LARGEST_GRID_SCALE = 32
_LARGEST_VARIABLE_SCALE = 4


def build(architecture: Architecture) -> Network:
    return _KINDS[architecture.kind](architecture)


def new_network(envs: Any, config: TrainConfig) -> Network:
    one_of("network", config.network, ["auto", *_KINDS])
    if isinstance(config, GridConfig):
        architecture, largest = _for_grid_game(envs, config)
    elif isinstance(config, TaskConfig):
        architecture, largest = _for_task(envs, config)
    else:
        assert isinstance(config, MicroRTSConfig)
        architecture, largest = _for_whole_game(envs, config)
    _check_memory(architecture, envs, config)
    network = build(architecture)
    network.scale.copy_(torch.from_numpy(1 / largest.astype(np.float32)))
    network.half_precision = config.half_precision
    return network


def checked_device(name: object) -> torch.device:
    try:
        device = torch.device(name) if isinstance(name, str) else None
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda"):
        raise InputError(f"device must be cpu, cuda or cuda:N, not {brief(name)}.")
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise InputError(
            f"device is {name}, but torch {torch.__version__} finds {torch.cuda.device_count()} "
            "CUDA devices. Use cpu, or install a CUDA build of torch."
        )
    return device


def _check_memory(architecture: Architecture, envs: Any, config: TrainConfig) -> None:
    with torch.device("meta"):
        outline = build(architecture)
    weights = sum(one.numel() for one in outline.parameters())
    # Each has a gradient and two moments.
    require_memory(16 * weights, f"A network of {weights:,} weights", "Lower the width.")
    shape = envs.single_observation_space.shape
    state = shape[-1] if outline.per_actor else math.prod(shape)
    # Its steps are kept twice while they are being joined.
    require_memory(
        2 * envs.num_envs * config.rollout_steps * state,
        f"A rollout of {envs.num_envs:,} × {config.rollout_steps:,} steps",
        "Lower num_envs or rollout_steps.",
    )


def _kind(config: TrainConfig, *fitting: str) -> str:
    if config.network not in ("auto", *fitting):
        raise InputError(
            f"The network {config.network!r} does not fit these observations and actions. "
            f"Choose from: {', '.join(fitting)}."
        )
    return fitting[0] if config.network == "auto" else config.network


def _for_whole_game(envs: Any, config: MicroRTSConfig) -> tuple[Architecture, Array]:
    space, sizes = envs.single_observation_space, envs.single_action_space.nvec
    rows, features = math.prod(space.shape[:-1]), space.shape[-1]
    choices = tuple(sizes[: len(sizes) // rows].tolist())
    largest = space.high.reshape(rows, features)[0]
    if config.observation == "units":
        return Architecture(_kind(config, "units"), features, choices, config.width), largest
    kind = _kind(config, "grid", "encoder-decoder", "shallow", *_OVER_PLANES)
    if kind != "grid" and config.warmup_map:
        raise InputError(f"The network {kind!r} plays one map size. Leave out warmup_map.")
    shape = () if kind == "grid" else space.shape
    architecture = Architecture(kind, features, choices, config.width, shape=shape)
    return architecture, largest.clip(max=_LARGEST_GRID_SCALE)


def _for_task(envs: Any, config: TaskConfig) -> tuple[Architecture, Array]:
    shape, family = envs.single_observation_space.shape, envs.spec.kwargs["task"]
    kind = _kind(config, *(_OVER_PLANES if family in ("UAS", "OneUnit") else ()), "mlp")
    choices = tuple(envs.single_action_space.nvec.tolist())
    controls = "unit first" if family == "UAS" else "one order"
    return Architecture(kind, shape[-1], choices, config.width, controls, shape), np.ones(shape[-1])


def _for_grid_game(envs: Any, config: GridConfig) -> tuple[Architecture, Array]:
    space, tile = envs.single_observation_space, config.tile_size * config.sees_pictures
    if not tile and (len(space.shape) != 3 or space.high.min() != 1):
        raise InputError(
            f"Training needs a Vector observer or pictures, and {config.observer!r} gives neither."
        )
    *cell, _ = shape = envs.reset()[1]["joint_action_mask"].shape[1:]
    by_cell = len(cell) >= 2 and tuple(side * max(1, tile) for side in cell[:2]) == space.shape[1:]
    kind = _kind(config, "cells", "flat") if by_cell else _kind(config, "flat", "pooled")
    largest = space.high.ravel() if kind == "flat" and not tile else space.high[:, 0, 0]
    choices = (math.prod(shape[2:] if kind == "cells" else shape),)
    heads = 2 if config.curiosity else 1
    architecture = Architecture(
        kind, len(largest), choices, config.width, "joint", space.shape, tile, heads
    )
    return architecture, largest if tile else largest.clip(max=_LARGEST_VARIABLE_SCALE)
