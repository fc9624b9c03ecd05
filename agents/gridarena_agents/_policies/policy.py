"""A trained network as a policy: a callable from observations and info to actions."""

import os
import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from gridarena._base.errors import InputError, brief, flag, whole_number
from gridarena._core.batch import Array
from gridarena_agents._config.parts import MASKS, name_of_part
from gridarena_agents._config.players import Player, find_player, is_code, name_of_player
from gridarena_agents._learning.acting import Agent
from gridarena_agents._learning.masking import MaskTransform, new_transform
from gridarena_agents._networks.fitting import checked_device
from gridarena_agents._policies.checkpoint import Checkpoint, load_checkpoint
from gridarena_agents._policies.published import load_published


class TrainedPolicy:
    """A trained agent, as `load` returns it. Call it with observations and info to get actions.

    If its network has memory, each call advances that by a step, and `info["episode_start"]` clears
    it. So call it once for each step, and load it once for each environment.
    """

    def __init__(
        self,
        checkpoint: Checkpoint,
        name: str,
        device: torch.device,
        deterministic: bool,
        masks: str | None,
        seed: int,
    ) -> None:
        self.env_id = checkpoint.env_id
        """The id of the environment that it was trained in."""
        self.env_kwargs: dict[str, Any] = checkpoint.env_kwargs
        """That environment's options: `gym.make_vec(policy.env_id, 8, **policy.env_kwargs)` makes
        it."""
        self.settings: dict[str, Any] = checkpoint.config
        """The settings of its run."""
        self.network = checkpoint.network.to(device)
        """Its network."""
        self._name = name
        masks = masks or checkpoint.config.get("masks", "full")
        transform = new_transform(str(masks), self.network.spec, self.settings.get("options", {}))
        steps, minutes = self.settings.get("steps"), self.settings.get("minutes")
        if isinstance(budget := steps or minutes, int | float) and budget > 0:
            spent = checkpoint.progress.steps if steps else checkpoint.progress.seconds / 60
            transform.progress = min(1.0, spent / budget)
        generator = torch.Generator(device).manual_seed(seed)
        self.agent = Agent(self.network, transform, generator, deterministic)
        """:meta private:"""

    @torch.no_grad()
    def __call__(self, observations: Array, info: Mapping[str, Any]) -> Array:
        """Return actions for a vector environment's slots, or one for a single environment."""
        observations, entries, single = self._as_batch(observations, info)
        actions = self.agent.decide(observations, entries).env_actions
        return np.asarray(actions[0]) if single else actions

    @torch.no_grad()
    def explain(self, observations: Array, info: Mapping[str, Any]) -> tuple[Array, Array]:
        """Return the probabilities that it would draw its actions from, and each state's value.

        The probabilities are shaped like `action_mask`; in a grid game, like `joint_action_mask`.
        This does not advance its memory, so call it before the policy acts on these observations.
        """
        observations, entries, single = self._as_batch(observations, info)
        inputs, distribution, values = self.agent.preview(observations, entries)
        mask = entries[self.network.keys_read[0]]
        spread = np.zeros(self.network.action_format.by_actor(mask).shape, np.float32)
        at = inputs.states.cpu().numpy(), inputs.rows.cpu().numpy()
        spread[at] = distribution.probabilities.cpu().numpy()
        results = spread.reshape(mask.shape), values.view(len(mask), -1)[:, 0].cpu().numpy()
        return (results[0][0], results[1][0]) if single else results

    def __repr__(self) -> str:
        return f"<policy {self._name}>"

    def _as_batch(
        self, observations: Array, info: Mapping[str, Any]
    ) -> tuple[Array, dict[str, Array], bool]:
        keys = self.network.keys_read
        if not isinstance(info, Mapping) or keys[0] not in info:
            raise InputError(
                f"{self!r} needs the info that came with the observation, for its mask."
            )
        observations = np.asarray(observations)
        entries = {key: np.asarray(info[key]) for key in (*keys, "seat") if key in info}
        given = f"of shape {observations.shape} with masks of shape {entries[keys[0]].shape}"
        if single := observations.ndim == len(self.network.spec.shape):
            observations = observations[np.newaxis]
            entries = {key: values[np.newaxis] for key, values in entries.items()}
        if not entries[keys[0]].ndim or not self.network.can_read(observations, entries[keys[0]]):
            larger = (
                " For larger levels, train with --max-level-size WIDTH HEIGHT, or with a network "
                "that reads any size."
            )
            name = self.env_kwargs.get("observation")
            trained = f" It was trained with observation={name!r}." if name else ""
            raise InputError(
                f"{self!r} cannot read observations {given}.{trained} Make the environment with "
                "**policy.env_kwargs." + larger * ("game" in self.env_kwargs)
            )
        return observations, entries, single


def load(
    path: str | os.PathLike[str],
    *,
    device: str = "cpu",
    deterministic: bool = False,
    seed: int | None = None,
    masked: bool = True,
    masks: str | type[MaskTransform] | None = None,
) -> TrainedPolicy:
    """Open a run's folder or a checkpoint as a policy: `actions = policy(observations, info)`.

    `"champion"` is the agent that comes with gridarena, and a `.pt` file is read as one of the
    agents that Gym-µRTS has published.

    The policy samples its actions, from `seed` if there is one; with `deterministic` it takes the
    likeliest instead. It uses the mask transform of its training, unless `masks` names another or
    `masked` is false.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"A policy is loaded from the path of a run, not from {brief(path)}.")
    is_agent = (
        not is_code(str(path)) and (player := find_player(name_of_player(path))).kind == "agent"
    )
    if not is_agent:
        raise InputError(
            f"{path} is a bot, not a trained agent: load_player opens any player. For a run of "
            f"that name, write ./{path}"
        )
    return policy_of(player, device, deterministic, seed, masks_to_use(masked, masks))


def masks_to_use(masked: bool, masks: Any) -> str | None:
    if not flag("masked", masked):
        return "none"
    return None if masks is None else str(name_of_part(MASKS, masks))


def checkpoint_of(player: Player) -> Checkpoint:
    assert player.file is not None
    is_published = player.file.suffix in (".pt", ".pth")
    return load_published(player.file) if is_published else load_checkpoint(player.file)


def policy_of(
    player: Player, device: str, deterministic: bool, seed: int | None, masks: str | None = None
) -> TrainedPolicy:
    return TrainedPolicy(
        checkpoint_of(player),
        player.name,
        checked_device(device),
        flag("deterministic", deterministic),
        masks,
        secrets.randbits(63) if seed is None else whole_number("seed", seed, 0, 2**63 - 1),
    )
