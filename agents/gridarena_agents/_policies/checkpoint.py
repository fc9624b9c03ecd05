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

from gridarena._base.errors import InputError, brief, real_number, whole_number
from gridarena._base.files import write_atomically
from gridarena_agents._config.fields import plain
from gridarena_agents._config.parts import NETWORK, UnknownPartError, find_part
from gridarena_agents._config.players import CHECKPOINT
from gridarena_agents._config.training import RESERVED_ENV_OPTIONS, TRAINING_ONLY_ENV_OPTIONS
from gridarena_agents._networks.base import Network, NetworkSpec
from gridarena_agents._networks.fitting import build, require_room_for
from gridarena_agents._policies.rules import METADATA_KEY

_VERSION = 2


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
            "network": asdict(self.network.spec),
            "registered_in": find_part(NETWORK, self.network.spec.name).file,
            "config": self.config,
            "progress": asdict(self.progress),
        }
        named = prefixed("network", self.network.state_dict())
        named |= prefixed("optimizer", self.optimizer) | prefixed("helpers", self.helpers)
        # Copied, for safetensors refuses weights that are tied.
        tensors = {
            name: tensor.detach().cpu().contiguous().clone() for name, tensor in named.items()
        }
        write_atomically(
            path, safetensors.torch.save(tensors, {METADATA_KEY: json.dumps(description)})
        )


def prefixed(group: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {f"{group}.{name}": tensor for name, tensor in tensors.items()}


def members(group: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    prefix = group + "."
    return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}


class _CodeError(InputError):
    """The file is whole, but the code of its network is missing or is not the same."""


def load_checkpoint(path: Path) -> Checkpoint:
    """From a run's folder or the file itself."""
    file = path / CHECKPOINT if path.is_dir() else path
    if not file.is_file():
        raise InputError(f"{file}: there is no such checkpoint. Give the folder of a training run.")
    try:
        with safetensors.safe_open(file, framework="pt") as opened:
            description = json.loads((opened.metadata() or {})[METADATA_KEY])
            names = opened.keys()
            # Cloned, so that nothing stays mapped to a file which training will replace.
            tensors = {name: opened.get_tensor(name).clone() for name in names}
        if description["version"] <= _VERSION:
            return _assemble(description, tensors, file)
    except _CodeError:
        raise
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


def _assemble(description: dict[str, Any], tensors: dict[str, Tensor], file: Path) -> Checkpoint:
    env_id, env_kwargs = description["env_id"], dict(description["env_kwargs"])
    # Gymnasium would import any module that an id names, and other options write files.
    if env_id not in gym.registry or not env_id.startswith(("MicroRTS-", "GridGame-")):
        raise ValueError(f"its environment is {brief(env_id)}")
    if others := env_kwargs.keys() & (RESERVED_ENV_OPTIONS | TRAINING_ONLY_ENV_OPTIONS):
        raise ValueError(f"its environment has the options {brief(sorted(others))}")
    stored = description["network"] if description["version"] > 1 else _spec_of_v1(description)
    spec = NetworkSpec(**plain(dict(stored)))
    if not all(isinstance(one, tuple) for one in (spec.choices, spec.shape)):
        raise ValueError("its network's sizes are not lists")
    weights = members("network", tensors)
    if description["version"] == 1 and spec.name == "flat" and spec.tile:
        # It read its pictures as they are. Expanded, so that a damaged shape allocates nothing.
        weights["background"] = torch.zeros(()).expand(spec.shape)
    network = _rebuilt(spec, weights, str(description.get("registered_in", "")), file)
    # A buffer may hold −∞ on purpose, as an attention mask does.
    buffers = {f"network.{name}" for name, _ in network.named_buffers()} - {"network.scale"}
    if any(
        (one.isnan() if name in buffers else ~one.isfinite()).any() for name, one in tensors.items()
    ):
        raise ValueError("a weight is not a finite number")
    return Checkpoint(
        env_id,
        env_kwargs,
        dict(description["config"]),
        Progress(**description["progress"]),
        network,
        members("optimizer", tensors),
        members("helpers", tensors),
    )


def _rebuilt(spec: NetworkSpec, weights: dict[str, Tensor], source: str, file: Path) -> Network:
    try:
        is_ours = not find_part(NETWORK, spec.name).file
    except UnknownPartError:
        raise _CodeError(
            f"{file}: its network {brief(spec.name)} is not registered. Import the code that "
            f"registers it, which was in {source or 'another version of gridarena'}; in a "
            f"command, add --import {source if source.endswith('.py') else 'FILE.py'}"
        ) from None
    if is_ours:
        # On the meta device a damaged size allocates nothing, and no time goes on initialising.
        with torch.device("meta"):
            network = build(spec)
        if any(one.dtype != weights[name].dtype for name, one in network.state_dict().items()):
            raise ValueError("a weight has the wrong type")
        network.load_state_dict(weights, assign=True)
        return network
    try:
        with torch.random.fork_rng(devices=[]):
            require_room_for(spec)
            network = build(spec)
        network.load_state_dict(weights)
    except (InputError, RuntimeError) as error:
        raise _CodeError(
            f"{file}: the network {spec.name!r} as it is registered now does not take these "
            f"weights. Import the code that the run was trained with. {error}"
        ) from None
    return network


def _spec_of_v1(description: dict[str, Any]) -> dict[str, Any]:
    spec = dict(description["architecture"])
    spec["name"], spec["action_format"] = spec.pop("kind"), spec.pop("controls", "rows")
    # The networks for any map size stored no shape, and need only its number of axes.
    axes = {"units": (1,), "grid": (1, 1)}.get(spec["name"])
    return spec | ({"shape": (*axes, spec["features"])} if axes else {})
