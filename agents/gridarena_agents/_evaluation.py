"""Measures a trained policy: wins, draws and losses in both seats, with confidence intervals."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from scipy.stats import binomtest

from gridarena._errors import InputError, whole_number
from gridarena._report import print_table
from gridarena_agents._config import Config
from gridarena_agents._policy import TrainedPolicy, load_policy

_OUTCOMES = {"wins": 1, "draws": 0, "losses": -1}
_RATES = {"wins": "win", "draws": "draw", "losses": "loss"}
_GAMES_AT_ONCE = 256


def evaluate(
    run: Path,
    opponents: Sequence[str] = (),
    *,
    games: int = 200,
    seed: int = 0,
    device: str = "cpu",
    deterministic: bool = False,
    **env_options: Any,
) -> list[dict[str, Any]]:
    """One score for each opponent: a bot or another run; by default the bots met in training."""
    whole_number("games", games, 1, 1_000_000)
    policy = load_policy(run, device, deterministic, seed)
    if policy.env_kwargs.get("observation") == "units":
        torch.set_num_threads(1)
    if "self" in opponents:
        raise InputError("To let a run play against itself, give its path as the opponent.")
    met = [name for name in policy.env_kwargs.get("opponent", ()) if name != "self"]
    rivals = {
        name: load_policy(name, device, deterministic, seed + 1) if _is_path(name) else name
        for name in opponents or met or Config().opponent
    }
    options = {**policy.env_kwargs, **env_options}
    # Making an environment checks its options, so a mistake shows before any game is played.
    gym.make_vec(policy.env_id, 1, **{**options, "opponent": list(rivals.values())})
    scores = []
    for name, rival in rivals.items():
        by_seat = [
            _play(policy, {**options, "opponent": rival, "seat": seat}, count, seed + seat * games)
            for seat, count in enumerate((games - games // 2, games // 2))
        ]
        seats = [_score(results) for results in by_seat if results]
        scores.append({"opponent": name, **_score(by_seat[0] + by_seat[1]), "seats": seats})
    return scores


def print_scores(scores: Sequence[dict[str, Any]]) -> None:
    def share(score: dict[str, Any], outcome: str) -> str:
        low, high = score[f"{_RATES[outcome]}_interval"]
        return f"{score[outcome]} ({100 * low:.0f}–{100 * high:.0f}%)"

    print_table(
        [
            {
                "opponent": score["opponent"],
                "win rate": f"{score['win_rate']:.1%}",
                **{outcome: share(score, outcome) for outcome in _OUTCOMES},
                "by seat": " ".join(f"{seat['win_rate']:.0%}" for seat in score["seats"]),
            }
            for score in scores
        ]
    )
    print(f"{scores[0]['games']} games each. In brackets: 95% Wilson intervals of the share.")


def _is_path(name: str) -> bool:
    return not name.isalnum() or Path(name).exists()


def _play(policy: TrainedPolicy, options: dict[str, Any], games: int, seed: int) -> Counter[int]:
    """Each slot counts its first game only. Counting games as they end would favour short ones."""
    results: Counter[int] = Counter()
    for first in range(0, games, _GAMES_AT_ONCE):
        slots = min(_GAMES_AT_ONCE, games - first)
        with closing(gym.make_vec(policy.env_id, slots, copy=False, **options)) as envs:
            observations, info = envs.reset(seed=seed + first)
            actions = policy(observations, info)
            playing = np.ones(slots, bool)
            while True:
                observations, _, terminated, truncated, info = envs.step(actions)
                ended = playing & (terminated | truncated)
                results.update(info["result"][ended].tolist())
                playing &= ~ended
                if not playing.any():
                    break
                actions[:] = 0
                masks = {"action_mask": info["action_mask"][playing]}
                actions[playing] = policy(observations[playing], masks)
    return results


def _score(results: Counter[int]) -> dict[str, Any]:
    games = results.total()
    score: dict[str, Any] = {"games": games}
    for outcome, result in _OUTCOMES.items():
        interval = binomtest(results[result], games).proportion_ci(method="wilson")
        score[outcome] = results[result]
        score[f"{_RATES[outcome]}_rate"] = results[result] / games
        score[f"{_RATES[outcome]}_interval"] = [float(interval.low), float(interval.high)]
    return score
