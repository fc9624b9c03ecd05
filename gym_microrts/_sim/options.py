"""The options of `MicroRTS-v0`, checked and resolved without starting Java."""

import itertools
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gridarena._base.errors import (
    InputError,
    brief,
    one_of,
    real_number,
    unknown_option,
    whole_number,
)
from gridarena._base.machine import usable_cores
from gridarena._core.batch import Policy, name_of
from gridarena._core.options import checked_values
from gym_microrts._game.rules import Rules
from gym_microrts._play.bots import BOT_NAMES, BotLike, checked_bot, plain_player
from gym_microrts._play.jar_bot import COMPETITION, Bot
from gym_microrts._sim.encoding import Encoding
from gym_microrts._sim.option_table import GAME_OPTIONS, OPTIONS

ENV_ID = "MicroRTS-v0"
SELF = "self"
RANDOM_SEAT = -1
REWARD_PARTS = ("result", "gather", "worker", "building", "attack", "soldier")
_GAMES_PER_THREAD = 32


@dataclass(frozen=True)
class Options:
    rules: Rules
    encoding: Encoding
    opponents: tuple[BotLike | Policy, ...]
    """One for each game."""
    seat: int
    skip_ticks: bool
    weights: tuple[float, ...]
    """Of the reward parts, then of the material balance."""
    threads: int
    frame_skip: int = 0
    render_view: int | None = None
    """The player whose fog pictures show."""
    teacher: BotLike | Policy | None = None
    pilots: tuple[BotLike, ...] = ()
    """If given, for each game a bot that plays in the caller's slot."""
    simulation: bool = False
    """Unit action simulation: a step orders one unit."""
    counts_trials: bool = False
    """Whether the time limit counts its trial steps as ticks."""

    def encoding_for(self, policy: Policy) -> Encoding:
        """A trained policy sees the game as it did in training; any other as the caller does."""
        return _encoding_for(policy, self.encoding)


def resolve_options(num_envs: object, threads: object, given: Mapping[str, Any]) -> Options:
    for name in given:
        if name not in OPTIONS:
            raise unknown_option(name, OPTIONS, place=ENV_ID)
    values = checked_values(GAME_OPTIONS, given)
    rules = Rules.from_options(
        values["map"],
        values["max_steps"],
        values["partial_obs"],
        values["unit_types"],
        values["conflict_strategy"],
    )
    slots = whole_number("num_envs", num_envs, 1, 1 << 20)
    opponents = _deal_opponents(values["opponent"], slots, rules)
    seat = RANDOM_SEAT if values["seat"] == "random" else values["seat"]
    if seat != 0 and all(opponent == SELF for opponent in opponents):
        raise InputError(
            "seat has no effect in self-play, where each game has a slot for both players. Leave "
            "it out."
        )
    encoding = Encoding.from_options(rules, given)
    return Options(
        rules,
        encoding,
        opponents,
        seat,
        values["skip_ticks"],
        (*checked_reward_weight(values["reward_weight"]), values["material_weight"]),
        min(len(opponents), _checked_threads(threads, opponents)),
        values["frame_skip"],
        None if values["render_view"] == "global" else values["render_view"],
        _checked_teacher(values["teacher"], encoding),
    )


def checked_reward_weight(weights: Any, parts: Sequence[str] = REWARD_PARTS) -> list[float]:
    is_list = isinstance(weights, list | tuple) or np.ndim(weights) == 1
    if not is_list or len(weights) != len(parts):
        raise InputError(
            f"reward_weight must be {len(parts)} numbers ({', '.join(parts)}), "
            f"not {brief(weights)}."
        )
    return [real_number("Each reward_weight", weight) for weight in weights]


def listed_opponents(opponent: Any) -> list[Any]:
    entries = opponent if isinstance(opponent, list | tuple) else [opponent]
    return [plain_player(entry) for entry in entries]


def is_self(opponent: object) -> bool:
    return isinstance(opponent, str) and opponent == SELF


def _encoding_for(policy: Policy, usual: Encoding) -> Encoding:
    trained_with = getattr(policy, "env_kwargs", None)
    if not isinstance(trained_with, Mapping):
        return usual
    return Encoding.from_options(usual.rules, trained_with)


def _checked_teacher(given: object, encoding: Encoding) -> BotLike | Policy | None:
    teacher = None if given is None else plain_player(given)
    if not callable(teacher):
        return None if teacher is None else checked_bot(teacher, encoding.rules)
    policy: Policy = teacher
    own = _encoding_for(policy, encoding)
    if (own.observation, own.actions) != (encoding.observation, encoding.actions):
        raise InputError(
            f"The teacher {name_of(policy)} is given this environment's observations, and was "
            f"trained with observation={own.observation!r} and actions={own.actions!r}. Set these "
            "options."
        )
    return policy


def _deal_opponents(opponent: Any, slots: int, rules: Rules) -> tuple[BotLike | Policy, ...]:
    entries = listed_opponents(opponent)
    if not entries:
        raise InputError("The list of opponents is empty. Give at least one.")
    for entry in entries:
        if not callable(entry) and not isinstance(entry, Bot):
            one_of("opponent", entry, [*BOT_NAMES, SELF])
        if not callable(entry) and entry != SELF:
            checked_bot(entry, rules)
    dealt = []
    left = slots
    for entry in itertools.cycle(entries):
        dealt.append(entry)
        left -= 2 if entry == SELF else 1
        if left <= 0:
            break
    if left < 0:
        raise InputError(
            f"A self-play game takes two slots, and num_envs={slots} leaves one for the last game. "
            f"Use num_envs={slots + 1}."
        )
    if unused := [entry for entry in entries[len(dealt) :] if entry not in dealt]:
        warnings.warn(
            f"Opponents are assigned to the games in turn, and with num_envs={slots} there is no "
            f"game for {brief(unused)}. Use a vector environment with more slots.",
            stacklevel=2,
        )
    return tuple(dealt)


def _checked_threads(threads: object, opponents: Sequence[object]) -> int:
    if threads is not None:
        return whole_number("threads", threads, 1, 1024)
    from_jars = sum(isinstance(one, Bot) or one in tuple(COMPETITION) for one in opponents)
    return max(1, min(usable_cores(), len(opponents) // _GAMES_PER_THREAD + from_jars))
