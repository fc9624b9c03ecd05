"""Makes a run's environments, with its opponents, its teacher and its wrappers."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import VectorEnv, VectorWrapper

import gym_microrts
from gridarena._base.errors import InputError, errors_in
from gridarena._core.batch import Array, Policy
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.microrts import MicroRTSConfig
from gridarena_agents._config.parts import WRAPPER, Part, blamed_on, find_part
from gridarena_agents._config.training import IDLE, PAST, SELF, TrainConfig
from gridarena_agents._learning.episodes import GAME_REWARD
from gridarena_agents._learning.rollout import Teacher
from gridarena_agents._parallel import distributed
from gridarena_agents._policies.players import make_player
from gridarena_agents._policies.policy import TrainedPolicy
from gridarena_agents._policies.roster import Roster
from gridarena_agents._training.mixed_games import MixedGames

# A trained teacher gets the pupil's observations and masks, so these must be as in its training.
_SHARED_WITH_TEACHER = ("observation", "actions", "observer")


class Games:
    """A vector environment, and who else plays in it."""

    def __init__(
        self,
        config: TrainConfig,
        roster: Roster | None = None,
        seed: int = 0,
        past: Policy | None = None,
        inner: Sequence[Callable[[Any], Any]] = (),
    ) -> None:
        roster = roster or Roster()
        if isinstance(config, MicroRTSConfig) and config.mix:
            _check_names_in_mix(config, roster)
        teacher = _teacher(config, roster, seed)
        groups = {f"{name}/": group for name, group in config.groups.items()} or {"": config}
        self.opponents: list[str] = []
        """The name of each slot's, after that of its group if there is a mix. It is empty in a
        game of one player, and in a task that plays against its own default."""
        with ExitStack() as unfinished:
            parts = []
            for prefix, group in groups.items():
                own = _environment(group, roster, seed + len(self.opponents), past, teacher)
                unfinished.callback(own.close)
                parts.append(own)
                self.opponents += [prefix + name for name in _dealt(group, own.num_envs)]
            envs = MixedGames(parts) if config.groups else parts[0]
            self.envs: Any = _wrapped(envs, config, inner)
            self.teacher = None if teacher is None else _advice(teacher, envs, config)
            unfinished.pop_all()

    def close(self) -> None:
        self.envs.close()


def _check_names_in_mix(config: MicroRTSConfig, roster: Roster) -> None:
    """A group is blamed for its own names alone."""

    def check(maps: Sequence[str], opponents: Sequence[str]) -> None:
        for name in maps:
            if not gym_microrts.is_map_name(name):
                gym_microrts.load_map(name)
        for name in opponents:
            if name not in (SELF, PAST):
                roster.find(name)

    for name, group in config.mix.items():
        with errors_in(f"mix.{name}"):
            check(group.get("map", ()), group.get("opponent", ()))
    # If every group has its own, nothing else would read these before the final evaluation.
    check(config.map, config.opponent)


def _environment(
    config: TrainConfig, roster: Roster, seed: int, past: Policy | None, teacher: Any
) -> Any:
    options = config.env_kwargs() | config.env_options
    # Without a pool the games are only made to check the settings, and any bot will do.
    is_grid = config.env_id == GridConfig.env_id
    players = {SELF: SELF, PAST: past or (IDLE if is_grid else "passiveAI")}
    env_id = config.env_id if is_grid else MicroRTSConfig.env_id
    for number, name in enumerate(dict.fromkeys(config.opponents), start=1):
        if name not in players:
            player = roster.find(name)
            players[name] = make_player(player, seed + number, env_id=env_id, device=config.device)
    if config.opponents:
        made = {name: one() if isinstance(one, type) else one for name, one in players.items()}
        options["opponent"] = [made[name] for name in config.opponents]
    if teacher is not None and not callable(teacher):
        options["teacher"] = teacher
    threads = config.thread_count if distributed.count() > 1 else config.threads
    # A wrapper may keep an array, or write into it, so it needs arrays of its own.
    return gym.make_vec(
        config.env_id, config.slots, threads=threads, copy=bool(config.wrappers), **options
    )


def _dealt(config: TrainConfig, slots: int) -> list[str]:
    games = [[name] * (config.seats if name == SELF else 1) for name in config.opponents]
    return list(itertools.islice(itertools.cycle(itertools.chain(*games or [[""]])), slots))


def _teacher(config: TrainConfig, roster: Roster, seed: int) -> Any:
    if config.teacher is None:
        return None
    player = roster.find(config.teacher)
    teacher = make_player(player, seed, env_id=config.env_id, device=config.device)
    if not callable(teacher) and config.env_id != MicroRTSConfig.env_id:
        raise InputError(
            f"{config.teacher} can teach only the whole game of µRTS. Here the teacher "
            "must be a run or a Python policy."
        )
    return teacher


def _advice(teacher: Any, envs: Any, config: TrainConfig) -> Teacher:
    if not callable(teacher):
        return lambda observations, info: envs.teacher_actions()
    if isinstance(teacher, TrainedPolicy):
        for name in _SHARED_WITH_TEACHER:
            if (own := config.env_kwargs().get(name)) != (its := teacher.env_kwargs.get(name)):
                raise InputError(
                    f"The teacher {config.teacher} was trained with {name} = {its!r}, and this run "
                    f"has {own!r}. They must be the same."
                )
    policy = teacher() if isinstance(teacher, type) else teacher

    def advise(observations: Array, info: Mapping[str, Any]) -> Array:
        actions = np.asarray(policy(observations, {**info, "game_states": envs.game_states}))
        shape = envs.num_envs, *envs.single_action_space.shape
        if actions.size != np.prod(shape) or actions.dtype.kind not in "iu":
            raise InputError(
                f"The teacher {config.teacher} returned {actions.dtype} of shape {actions.shape}. "
                f"It must return integer actions of shape {shape}."
            )
        return actions.reshape(shape)

    return advise


def _wrapped(envs: Any, config: TrainConfig, inner: Sequence[Callable[[Any], Any]]) -> Any:
    if config.wrappers or inner:
        envs = _NoteGameReward(envs)
    for wrap in inner:
        envs = wrap(envs)
    for part in (find_part(WRAPPER, name) for name in config.wrappers):
        with blamed_on(part):
            outer = part.make(envs, **part.options_from(config.options))
        envs = _Checked(outer, envs, part)
    return envs


class _NoteGameReward(VectorWrapper):
    """So that the logged return is the game's own, and can be compared between runs."""

    def step(self, actions: Any) -> Any:
        observations, rewards, terminated, truncated, info = self.env.step(actions)
        return observations, rewards, terminated, truncated, info | {GAME_REWARD: rewards.copy()}


