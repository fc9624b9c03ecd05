"""What µRTS and the grid games share: PettingZoo and SB3 environments, replays and errors.

The environments themselves are in `gym_microrts` and `griddly_lite`. The functions here take the id
of any of them, such as `"MicroRTS-v0"` or `"GridGame-v0"`, and its options as keywords.
"""

# The functions import what they need when called, so that `gridarena --help` starts at once.
from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, overload

from gridarena._base.errors import Error, InputError, brief, needs_extra
from gridarena._base.version import __version__

if TYPE_CHECKING:
    import gymnasium as gym

    from gridarena._adapters.pettingzoo import ManyGames, OneGame
    from gridarena._adapters.pettingzoo_aec import BatchAECEnv
    from gridarena._adapters.sb3 import SB3Env
    from gridarena._core.transitions import Transition
    from gridarena._viewer.page import ReplayPage
    from griddly_lite import GridOptions, GridVectorOptions
    from gym_microrts import MicroRTSOptions, MicroRTSVectorOptions, TaskOptions, TaskVectorOptions

    _PettingZooEnv = TypeVar("_PettingZooEnv")

__all__ = [
    "Error",
    "InputError",
    "__version__",
    "aec_env",
    "mask_in_observation",
    "parallel_env",
    "sb3_env",
    "show_replay",
    "transitions",
]


@overload
def parallel_env(
    env_id: str, *, num_games: int | None = None, **options: Unpack[MicroRTSVectorOptions]
) -> OneGame | ManyGames: ...
@overload
def parallel_env(
    env_id: str, *, num_games: int | None = None, **options: Unpack[GridVectorOptions]
) -> OneGame | ManyGames: ...
@overload
def parallel_env(
    env_id: str, *, num_games: int | None = None, **options: Unpack[TaskVectorOptions]
) -> OneGame | ManyGames: ...
def parallel_env(
    env_id: str, *, num_games: int | None = None, **options: object
) -> OneGame | ManyGames:
    """Make a PettingZoo parallel environment, with the agents `player_0`, `player_1` and so on.

    With `num_games`, it plays that many games at once, and every observation, action and reward is
    an array over the games. Only then does it take `threads`, `copy` and `autoreset_mode`.
    """
    from gridarena._adapters.pettingzoo import make_parallel_env

    return make_parallel_env(env_id, num_games, options)


@overload
def aec_env(env_id: str, **options: Unpack[MicroRTSOptions]) -> BatchAECEnv: ...
@overload
def aec_env(env_id: str, **options: Unpack[GridOptions]) -> BatchAECEnv: ...
@overload
def aec_env(env_id: str, **options: Unpack[TaskOptions]) -> BatchAECEnv: ...
def aec_env(env_id: str, **options: object) -> BatchAECEnv:
    """Make a PettingZoo AEC environment, in which the agents give their actions in turn.

    The actions still take effect together: the game steps when the last agent has given its own.
    """
    from gridarena._adapters.pettingzoo_aec import BatchAECEnv

    return BatchAECEnv(env_id, options)


@overload
def sb3_env(env_id: str, num_envs: int = 1, **options: Unpack[MicroRTSVectorOptions]) -> SB3Env: ...
@overload
def sb3_env(env_id: str, num_envs: int = 1, **options: Unpack[GridVectorOptions]) -> SB3Env: ...
@overload
def sb3_env(env_id: str, num_envs: int = 1, **options: Unpack[TaskVectorOptions]) -> SB3Env: ...
def sb3_env(env_id: str, num_envs: int = 1, **options: object) -> SB3Env:
    """Make a Stable-Baselines3 `VecEnv`, with the masks that MaskablePPO looks for.

    It needs the `sb3` extra, and does not take `autoreset_mode` or `copy`, which SB3 decides.
    """
    with needs_extra("sb3_env"):
        from gridarena._adapters.sb3 import SB3Env

    return SB3Env(env_id, num_envs, options)


@overload
def mask_in_observation(
    env: gym.Env[Any, Any], observation_key: str = ..., mask_key: str = ...
) -> gym.Env[dict[str, Any], Any]: ...
@overload
def mask_in_observation(
    env: gym.vector.VectorEnv[Any, Any, Any], observation_key: str = ..., mask_key: str = ...
) -> gym.vector.VectorEnv[dict[str, Any], Any, Any]: ...
@overload
def mask_in_observation(
    env: _PettingZooEnv, observation_key: str = ..., mask_key: str = ...
) -> _PettingZooEnv: ...
def mask_in_observation(
    env: object, observation_key: str = "observation", mask_key: str = "action_mask"
) -> object:
    """Wrap an environment so that it observes a `Dict` of the observation and the action mask.

    It takes our single, vector and PettingZoo environments. Stock masked distributions fail on a
    mask that allows nothing, so here a component with no legal value allows 0, which the game
    ignores. `info["action_mask"]` stays exact.
    """
    from gridarena._mask_wrappers import wrap

    return wrap(env, observation_key, mask_key)


def show_replay(
    path: str | os.PathLike[str],
    *,
    start: int | None = None,
    stop: int | None = None,
    speed: float = 1.0,
    size: int = 640,
    view: int | str | None = None,
    observer: str | None = None,
    paused: bool = False,
) -> ReplayPage:
    """Play a replay in a notebook, when this is a cell's last line.

    The keywords are the flags of `gridarena replay`. The result's `html` is a page that you can
    save and share.
    """
    from gridarena._viewer.page import page_of

    options = {"start": start, "stop": stop, "speed": speed, "size": size}
    return page_of(path, paused, **options, view=view, observer=observer)


@overload
def transitions(
    replay: str | os.PathLike[str], player: int = 0, **env_options: Unpack[MicroRTSOptions]
) -> Iterator[Transition]: ...
@overload
def transitions(
    replay: str | os.PathLike[str], player: int = 0, **env_options: Unpack[GridOptions]
) -> Iterator[Transition]: ...
def transitions(
    replay: str | os.PathLike[str], player: int = 0, **env_options: object
) -> Iterator[Transition]:
    """Yield one player's steps of a replay, or of a µRTS trace, as an environment would give them.

    `env_options` choose what is observed and rewarded, and need not be those of the recording.
    Options that the replay fixes, such as the map, are refused.
    """
    from gridarena._base.files import user_path
    from gridarena._core.transitions import read_transitions

    if not isinstance(replay, str | os.PathLike):
        raise InputError(f"transitions needs the path of a replay, not {brief(replay)}.")
    return read_transitions(user_path(replay), player, env_options)
