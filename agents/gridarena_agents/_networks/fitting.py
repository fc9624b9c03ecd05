"""Chooses a network for an environment, and builds it."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from gridarena._base.errors import InputError, brief, whole_number
from gridarena._base.machine import require_memory
from gridarena_agents._config.parts import AUTO, NETWORK, Part, blamed_on, find_part, names_of
from gridarena_agents._config.training import TrainConfig
from gridarena_agents._networks.action_formats import ACTION_FORMATS
from gridarena_agents._networks.base import Network, NetworkSpec
from gridarena_agents._networks.grid import FlatNetwork
from gridarena_agents._networks.per_seat import PerSeat

_MOST_SEATS = 1024
_PREFERRED = ("four-way", "units", "grid", "attention", "small", "mlp", "cells", "flat")
# Counts are mostly far below their bounds, so a feature is scaled as if it ended here.
_LARGEST_VALUE = {"planes": 32, "table": 32, "entities": 32, "channels": 4}


def build(spec: NetworkSpec) -> Network:
    if whole_number("seats", spec.seats, 1, _MOST_SEATS) > 1:
        return PerSeat(spec, [build(replace(spec, seats=1)) for _ in range(spec.seats)]).eval()
    part = find_part(NETWORK, spec.name)
    with blamed_on(part):
        network: Network = part.make(spec, **spec.options)
    return network.eval()


def fit_spec(envs: Any, config: TrainConfig) -> NetworkSpec:
    """Of the network that the settings choose. The environment is reset."""
    space, action_format = envs.single_observation_space, ACTION_FORMATS[config.action_format]
    mask_shape = envs.reset(seed=0)[1][action_format.info_keys[0]].shape[1:]
    spec = NetworkSpec(
        config.network,
        space.shape[-1],
        action_format.choices_in(envs.single_action_space, mask_shape),
        config.width,
        config.action_format,
        space.shape,
        config.tile,
        2 if config.curiosity else 1,
        config.observation_kind,
        tuple(getattr(envs.unwrapped, "feature_names", ())),
        config.centre_on,
        mask_shape,
        seats=config.seats if getattr(config, "per_seat", False) else 1,
    )
    if spec.channels_first:
        spec = replace(spec, features=space.shape[0])
    preferred = ("centred",) * config.has_several_levels + _PREFERRED
    for name in preferred if config.network == AUTO else [config.network]:
        if fitted := _fitted(find_part(NETWORK, name), spec, config):
            _check_memory(fitted, config)
            return fitted
    fitting = [
        name for name in names_of(NETWORK) if _fitted(find_part(NETWORK, name), spec, config)
    ]
    raise InputError(
        f"The network {config.network!r} does not fit these observations and actions. "
        + (f"Choose from: {', '.join(fitting)}." if fitting else "None does: write your own.")
    )


def network_maker(spec: NetworkSpec, envs: Any, config: TrainConfig) -> Callable[[], Network]:
    """Each call makes a new network, with its inputs scaled for the environment."""
    bounds = envs.single_observation_space.high.astype(np.float32)
    largest = np.clip(bounds, 1, _LARGEST_VALUE.get(spec.observation))
    if spec.observation == "features":
        largest = np.ones_like(largest)
    if spec.features != largest.size:
        by_feature = np.moveaxis(largest, 0 if spec.channels_first else -1, 0)
        largest = by_feature.reshape(spec.features, -1)[:, 0]
    first_picture = envs.reset(seed=0)[0].mean(0) if spec.tile else None

    def new_network() -> Network:
        network = build(spec)
        for one in [network, *network.networks] if isinstance(network, PerSeat) else [network]:
            one.scale.copy_(torch.from_numpy(1 / largest.ravel()))
            if isinstance(one, FlatNetwork) and first_picture is not None:
                one.background.copy_(torch.from_numpy(first_picture))
        network.half_precision = config.half_precision
        return network

    return new_network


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


def require_room_for(spec: NetworkSpec) -> None:
    # On the meta device nothing is allocated. A network that cannot be built there goes unchecked.
    weights = 0
    with contextlib.suppress(InputError), torch.device("meta"):
        weights = sum(one.numel() for one in build(spec).parameters())
    # Each has a gradient and two moments.
    require_memory(16 * weights, f"A network of {weights:,} weights", "Lower the width.")


def _fitted(part: Part, spec: NetworkSpec, config: TrainConfig) -> NetworkSpec | None:
    # Defaults are stored too, so that a change to one does not change a trained network.
    defaults = {k: v for k, v in part.defaults.items() if isinstance(v, str | int | float)}
    options = defaults | part.options_from(config.options)
    with blamed_on(part):
        fitted: NetworkSpec | None = part.make.fitted(
            replace(spec, name=part.name, options=options)
        )
    return fitted


def _check_memory(spec: NetworkSpec, config: TrainConfig) -> None:
    require_room_for(spec)
    state = spec.features if find_part(NETWORK, spec.name).make.per_actor else math.prod(spec.shape)
    # Its steps are kept twice while they are being joined, and with overlap the last rollout too.
    require_memory(
        (2 + config.overlap) * config.slots * config.rollout_steps * state,
        f"A rollout of {config.slots:,} × {config.rollout_steps:,} steps",
        "Lower num_envs or rollout_steps.",
    )