class _Checked(VectorWrapper):
    """Holds a wrapper to the spaces and shapes of the game, in which its agent will be rated."""

    def __init__(self, outer: Any, inner: Any, part: Part) -> None:
        if not isinstance(outer, VectorEnv):
            raise InputError(f"The {part} must return a vector environment, not {type(outer)}.")
        super().__init__(outer)
        self._part = part
        for name in ("single_observation_space", "single_action_space", "num_envs"):
            if getattr(outer, name) != getattr(inner, name):
                raise InputError(
                    f"The {part} changes {name}, so its agent could not play the game without it. "
                    "Transform the observations in a network instead."
                )
        self._info_keys = ("action_mask", "result", "episode_start")

    def reset(self, **arguments: Any) -> Any:
        with blamed_on(self._part):
            observations, info = self.env.reset(**arguments)
        self._check(observations, info)
        return observations, info

    def step(self, actions: Any) -> Any:
        with blamed_on(self._part):
            observations, rewards, terminated, truncated, info = self.env.step(actions)
        self._check(observations, info, rewards=rewards, terminated=terminated, truncated=truncated)
        if not np.isfinite(rewards).all():
            raise InputError(f"The {self._part} returned a reward that is NaN or infinite.")
        return observations, rewards, terminated, truncated, info

    def _check(self, observations: object, info: object, **by_slot: object) -> None:
        slots = (self.num_envs,)
        wanted = {
            "observations": (observations, slots + (self.single_observation_space.shape or ()))
        }
        for name, (array, shape) in (wanted | {k: (v, slots) for k, v in by_slot.items()}).items():
            if not isinstance(array, np.ndarray) or array.shape != shape:
                raise InputError(
                    f"The {self._part} returned {name} as {type(array).__name__} of shape "
                    f"{getattr(array, 'shape', ())}. They must be an array of shape {shape}."
                )
        if not isinstance(info, dict) or not all(key in info for key in self._info_keys):
            raise InputError(f"The {self._part} must pass on the environment's info as a dict.")
