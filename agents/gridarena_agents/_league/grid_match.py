"""One game of a league on a grid game."""

import hashlib
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import Any

import gymnasium as gym
import numpy as np

import griddly_lite
from gridarena._base.errors import InputError, brief
from gridarena._core.batch import Array, name_of
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.levels import size_for, trained_size
from gridarena_agents._config.training import IDLE, RANDOM, SELF
from gridarena_agents._league.store import Outcome, Terms

_SIGHT = ("observer", "tile_size")


def play_grid_match(players: Sequence[Any], level: str, terms: Terms, seed: int) -> Outcome:
    """Each player has a copy of the game, which it observes as it did in its training."""
    for player in players:
        if not callable(player) and player not in (RANDOM, IDLE):
            raise InputError(f"{name_of(player)} is a µRTS bot, and cannot play a grid game.")
    trained = [getattr(one, "env_kwargs", {}) for one in players]
    layout = griddly_lite.load_game(terms.game).layout(level)
    options: dict[str, Any] = {"game": terms.game, "level": level, "max_steps": terms.max_steps}
    sizes = [trained_size(own) for own in trained if "game" in own]
    options["max_level_size"] = size_for([layout], *sizes)
    with ExitStack() as stack:
        copies = []
        for own in trained:
            sight = {name: own[name] for name in _SIGHT if name in own}
            envs = gym.make_vec(GridConfig.env_id, 2, opponent=SELF, copy=False, **options, **sight)
            copies.append(stack.enter_context(closing(envs)))
        return _play(list(players), copies, seed)


def _play(players: list[Any], copies: list[Any], seed: int) -> Outcome:
    views = [envs.reset(seed=seed) for envs in copies]
    digest, steps = hashlib.blake2b(digest_size=8), 0
    while True:
        actions = []
        for seat, (envs, (observations, info)) in enumerate(zip(copies, views, strict=True)):
            digest.update(observations.tobytes())
            try:
                players[seat] = (
                    players[seat]() if isinstance(players[seat], type) else players[seat]
                )
                actions.append(_action_of(players[seat], seat, envs, observations, info))
            except (Exception, SystemExit) as error:
                said = f"{type(error).__name__}: {error}"
                return Outcome(1 - seat, steps, "crash", digest.hexdigest(), said)
        results = [envs.step(np.stack(actions)) for envs in copies]
        views, steps = [(one[0], one[-1]) for one in results], steps + 1
        observations, rewards, terminated, truncated, info = results[0]
        digest.update(rewards.tobytes())
        if terminated[0] or truncated[0]:
            digest.update(observations.tobytes())
            first, second = info["result"].tolist()
            winner = -1 if first == second else int(second > first)
            ending = "win" if winner >= 0 else "draw" if terminated[0] else "timeout"
            return Outcome(winner, steps, ending, digest.hexdigest())


def _action_of(player: Any, seat: int, envs: Any, observations: Array, info: Any) -> Array:
    space, own = envs.single_action_space, slice(seat, seat + 1)
    if isinstance(player, str):
        return np.asarray(envs.sample_actions()[seat] * (player == RANDOM))
    seen = {key: values[own] for key, values in info.items()}
    answer = player(observations[own], seen | {"game_states": _OwnState(envs, seat)})
    action = np.asarray(answer)
    if action.dtype.kind in "iu" and action.size == np.prod(space.shape, dtype=int):
        action = action.astype(np.int64).reshape(space.shape)
        if action in space:
            return action
    raise InputError(f"it returned {brief(answer)}, and not one action of {space}.")


class _OwnState(Sequence[Any]):
    """Computed only if the player asks for it."""

    def __init__(self, envs: Any, seat: int) -> None:
        self._states, self._seat = envs.game_states, seat

    def __len__(self) -> int:
        return 1

    def __getitem__(self, index: Any) -> Any:
        return self._states[self._seat : self._seat + 1][index]
