"""What gridarena's engines share. Import an engine, such as `gym_microrts`, to register its ids."""

# The functions import what they need when called, so that `gridarena --help` starts at once.
import os
from collections.abc import Iterator
from os import PathLike
from typing import TYPE_CHECKING, Any

from gridarena._base.errors import Error, InputError, brief, needs_extra
from gridarena._base.version import __version__

if TYPE_CHECKING:
    from gridarena._viewer.page import ReplayPage

if TYPE_CHECKING:
    from gridarena._core.transitions import Transition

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


def parallel_env(env_id: str, *, num_games: int | None = None, **options: Any) -> Any:
    """A PettingZoo parallel environment, with an agent `player_<n>` for each player.

    With `num_games`, every observation, action and reward is a batch over that many games.
    """
    from gridarena._adapters.pettingzoo import make_parallel_env

    return make_parallel_env(env_id, num_games, options)


def aec_env(env_id: str, **options: Any) -> Any:
    """A PettingZoo AEC environment. The game steps when the last agent has given its action."""
    from gridarena._adapters.pettingzoo_aec import BatchAECEnv

    return BatchAECEnv(env_id, options)


def sb3_env(env_id: str, num_envs: int = 1, **options: Any) -> Any:
    """A Stable-Baselines3 `VecEnv`, with the masks that MaskablePPO looks for."""
    with needs_extra("sb3_env"):
        from gridarena._adapters.sb3 import SB3Env

    return SB3Env(env_id, num_envs, options)


def mask_in_observation(
    env: Any, observation_key: str = "observation", mask_key: str = "action_mask"
) -> Any:
    """Wrap a single, vector or PettingZoo environment so that it observes a Dict of these keys.

    In that mask every component allows some value, as stock masked distributions need.
    """
    from gridarena._mask_wrappers import wrap

    return wrap(env, observation_key, mask_key)


def show_replay(
    path: str | PathLike[str],
    *,
    start: int | None = None,
    stop: int | None = None,
    speed: float = 1.0,
    size: int = 640,
    view: int | str | None = None,
    observer: str | None = None,
    paused: bool = False,
) -> "ReplayPage":
    """A replay that plays in a notebook. The options are those of `gridarena replay`."""
    from gridarena._viewer.page import page_of

    options = {"start": start, "stop": stop, "speed": speed, "size": size}
    return page_of(path, paused, **options, view=view, observer=observer)


def transitions(
    replay: str | os.PathLike[str], player: int = 0, **env_options: Any
) -> Iterator["Transition"]:
    """The steps of a replay, or of a trace of µRTS, as an environment would give them to a player.

    `env_options` say what is observed and rewarded. Each step has `observation`, `action_mask`,
    `action`, `reward`, `next_observation`, `terminated`, `truncated` and `info`.
    """
    from gridarena._base.files import user_path
    from gridarena._core.transitions import read_transitions

    if not isinstance(replay, str | os.PathLike):
        raise InputError(f"transitions needs the path of a replay, not {brief(replay)}.")
    return read_transitions(user_path(replay), player, env_options)
