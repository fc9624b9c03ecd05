"""A trained network as a policy: a callable from observations and info to actions."""

import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

import griddly_lite  # noqa: F401 (these two register the environment that `env_id` names)
import gym_microrts  # noqa: F401
from gridarena._batch import Array
from gridarena._errors import InputError, flag, whole_number
from gridarena_agents._checkpoint import Checkpoint, load_checkpoint
from gridarena_agents._networks import checked_device


class TrainedPolicy:
    def __init__(
        self,
        checkpoint: Checkpoint,
        name: str,
        device: torch.device,
        deterministic: bool,
        seed: int,
    ) -> None:
        self.env_id = checkpoint.env_id
        self.env_kwargs: dict[str, Any] = checkpoint.env_kwargs
        self._name = name
        self._network = checkpoint.network.to(device)
        self._deterministic = deterministic
        self._generator = torch.Generator(device).manual_seed(seed)

    @torch.no_grad()
    def __call__(self, observations: Array, info: Mapping[str, Any]) -> Array:
        """Actions for a vector environment's slots, or the action for a single environment."""
        key = self._network.mask_key
        if not isinstance(info, Mapping) or key not in info:
            raise InputError(
                f"{self!r} needs the info that came with the observation, for its mask."
            )
        observations, masks = np.asarray(observations), np.asarray(info[key])
        if self._network.is_one_state(observations, masks):
            return np.asarray(self(observations[None], {key: masks[None]})[0])
        self._check_shapes(observations, masks)
        inputs = self._network.read(observations, masks)
        distribution, _ = self._network(inputs)
        actions = (
            distribution.mode() if self._deterministic else distribution.sample(self._generator)
        )
        return self._network.to_env(inputs, actions, masks)

    def __repr__(self) -> str:
        return f"<policy {self._name}>"

    def _check_shapes(self, observations: Array, masks: Array) -> None:
        if not self._network.can_read(observations, masks):
            raise InputError(
                f"{self!r} cannot read observations of shape {observations.shape} with masks of "
                f"shape {masks.shape}. Make the environment with **policy.env_kwargs."
            )


def load_policy(
    path: str | os.PathLike[str], device: str, deterministic: bool, seed: int | None
) -> TrainedPolicy:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"A policy is loaded from the path of a run, not from {path!r}.")
    return TrainedPolicy(
        load_checkpoint(Path(path).expanduser()),
        str(path),
        checked_device(device),
        flag("deterministic", deterministic),
        secrets.randbits(63) if seed is None else whole_number("seed", seed, 0, 2**63 - 1),
    )
