"""Measures a trained policy: wins, draws and losses in both seats, with confidence intervals."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from gymnasium.vector import VectorEnv
from scipy.stats import binomtest

from gridarena._base.errors import InputError, whole_number
from gridarena._base.report import print_table
from gridarena._core.batch import name_of
from gridarena._core.recorder import Recording
from gridarena._core.registry import CHAMPION
from gridarena_agents._config import GridConfig, MicroRTSConfig
from gridarena_agents._policies.policy import TrainedPolicy, load_policy
from griddly_lite._language.catalogue import find_game
from griddly_lite._sim.options import resolve_options

_OUTCOMES = {"wins": 1, "draws": 0, "losses": -1}
_RATES = {"wins": "win", "draws": "draw", "losses": "loss"}
_GAMES_AT_ONCE = 256


@dataclass(frozen=True)
class _Played:
    """Totals over some games, for their first player."""

    results: Counter[int]
    reward: float
    steps: int


def evaluate(
    run: Path,
    opponents: Sequence[str] = (),
    *,
    games: int = 200,
    seed: int = 0,
    device: str = "cpu",
    deterministic: bool = False,
    masked: bool = True,
    record: Path | None = None,
    **env_options: Any,
) -> list[dict[str, Any]]:
    """One score for each opponent: a bot or another run; by default the bots met in training.

    For a grid game there is one score for each level, and the policy plays every seat. A task is
    played in the first seat.
    """
    whole_number("games", games, 1, 1_000_000)
    policy = load_policy(run, device, deterministic, seed, masked)
    options = {**policy.env_kwargs, **env_options}
    scores: list[dict[str, Any]] = []
    if policy.env_id == GridConfig.env_id:
        if opponents:
            raise InputError("A grid game has no opponents to choose: the run plays every seat.")
        # The spaces keep the size that they had in training.
        options["max_level_size"] = resolve_options(policy.env_kwargs).size
        players = find_game(options["game"]).rules.players
        for level in options["level"]:
            recording = _recording(record, f"level{level}" if isinstance(level, int) else "level")
            played = _play(policy, {**options, "level": level}, games, seed, recording, players)
            scores.append({"level": level, **_score_and_means(played)})
        return scores
    if policy.env_id != MicroRTSConfig.env_id:
        usual = gym.spec(policy.env_id).kwargs.get("opponent", "passiveAI")
        for name in dict.fromkeys(opponents or options.get("opponent") or [usual]):
            recording = _recording(record, name_of(name))
            played = _play(policy, {**options, "opponent": name}, games, seed, recording)
            scores.append({"opponent": name, **_score_and_means(played)})
        return scores
    if policy.env_kwargs.get("observation") == "units":
        torch.set_num_threads(1)
    if "self" in opponents:
        raise InputError("To let a run play against itself, give its path as the opponent.")
    met = [name for name in policy.env_kwargs.get("opponent", ()) if name != "self"]
    rivals = {
        name: load_policy(name, device, deterministic, seed + 1) if _is_agent(name) else name
        for name in opponents or met or MicroRTSConfig().opponent
    }
    # Making an environment checks its options, so a mistake shows before any game is played.
    gym.make_vec(policy.env_id, len(rivals), **{**options, "opponent": list(rivals.values())})
    for name, rival in rivals.items():
        by_seat = [
            _play(
                policy,
                {**options, "opponent": rival, "seat": seat},
                count,
                seed + seat * games,
                _recording(record, f"{name_of(name)}-seat{seat}"),
            ).results
            for seat, count in enumerate((games - games // 2, games // 2))
        ]
        seats = [_score(results) for results in by_seat if results]
        scores.append({"opponent": name, **_score(by_seat[0] + by_seat[1]), "seats": seats})
    return scores


def print_scores(scores: Sequence[dict[str, Any]]) -> None:
    def share(score: dict[str, Any], outcome: str) -> str:
        low, high = score[f"{_RATES[outcome]}_interval"]
        return f"{score[outcome]} ({100 * low:.0f}–{100 * high:.0f}%)"

    def details(score: dict[str, Any]) -> dict[str, str]:
        if "seats" not in score:
            return {key: f"{score['mean_' + key]:.1f}" for key in ("reward", "steps")}
        return {"by seat": " ".join(f"{seat['win_rate']:.0%}" for seat in score["seats"])}

    print_table(
        [
            {
                **{key: score[key] for key in ("opponent", "level") if key in score},
                "win rate": f"{score['win_rate']:.1%}",
                **{outcome: share(score, outcome) for outcome in _OUTCOMES},
                **details(score),
            }
            for score in scores
        ]
    )
    print(f"{scores[0]['games']} games each. In brackets: 95% Wilson intervals of the share.")


def _is_agent(name: str) -> bool:
    return name == CHAMPION or Path(name).name != name or os.path.exists(name)  # noqa: PTH110 (never raises)


def _recording(folder: Path | None, label: str) -> Recording | None:
    return None if folder is None else Recording(folder, (), f"{label}-", first_episodes_only=True)


def _make_envs(
    policy: TrainedPolicy,
    games: range,
    players: int,
    options: dict[str, Any],
    recording: Recording | None,
) -> closing[VectorEnv[Any, Any, Any]]:
    if recording is not None:
        recording = replace(recording, callers=[name_of(policy)] * players, first_game=games.start)
    return closing(gym.make_vec(policy.env_id, len(games) * players, record=recording, **options))


def _play(
    policy: TrainedPolicy,
    options: dict[str, Any],
    games: int,
    seed: int,
    recording: Recording | None,
    players: int = 1,
) -> _Played:
    """Each game counts its first episode only. Counting all that end would favour short ones."""
    results: Counter[int] = Counter()
    reward, steps = 0.0, 0
    for first in range(0, games, _GAMES_AT_ONCE):
        numbers = range(first, min(first + _GAMES_AT_ONCE, games))
        with _make_envs(policy, numbers, players, {**options, "copy": False}, recording) as envs:
            observations, info = envs.reset(seed=seed + first)
            actions = policy(observations, info)
            playing = np.ones(envs.num_envs, bool)
            leads = np.arange(envs.num_envs) % players == 0
            while True:
                observations, rewards, terminated, truncated, info = envs.step(actions)
                reward += float(rewards[playing & leads].sum())
                steps += int((playing & leads).sum())
                ended = playing & (terminated | truncated)
                results.update(info["result"][ended & leads].tolist())
                playing &= ~ended
                if not playing.any():
                    break
                actions[:] = 0
                masks = {key: one[playing] for key, one in info.items() if "mask" in key}
                actions[playing] = policy(observations[playing], masks)
    return _Played(results, reward, steps)


def _score_and_means(played: _Played) -> dict[str, Any]:
    games = played.results.total()
    means = {"mean_reward": played.reward / games, "mean_steps": played.steps / games}
    return _score(played.results) | means


def _score(results: Counter[int]) -> dict[str, Any]:
    games = results.total()
    score: dict[str, Any] = {"games": games}
    for outcome, result in _OUTCOMES.items():
        interval = binomtest(results[result], games).proportion_ci(method="wilson")
        score[outcome] = results[result]
        score[f"{_RATES[outcome]}_rate"] = results[result] / games
        score[f"{_RATES[outcome]}_interval"] = [float(interval.low), float(interval.high)]
    return score
