"""Plays one whole episode in each slot. Counting all that end would favour short ones."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from gridarena._base.errors import InputError
from gridarena._core.batch import Array, Policy
from gridarena_agents._config.training import RANDOM
from gridarena_agents._learning.acting import Agent
from gridarena_agents._learning.episodes import VARIABLE, Episode, EpisodeStats, invalid_orders
from gridarena_agents._policies.scores import Game


class _Fingerprints:
    """Tell games apart by their first and last observations, and by every action and reward."""

    def __init__(self, observations: Array, actions: Array) -> None:
        self._firsts = [hashlib.blake2b(one.tobytes(), digest_size=8) for one in observations]
        size = actions[0].size + 3
        self._factors = np.random.default_rng(0).integers(-(2**62), 2**62, size) | 1
        self._running = np.zeros(len(actions), np.int64)

    def add(self, actions: Array, rewards: Array, ticks: Array) -> None:
        bits = rewards.astype(np.float64).view(np.int64)
        others = np.column_stack(
            [self._running ^ (self._running >> 29), bits ^ (bits >> 32), ticks]
        )
        by_slot = actions.reshape(len(actions), -1)
        self._running = others @ self._factors[:3] + by_slot @ self._factors[3:]

    def close(self, slot: int, last_observation: Array) -> str:
        self._firsts[slot].update(self._running[slot].tobytes() + last_observation.tobytes())
        return self._firsts[slot].hexdigest()


@torch.no_grad()
def first_episodes(
    envs: Any,
    player: Agent | Policy | str,
    seed: int,
    max_ticks: int | None = None,
    *,
    levels: Sequence[int | str] = (),
    variables: Sequence[str] = (),
) -> list[tuple[Episode, str]]:
    """In the order in which they end, each with a text that is equal for identical games.

    In a grid game the player may be "random" or "idle", and `levels` gives each game its own.
    """
    observations, info = envs.reset(seed=seed, options={"level": levels} if levels else None)
    actions = np.zeros((envs.num_envs, *envs.single_action_space.shape), np.int32)
    stats, fingerprints = EpisodeStats(envs, variables), _Fingerprints(observations, actions)
    playing = np.ones(envs.num_envs, bool)
    if isinstance(player, Agent):
        _require_readable(player, observations, info)
    episodes: list[tuple[Episode, str]] = []
    while playing.any():
        if isinstance(player, Agent):
            decision = player.decide(observations, info, playing)
            actions[:] = 0
            actions[playing] = decision.env_actions
        elif isinstance(player, str):
            actions = envs.sample_actions() if player == RANDOM else actions
        else:
            actions = np.asarray(player(observations, info | {"game_states": envs.game_states}))
        observations, rewards, terminated, truncated, info = envs.step(actions)
        invalid = (
            invalid_orders(player, decision, playing, info) if isinstance(player, Agent) else {}
        )
        stats.add(rewards, info, playing, invalid)
        stats.add_up("episode_steps", playing)
        fingerprints.add(actions, rewards, info.get("elapsed_ticks", playing))
        too_long = stats.totals["episode_ticks"] >= (max_ticks or np.inf)
        ended = playing & (terminated | truncated | too_long)
        for episode in stats.close(ended, terminated, info["result"]):
            episodes.append((episode, fingerprints.close(episode.slot, observations[episode.slot])))
        playing &= ~ended
    return episodes


def as_game(episode: Episode, fingerprint: str) -> Game:
    totals = episode.totals
    invalid = sum(count for name, count in totals.items() if name.startswith("invalid/"))
    means = {
        "reward": totals["episode_reward"],
        "steps": totals["episode_steps"],
        "invalid_orders": invalid,
    }
    variables = {
        name.removeprefix(VARIABLE): one
        for name, one in totals.items()
        if name.startswith(VARIABLE)
    }
    return Game(int(totals["outcome"]), bool(totals["timeout_rate"]), fingerprint, means, variables)


def _require_readable(agent: Agent, observations: Array, info: dict[str, Array]) -> None:
    network = agent.network
    if not network.can_read(observations, info[network.keys_read[0]]):
        raise InputError(
            f"The network {network.spec.name!r} was built for observations of shape "
            f"{network.spec.shape}, and cannot read these of shape {observations.shape[1:]}. Play "
            "a map or level of the size, and under the rules, of its training."
        )
