"""A vector environment as a Stable-Baselines3 `VecEnv`."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from gridarena._base.errors import InputError
from gridarena._core.batch import Array
from gridarena._core.registry import vector_class
from gridarena._spaces import without_empty_components


class SB3Env(VecEnv):
    """A Stable-Baselines3 `VecEnv` over one of our vector environments.

    It reports each episode's return and length, as SB3's `Monitor` does. All slots share the
    attributes of the environment underneath, so `set_attr` takes no indices.
    """

    def __init__(self, env_id: str, num_envs: int, given: dict[str, Any]) -> None:
        for name in ("autoreset_mode", "copy"):
            if name in given:
                raise InputError(f"Stable-Baselines3 decides {name} itself. Leave it out.")
        env_class, options = vector_class(env_id, given)
        self.envs = env_class(num_envs, autoreset_mode="SameStep", copy=False, **options)
        """The vector environment underneath."""
        spaces = self.envs.single_observation_space, self.envs.single_action_space
        super().__init__(self.envs.num_envs, *spaces)
        self.metadata["render_fps"] = self.envs.metadata["render_fps"]
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, int)
        self._started = time.time()

    def reset(self) -> Array:
        # SB3 numbers its seeds by slot, and we by game.
        seed, wanted = self._seeds[0], self._options
        self._reset_options()
        with self.envs._batch.lock:
            observations, info = self.envs.reset(seed=seed, options=wanted[0])
            for slot, options in enumerate(wanted):
                if options != wanted[0]:
                    only = {"reset_mask": np.arange(self.num_envs) == slot}
                    observations, info = self.envs.reset(seed=seed, options={**options, **only})
            self._reset_seeds()
            self._returns[:] = self._lengths[:] = 0
            self.reset_infos = _by_slot(info)
            return _copied(observations)  # type: ignore[no-any-return]

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        with self.envs._batch.lock:  # The arrays are the batch's own until they are copied.
            return self._outcome(*self.envs.step(self._actions))

    def _outcome(
        self, observations: Array, rewards: Array, terminated: Array, truncated: Array, info: Any
    ) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        self._returns += rewards
        self._lengths += 1
        ended = terminated | truncated
        infos = _by_slot(info)
        last_infos = _by_slot(info["final_info"]) if ended.any() else []
        for slot in np.flatnonzero(ended):
            self.reset_infos[slot], infos[slot] = infos[slot], last_infos[slot]
            infos[slot]["terminal_observation"] = info["final_obs"][slot]
            # As SB3's Monitor gives them, for its logger.
            infos[slot]["episode"] = {
                "r": float(self._returns[slot]),
                "l": int(self._lengths[slot]),
                "t": round(time.time() - self._started, 6),
            }
        self._returns[ended] = self._lengths[ended] = 0
        for one, timed_out in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            one["TimeLimit.truncated"] = timed_out
        return _copied(observations), rewards.astype(np.float32), ended, infos

    def action_masks(self) -> Array:
        """Return a flat mask for each slot, as MaskablePPO takes it.

        A component with no legal value allows 0, which the game ignores.
        """
        with self.envs._batch.lock:
            masks = without_empty_components(self.envs.action_masks(), self.action_space)
        return np.asarray(masks.reshape(self.num_envs, -1) != 0)

    def sample_actions(self) -> Array:
        """Return a random legal action for every slot."""
        return np.array(self.envs.sample_actions())

    def close(self) -> None:
        self.envs.close()

    def get_images(self) -> Sequence[Array | None]:
        return self.envs.render() if self.render_mode == "rgb_array" else [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise InputError(f"All slots share {attr_name}, so set it without indices.")
        setattr(self.envs, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Call a method of `envs` once, and return its result for each chosen slot."""
        if method_name in ("action_masks", "sample_actions"):
            rows = getattr(self, method_name)()
            return [rows[slot] for slot in self._get_indices(indices)]
        result = getattr(self.envs, method_name)(*args, **kwargs)
        return [result for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


def _copied(observations: Any) -> Any:
    if isinstance(observations, dict):
        return {key: values.copy() for key, values in observations.items()}
    return observations.copy()


def _by_slot(info: dict[str, Any]) -> list[dict[str, Any]]:
    """Without the masks, which are large and have a way of their own."""
    columns = {
        key: values.copy()
        for key, values in info.items()
        if not key.startswith(("_", "final_")) and "mask" not in key
    }
    return [dict(zip(columns, row, strict=False)) for row in zip(*columns.values(), strict=True)]
