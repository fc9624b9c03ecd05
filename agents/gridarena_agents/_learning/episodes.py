"""Adds steps up to episodes, and episodes to metrics."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gridarena._core.batch import Array
from gridarena_agents._config.training import PAST, SELF
from gridarena_agents._learning.acting import Agent, Decision
from gridarena_agents._networks.action_formats import Info

GAME_REWARD = "game_reward"
"""Where there are wrappers, the key in `info` of the reward as the game gave it."""
VARIABLE = "variable/"
# By `info["invalid_action"]`, from 1: no unit, another owner's unit, a busy unit.
_INVALID_KINDS = ("invalid/null", "invalid/owner", "invalid/busy")


@dataclass(frozen=True)
class Episode:
    slot: int
    totals: dict[str, float]
    """Named as their means are among the metrics. The reward leaves any penalty out."""
    seat: int | None = None
    """In a grid game of several players."""


def invalid_orders(
    agent: Agent, decision: Decision, decided: Array, info_after: Info
) -> dict[str, Array]:
    """By kind, for all slots. `decided` marks the decision's slots. A task judges for itself."""
    if "invalid_action" in info_after:
        kinds = enumerate(_INVALID_KINDS, start=1)
        return {name: (info_after["invalid_action"] == kind) & decided for kind, name in kinds}
    if not agent.transform.allows_invalid:
        return {}
    inputs, counts = decision.inputs, np.zeros(len(decided))
    by_actor = agent.network.action_format.invalid(inputs.legal, decision.actions, info_after)
    counts[decided] = np.bincount(inputs.states.cpu().numpy(), by_actor.cpu().numpy())
    return {"invalid/orders": counts}


class EpisodeStats:
    def __init__(self, envs: Any, variables: Sequence[str] = ()) -> None:
        """A grid game's `variables` are read as each episode ends."""
        self._envs, self._slots, self._variables = envs.unwrapped, envs.num_envs, variables
        self._has_seats = getattr(self._envs, "player_count", 1) > 1
        self._seats: Array | None = None
        self.totals: dict[str, Array] = {}
        """Of each slot's episode so far."""

    def add(self, rewards: Array, info: Info, played: Array, invalid: Mapping[str, Array]) -> None:
        amounts = {
            "episode_reward": info.get(GAME_REWARD, rewards),
            "episode_ticks": info.get("elapsed_ticks", played),
            **{name: counts * played for name, counts in invalid.items()},
        }
        self._seats = info.get("seat") if self._has_seats else None
        if GAME_REWARD in info:
            amounts["wrapped_reward"] = rewards * played
        if "rejected_orders" in info:
            amounts["rejected_orders"] = info["rejected_orders"]
        for name, amount in amounts.items():
            self.add_up(name, amount)

    def add_up(self, name: str, amounts: Array) -> None:
        if name not in self.totals:
            self.totals[name] = np.zeros(self._slots)
        self.totals[name] += amounts

    def close(self, ended: Array, terminated: Array, results: Array) -> list[Episode]:
        slots = np.flatnonzero(ended)
        if not len(slots):
            return []
        outcomes = results[slots]
        timed_out = ~terminated[slots] & (outcomes == 0)
        columns = {"win_rate": outcomes == 1, "outcome": outcomes, "timeout_rate": timed_out}
        for name, totals in self.totals.items():
            columns[name], totals[slots] = totals[slots], 0
        if self._variables:
            values = [self._envs.game_states[slot].own_variables for slot in slots.tolist()]
            for name in self._variables:
                columns[VARIABLE + name] = np.array([one.get(name, 0) for one in values])
        rows = np.column_stack(list(columns.values())).tolist()
        seats = [None] * len(rows) if self._seats is None else self._seats[slots].tolist()
        return [
            Episode(slot, dict(zip(columns, row, strict=True)), seat)
            for slot, row, seat in zip(slots.tolist(), rows, seats, strict=True)
        ]


def episode_metrics(by_opponent: Mapping[str, Collection[Episode]]) -> dict[str, float]:
    """The totals weigh the opponents equally, and count self-play only if there is nothing else."""
    means = {
        opponent: _means([episode.totals for episode in episodes])
        for opponent, episodes in by_opponent.items()
    }
    counted = [one for one in means if one.rpartition("/")[2] not in (SELF, PAST)] or list(means)
    wins = {f"win_rate/{name}": row["win_rate"] for name, row in means.items() if name}
    seats = _by_seat([episode for opponent in counted for episode in by_opponent[opponent]])
    return _means([means[opponent] for opponent in counted]) | wins | seats


def _by_seat(episodes: Sequence[Episode]) -> dict[str, float]:
    return {
        f"seat{seat}/{name}": mean
        for seat in sorted({one.seat for one in episodes if one.seat is not None})
        for name, mean in _means([one.totals for one in episodes if one.seat == seat]).items()
        if name in ("win_rate", "episode_reward") or name.startswith(VARIABLE)
    }


def _means(rows: list[dict[str, float]]) -> dict[str, float]:
    return {name: sum(row[name] for row in rows) / len(rows) for name in (rows[0] if rows else ())}
