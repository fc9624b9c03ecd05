"""Opponents that change while a run goes on: its past selves, and the bots that it meets most."""

import copy
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import torch

from gridarena._core.batch import Array
from gridarena_agents._config.training import PAST, SELF, TrainConfig
from gridarena_agents._learning.acting import Agent
from gridarena_agents._learning.masking import MaskTransform
from gridarena_agents._networks.action_formats import Info
from gridarena_agents._networks.base import Network

_LEAST_PRIORITY = 0.04
_RECENT_GAMES = 50


def priorities(win_rates: Array) -> Array:
    """Most is learned where the result is in doubt (Vinyals et al. 2019). Nobody is forgotten."""
    return np.asarray(win_rates * (1 - win_rates) + _LEAST_PRIORITY)


def redealt(
    by_slot: Sequence[str],
    listed: Sequence[str],
    win_rates: Mapping[str, float],
    random: np.random.Generator,
) -> tuple[str, ...]:
    """An opponent for each game. The bots share their slots anew, and each keeps one at least."""
    slots = Counter(by_slot)
    games = [SELF] * (slots.pop(SELF, 0) // 2) + [PAST] * slots.pop(PAST, 0)
    if bots := list(slots):
        weights = priorities(np.array([win_rates.get(bot, 0.5) for bot in bots]))
        totals = np.cumsum(weights * [listed.count(bot) for bot in bots])
        spare = slots.total() - len(bots)
        evenly = (np.arange(spare) + 0.5) / max(1, spare) * totals[-1]
        games += bots + [bots[index] for index in totals.searchsorted(evenly)]
    return tuple(games[index] for index in random.permutation(len(games)))


class PastSelves:
    """A policy that plays each episode with one of the agent's earlier networks."""

    def __init__(
        self,
        network: Network,
        transform: MaskTransform,
        config: TrainConfig,
        generator: torch.Generator,
    ) -> None:
        size, self._period = config.past_selves
        self.networks = [copy.deepcopy(network).requires_grad_(False) for _ in range(size)]
        self._agents = [Agent(one, transform, generator) for one in self.networks]
        self._current = network
        self._generator = generator
        self._win_rates = np.full(size, 0.5)
        self._playing = np.zeros(0, int)

    def add_if_due(self, steps_before: int, steps: int) -> None:
        """The agent as it is now takes the place of the oldest."""
        number = steps // self._period
        if number != steps_before // self._period:
            place = number % len(self.networks)
            self.networks[place].load_state_dict(self._current.state_dict())
            self._win_rates[place] = 0.5

    @torch.no_grad()
    def __call__(self, observations: Array, info: Info) -> Array:
        self._choose_for_new_episodes(info)
        by_network = []
        for place in np.unique(self._playing):
            games = self._playing == place
            by_network.append(
                (games, self._agents[place].decide(observations, info, games).env_actions)
            )
        actions = np.zeros((len(observations), *by_network[0][1].shape[1:]), np.int32)
        for games, chosen in by_network:
            actions[games] = chosen
        return actions

    def _choose_for_new_episodes(self, info: Info) -> None:
        new = info["episode_start"]
        if len(new) != len(self._playing):
            self._playing = np.zeros(len(new), int)
        for game in np.flatnonzero(info["result"]):
            place, lost = self._playing[game], info["result"][game] < 0
            self._win_rates[place] += (lost - self._win_rates[place]) / _RECENT_GAMES
        if count := int(new.sum()):
            weights = torch.from_numpy(priorities(self._win_rates)).to(self._generator.device)
            drawn = torch.multinomial(weights, count, replacement=True, generator=self._generator)
            self._playing[new] = drawn.cpu().numpy()
