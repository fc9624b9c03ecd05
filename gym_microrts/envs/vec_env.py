"""Gym-µRTS's vector environments, as adapters over our batch."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from gridarena._base.errors import InputError, whole_number
from gridarena._core.batch import Array
from gym_microrts._game.map import Map
from gym_microrts._play.bots import checked_bot
from gym_microrts._sim.options import SELF, resolve_options
from gym_microrts.envs import _base
from gym_microrts.envs._base import AI, DEFAULT_MAPS, DEFAULT_WEIGHT, CountError, MapPath, OldVecEnv
from gym_microrts.envs._early import refuse_attribute, refuse_map_path

__all__ = ["MicroRTSBotVecEnv", "MicroRTSGridModeSharedMemVecEnv", "MicroRTSGridModeVecEnv"]

_NOBODYS, _OWN, _PILE, _TERRAIN, _VISIBLE = 10, 11, 14, 27, 29

if not TYPE_CHECKING:
    __getattr__ = partial(refuse_attribute, __name__)


class MicroRTSGridModeVecEnv(OldVecEnv):
    """Gym-µRTS's vector environment, with its self-play envs first. New code uses `MicroRTS-v0`.

    With `planes=27`, observations are those of Gym-µRTS up to 0.6.0, which older policies expect.
    `render_theme`, `frame_skip` and `autobuild` have no effect.
    """

    def __init__(
        self,
        num_selfplay_envs: int,
        num_bot_envs: int,
        partial_obs: bool = False,
        max_steps: int = 2000,
        render_theme: int = 2,
        frame_skip: int = 0,
        ai2s: Sequence[AI] = (),
        map_paths: Sequence[MapPath] = DEFAULT_MAPS,
        reward_weight: ArrayLike = DEFAULT_WEIGHT,
        cycle_maps: Sequence[MapPath] = (),
        autobuild: bool = True,
        jvm_args: Sequence[str] = (),
        *,
        planes: int = 29,
        seed: int | None = None,
        map_path: None = None,
    ) -> None:
        refuse_map_path(map_path)
        self.num_selfplay_envs = whole_number("num_selfplay_envs", num_selfplay_envs, 0)
        """The number of self-play envs, two for each game."""
        self.num_bot_envs = whole_number("num_bot_envs", num_bot_envs, 0)
        """The number of envs against bots."""
        slots = whole_number("The number of envs", num_selfplay_envs + num_bot_envs, 1, 1 << 20)
        if num_selfplay_envs % 2:
            raise InputError(
                f"num_selfplay_envs is {num_selfplay_envs}. Each game takes two: make it even."
            )
        ai2s = _base.listed(ai2s)
        if len(ai2s) != num_bot_envs:
            raise CountError(
                f"ai2s has {len(ai2s)} bots. Give one for each of {num_bot_envs} bot envs."
            )
        if planes not in (27, 29):
            raise InputError(f"planes must be 29 or 27, not {planes!r}.")
        self.partial_obs, self.max_steps, self.ai2s = partial_obs, max_steps, list(ai2s)
        self.render_theme = render_theme
        self.frame_skip = frame_skip
        """Has no effect, as in Gym-µRTS."""
        self.map_paths = _base.spread_paths(map_paths, slots)
        cycle = _base.listed(cycle_maps)
        maps = _base.load_maps([*self.map_paths, *cycle])
        given = {
            "map": list(maps.values()),
            "opponent": [SELF] * (num_selfplay_envs // 2) + _base.bots_of(ai2s),
            "partial_obs": bool(partial_obs),
            "max_steps": max_steps,
        }
        first_maps = self.map_paths[:num_selfplay_envs:2] + self.map_paths[num_selfplay_envs:]
        indices = [[list(maps).index(path) for path in paths] for paths in (first_maps, cycle)]
        options = resolve_options(slots, None, given)
        super().__init__(options, indices[0], indices[1], reward_weight, jvm_args, seed)
        self.cycle_maps = [
            one if isinstance(one, Map) else str(Path(self.microrts_path, one)) for one in cycle
        ]
        """The maps that restarted games play in turn."""

        self._older_planes = planes == 27
        self.num_planes = [5, 5, 3, 8, 6]
        """The size of each one-hot group of the observation's planes."""
        if self._older_planes:
            self.num_planes += [2] * bool(partial_obs)
        else:
            self.num_planes += [2, 1, 1] if partial_obs else [2]
        shape = self.height, self.width, sum(self.num_planes)
        self.observation_space = self._own_space = spaces.Box(0, 1, shape, np.int32)
        self.action_space_dims = list(options.encoding.components.values())
        """The number of values of each of a cell's seven action components."""
        self.action_plane_space = spaces.MultiDiscrete(self.action_space_dims)
        """The space of one cell's action."""
        self.action_space = spaces.MultiDiscrete(self.action_space_dims * self.height * self.width)
        """The space of one env's action."""
        self.actions: Array = np.zeros((slots, self.height * self.width, 7), np.int32)
        """The actions that `step_wait` plays."""

    @_base.in_turn
    def get_action_mask(self) -> Array:
        """Return the legal actions, [num_envs, H·W, 78], and set `source_unit_mask` to match."""
        masks = self._to_int32(self._running_batch().infos["action_mask"], "action_mask")
        self.source_unit_mask = masks[:, :, 0].copy()
        return masks

    def step_async(self, actions: ArrayLike) -> None:
        self.actions = self._checked(actions)

    @property
    def vec_client(self) -> Any:
        """A stand-in for the original's Java object. It has only `getMasks(0)`."""
        return SimpleNamespace(getMasks=self._java_masks)

    @_base.in_turn
    def _java_masks(self, player: int) -> Array:
        masks = self._running_batch().infos["action_mask"].astype(np.int32)
        flagged = np.concatenate([masks[:, :, :1], masks], axis=2)
        return flagged.reshape(self.num_envs, self.height, self.width, -1)

    def _checked(self, actions: ArrayLike) -> Array:
        """Scripts also pass whole numbers as floats."""
        shape = self.num_envs, self.height * self.width, 7
        try:
            array = np.asarray(actions).reshape(shape)
        except (TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"The actions must reshape to {shape}: {error}") from None
        given = np.shape(actions)
        if len(given) > 2 and (given[0] != shape[0] or given[-1] % 7):
            raise InputError(f"The actions are transposed. Give them the shape {shape}.")
        if array.dtype.kind == "f" and np.array_equal(array, array.round().clip(-1e9, 1e9)):
            return array.astype(np.int32)
        if array.dtype.kind not in "iu":
            raise InputError(f"The actions must be whole numbers, and these {array.dtype} are not.")
        return array

    def _pending_actions(self) -> Array:
        return self.actions

    def _observe(self) -> Array:
        planes = self._batch.observations
        if self._older_planes:
            visible = planes[..., _VISIBLE : _VISIBLE + 1]
            planes = np.concatenate([planes[..., :_TERRAIN], 1 - visible, visible], axis=3)
            # Those releases showed player 1 the piles as its own.
            second = planes[1 : self.num_selfplay_envs : 2]
            second[..., _OWN] |= second[..., _PILE]
            second[..., _NOBODYS] &= 1 - second[..., _PILE]
        return self._to_int32(planes, "obs")

    def _to_int32(self, array: Array, name: str) -> Array:
        return array.astype(np.int32)


