"""A loss for a crash in a batch of games, which is far quicker for a network than single games."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium.vector import VectorEnv, VectorWrapper

from gridarena_agents._config.parts import NETWORK, find_part
from gridarena_agents._policies.policy import TrainedPolicy
from gym_microrts import Bot, BotWarning, bot_names


def can_forfeit_in_batch(player: Any, opponent: Any) -> bool:
    """One call of a policy serves the whole batch, so a user's code must play game by game."""
    return _is_ours(player) and (_is_ours(opponent) or not callable(opponent))


def sitting_out(opponent: Any) -> Any:
    """The opponent, such that the other games go on when it throws in one."""
    if isinstance(opponent, str) and opponent not in bot_names(competition=False):
        opponent = Bot(opponent)
    return replace(opponent, on_error="warn") if isinstance(opponent, Bot) else opponent


class Forfeits(VectorWrapper):
    """Reports a slot's first episode as won as soon as its opponent throws."""

    def __init__(self, envs: VectorEnv[Any, Any, Any]) -> None:
        super().__init__(envs)
        self.reasons: dict[int, str] = {}
        """By slot."""
        self._ended = np.zeros(envs.num_envs, bool)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        with warnings.catch_warnings(record=True, action="always", category=BotWarning) as caught:
            observations, rewards, terminated, truncated, info = self.env.step(actions)
        self._ended |= terminated | truncated
        for one in caught or ():
            if not isinstance(one.message, BotWarning):
                warnings.warn_explicit(one.message, one.category, one.filename, one.lineno)
            elif not self._ended[slot := one.message.game]:
                self.reasons[slot] = str(one.message).removesuffix(". It sits out this episode.")
                terminated, info = terminated.copy(), info | {"result": info["result"].copy()}
                self._ended[slot] = terminated[slot] = info["result"][slot] = 1
        return observations, rewards, terminated, truncated, info


def _is_ours(player: Any) -> bool:
    if not isinstance(player, TrainedPolicy):
        return False
    network = find_part(NETWORK, player.network.spec.name)
    return not network.file and not player.agent.transform.part.file
