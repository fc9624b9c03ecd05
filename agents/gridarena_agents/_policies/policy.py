"""A trained network as a policy: a callable from observations and info to actions."""

import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast, get_args

import numpy as np
import torch

from gridarena._base.errors import InputError, flag, one_of, whole_number
from gridarena._base.files import user_path
from gridarena._core.batch import Array
from gridarena_agents._config import Masks
from gridarena_agents._learning.masking import decide
from gridarena_agents._networks import checked_device
from gridarena_agents._networks.distribution import MaskedCategoricals
from gridarena_agents._policies.checkpoint import Checkpoint, load_checkpoint
from gridarena_agents._policies.published import load_published
from gridarena_agents._policies.shipped import CHAMPION_FILE, is_champion


class TrainedPolicy:
    def __init__(
        self,
        checkpoint: Checkpoint,
        name: str,
        device: torch.device,
        deterministic: bool,
        masked: bool,
        seed: int,
    ) -> None:
        self.env_id = checkpoint.env_id
        self.env_kwargs: dict[str, Any] = checkpoint.env_kwargs
        self._name = name
        self._network = checkpoint.network.to(device)
        self._deterministic = deterministic
        trained_with = one_of("masks", checkpoint.config.get("masks", "full"), get_args(Masks))
        self._regime = cast(Masks, trained_with if masked else "none")
        self._generator = torch.Generator(device).manual_seed(seed)

    @torch.no_grad()
    def __call__(self, observations: Array, info: Mapping[str, Any]) -> Array:
        """Actions for a vector environment's slots, or the action for a single environment."""
        observations, masks, single = self._as_batch(observations, info)
        decision = decide(self._network, observations, masks, self._regime, self._draw)
        actions = self._network.controls.to_env(decision.inputs, decision.actions, masks)
        return np.asarray(actions[0]) if single else actions

    @torch.no_grad()
    def explain(self, observations: Array, info: Mapping[str, Any]) -> tuple[Array, Array]:
        """The probabilities of the legal choices, and the value of each state.

        The first is shaped like `action_mask`; in a grid game, like `joint_action_mask`.
        """
        observations, masks, single = self._as_batch(observations, info)
        inputs = self._network.read(observations, masks)
        distribution, values = self._network.distribution_and_values(inputs)
        mask = next(iter(masks.values()))
        spread = np.zeros(self._network.controls.by_actor(mask).shape, np.float32)
        at = inputs.states.cpu().numpy(), inputs.rows.cpu().numpy()
        spread[at] = distribution.probabilities.cpu().numpy()
        results = spread.reshape(mask.shape), values.view(len(mask), -1)[:, 0].cpu().numpy()
        return (results[0][0], results[1][0]) if single else results

    def __repr__(self) -> str:
        return f"<policy {self._name}>"

    def _draw(self, distribution: MaskedCategoricals) -> torch.Tensor:
        return distribution.mode() if self._deterministic else distribution.sample(self._generator)

    def _as_batch(
        self, observations: Array, info: Mapping[str, Any]
    ) -> tuple[Array, dict[str, Array], bool]:
        keys = self._network.controls.info_keys
        if not isinstance(info, Mapping) or any(key not in info for key in keys):
            raise InputError(
                f"{self!r} needs the info that came with the observation, for its mask."
            )
        observations, masks = np.asarray(observations), {key: np.asarray(info[key]) for key in keys}
        if single := self._network.controls.is_one_state(observations, masks[keys[0]]):
            observations, masks = observations[None], {key: masks[key][None] for key in keys}
        if not masks[keys[0]].ndim or not self._network.can_read(observations, masks[keys[0]]):
            raise InputError(
                f"{self!r} cannot read observations of shape {observations.shape} with masks of "
                f"shape {masks[keys[0]].shape}. Make the environment with **policy.env_kwargs."
            )
        return observations, masks, single


def load_agent(path: Path) -> Checkpoint:
    if is_champion(path):
        return load_checkpoint(CHAMPION_FILE)
    return load_published(path) if path.suffix in (".pt", ".pth") else load_checkpoint(path)


def load_policy(
    path: str | os.PathLike[str],
    device: str,
    deterministic: bool,
    seed: int | None,
    masked: bool = True,
) -> TrainedPolicy:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"A policy is loaded from the path of a run, not from {path!r}.")
    return TrainedPolicy(
        load_agent(user_path(path)),
        str(path),
        checked_device(device),
        flag("deterministic", deterministic),
        flag("masked", masked),
        secrets.randbits(63) if seed is None else whole_number("seed", seed, 0, 2**63 - 1),
    )
