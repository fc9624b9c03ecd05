"""Plays whole episodes with a fixed network, apart from its training."""

from collections import defaultdict
from contextlib import closing

import numpy as np
import torch

from gridarena_agents._config import TrainConfig
from gridarena_agents._learning.episodes import Episode, EpisodeStats, episode_metrics
from gridarena_agents._learning.masking import decide
from gridarena_agents._networks import Network
from gridarena_agents._training.curriculum import make_envs, opponents_by_slot


@torch.no_grad()
def play_episodes(
    network: Network, config: TrainConfig, seed: int, max_ticks: int | None = None
) -> dict[str, float]:
    """The metrics of each slot's first episode. Counting all that end would favour short ones."""
    generator = torch.Generator(network.scale.device).manual_seed(seed)
    episodes: dict[str, list[Episode]] = defaultdict(list)
    with closing(make_envs(config)) as envs:
        opponents, tally = (
            opponents_by_slot(envs, config),
            EpisodeStats(envs.num_envs, config.masks),
        )
        observations, info = envs.reset(seed=seed)
        actions = np.zeros_like(envs.sample_actions())
        playing = np.ones(envs.num_envs, bool)
        while playing.any():
            masks = {key: info[key][playing] for key in network.controls.info_keys}
            decision = decide(
                network, observations[playing], masks, config.masks, lambda d: d.sample(generator)
            )
            actions[:] = 0
            actions[playing] = network.controls.to_env(decision.inputs, decision.actions, masks)
            observations, rewards, terminated, truncated, info = envs.step(actions)
            invalid = tally.invalid_orders(network.controls, decision, playing, info)
            tally.add(rewards, info.get("elapsed_ticks", playing), invalid, playing)
            ended = playing & (terminated | truncated | (tally.ticks >= (max_ticks or np.inf)))
            for episode in tally.close(ended, info["result"]):
                episodes[opponents[episode.slot]].append(episode)
            playing &= ~ended
    return episode_metrics(episodes)