class MicroRTSGridModeSharedMemVecEnv(MicroRTSGridModeVecEnv):
    """A `MicroRTSGridModeVecEnv` that reuses its arrays, and takes one map for all envs.

    Every call overwrites and returns the same `obs` and `action_mask`, so copy what you keep.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if len(set(self.map_paths)) > 1:
            raise InputError("This class takes one map for all envs. Use MicroRTSGridModeVecEnv.")
        self.num_feature_planes = sum(self.num_planes)
        """The number of planes of an observation."""
        self.masks_dim = sum(self.action_space_dims)
        """The length of one cell's mask."""
        self.action_dim = len(self.action_space_dims)
        """The number of components of one cell's action."""
        self.obs = np.zeros(
            (self.num_envs, self.height, self.width, sum(self.num_planes)), np.int32
        )
        """The latest observations."""
        self.action_mask = np.zeros((*self.actions.shape[:2], self.masks_dim), np.int32)
        """The masks from the latest `get_action_mask`."""

    def step_async(self, actions: ArrayLike) -> None:
        checked = self._checked(actions)
        # A value beyond int32 must stay out of range, and not wrap round into it.
        np.clip(
            checked.astype(np.int64, copy=False),
            -(2**31),
            2**31 - 1,
            out=self.actions,
            casting="unsafe",
        )

    def _to_int32(self, array: Array, name: str) -> Array:
        shared: Array = getattr(self, name)
        shared[...] = array
        return shared


class MicroRTSBotVecEnv(OldVecEnv):
    """Gym-µRTS's games of bot against bot. The rewards are player 0's. New code uses `play_match`.

    `step` ignores its actions, and its observations are placeholders.
    """

    def __init__(
        self,
        ai1s: Sequence[AI] = (),
        ai2s: Sequence[AI] = (),
        partial_obs: bool = False,
        max_steps: int = 2000,
        render_theme: int = 2,
        map_paths: Sequence[MapPath] = DEFAULT_MAPS,
        reward_weight: ArrayLike = DEFAULT_WEIGHT,
        autobuild: bool = True,
        jvm_args: Sequence[str] = (),
        *,
        seed: int | None = None,
    ) -> None:
        ai1s, ai2s = _base.listed(ai1s), _base.listed(ai2s)
        if len(ai1s) != len(ai2s) or not len(ai1s):
            raise CountError(
                f"ai1s has {len(ai1s)} bots and ai2s {len(ai2s)}. Give each game one of each."
            )
        self.ai1s = list(ai1s)
        """Player 0's bot in each game."""
        self.ai2s = list(ai2s)
        self.partial_obs, self.max_steps, self.render_theme = partial_obs, max_steps, render_theme
        self.map_paths = _base.spread_paths(map_paths, len(ai1s))
        maps = _base.load_maps(self.map_paths)
        given = {
            "map": list(maps.values()),
            "partial_obs": bool(partial_obs),
            "max_steps": max_steps,
        }
        options = resolve_options(len(ai1s), None, {**given, "opponent": _base.bots_of(ai2s)})
        pilots = tuple(checked_bot(bot, options.rules) for bot in _base.bots_of(ai1s))
        indices = [list(maps).index(path) for path in self.map_paths]
        super().__init__(
            replace(options, pilots=pilots), indices, (), reward_weight, jvm_args, seed
        )
        self.observation_space = self._own_space = spaces.Discrete(2)
        self.action_space: spaces.Space[Any] = spaces.Discrete(2)
        """A placeholder, since the bots choose the actions."""
        self._no_orders = np.zeros((self.num_envs, self.height * self.width, 7), np.int8)

    def step_async(self, actions: ArrayLike) -> None:
        pass

    def _pending_actions(self) -> Array:
        return self._no_orders

    def _observe(self) -> Array:
        return np.ones((self.num_envs, 2))
