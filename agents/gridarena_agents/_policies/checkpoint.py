"""Checkpoints: safetensors files with a policy, its environment and the state of its training."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import gymnasium as gym
import safetensors
import safetensors.torch
import torch
from torch import Tensor

import griddly_lite  # noqa: F401 (these two register the environments)
import gym_microrts  # noqa: F401
from gridarena._base.errors import InputError, brief, real_number, whole_number
from gridarena._base.files import write_atomically
from gridarena_agents._config import ENV_OPTIONS
from gridarena_agents._networks import Architecture, Network, build

FILE_NAME = "checkpoint.safetensors"
_KEY = "gridarena"
_VERSION = 1


@dataclass
class Progress:
    updates: int = 0
    steps: int = 0
    ticks: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0

    def __post_init__(self) -> None:
        for name in ("updates", "steps", "ticks"):
            whole_number(name, getattr(self, name), 0, 2**63)
        for name in ("seconds", "cpu_seconds"):
            real_number(name, getattr(self, name), 0)


@dataclass(frozen=True)
class Checkpoint:
    env_id: str
    env_kwargs: dict[str, Any]
    config: dict[str, Any]
    progress: Progress
    network: Network
    optimizer: dict[str, Tensor]
    """The optimiser's state, by "<index of the parameter>.<name>"."""
    helpers: dict[str, Tensor]
    """The method's other networks and their optimisers, by "<helper>.<network or optimizer>.…"."""

    def save(self, path: Path) -> None:
        description = {
            "version": _VERSION,
            "env_id": self.env_id,
            "env_kwargs": self.env_kwargs,
            "architecture": asdict(self.network.architecture),
            "config": self.config,
            "progress": asdict(self.progress),
        }
        named = prefixed("network", self.network.state_dict())
        named |= prefixed("optimizer", self.optimizer) | prefixed("helpers", self.helpers)
        tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in named.items()}
        write_atomically(path, safetensors.torch.save(tensors, {_KEY: json.dumps(description)}))


def prefixed(group: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {f"{group}.{name}": tensor for name, tensor in tensors.items()}


def members(group: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    prefix = group + "."
    return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}


def load_checkpoint(path: Path) -> Checkpoint:
    """From a run's folder or the file itself."""
    file = path / FILE_NAME if path.is_dir() else path
    if not file.is_file():
        raise InputError(f"{file}: there is no such checkpoint. Give the folder of a training run.")
    try:
        with safetensors.safe_open(file, framework="pt") as opened:
            description = json.loads((opened.metadata() or {})[_KEY])
            names = opened.keys()
            # Cloned, so that nothing stays mapped to a file which training will replace.
            tensors = {name: opened.get_tensor(name).clone() for name in names}
        if description["version"] <= _VERSION:
            return _assemble(description, tensors)
    except (
        ArithmeticError,
        AssertionError,
        safetensors.SafetensorError,
        OSError,
        LookupError,
        TypeError,
        ValueError,
        RuntimeError,
    ) as error:
        raise InputError(
            f"{file}: this is not a whole gridarena checkpoint ({error!r}). Use another copy."
        ) from None
    raise InputError(
        f"{file}: this checkpoint has format version {description['version']}. Upgrade gridarena."
    )


def _assemble(description: dict[str, Any], tensors: dict[str, Tensor]) -> Checkpoint:
    env_id, env_kwargs = description["env_id"], dict(description["env_kwargs"])
    # Gymnasium would import any module that an id names, and other options write files.
    if env_id not in gym.registry or not env_id.startswith(("MicroRTS-", "GridGame-")):
        raise ValueError(f"its environment is {brief(env_id)}")
    if others := env_kwargs.keys() - ENV_OPTIONS:
        raise ValueError(f"its environment has the options {brief(sorted(others))}")
    if not all(one.is_floating_point() and one.isfinite().all() for one in tensors.values()):
        raise ValueError("a weight is not a finite number")
    stored = dict(description["architecture"])
    values: dict[str, Any] = {
        key: tuple(one) if isinstance(one, list) else one for key, one in stored.items()
    }
    if not all(isinstance(values.get(key, ()), tuple) for key in ("choices", "shape")):
        raise ValueError("its network's sizes are not lists")
    # On the meta device a damaged size allocates nothing, and no random numbers are used up.
    with torch.device("meta"):
        network = build(Architecture(**values))
    network.load_state_dict(members("network", tensors), assign=True)
    return Checkpoint(
        env_id,
        env_kwargs,
        dict(description["config"]),
        Progress(**description["progress"]),
        network.float(),
        members("optimizer", tensors),
        members("helpers", tensors),
    )
