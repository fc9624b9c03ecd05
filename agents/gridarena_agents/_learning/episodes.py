"""Adds steps up to episodes, and episodes to metrics."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from gridarena._core.batch import Array
from gridarena_agents._config.training import PAST, SELF
from gridarena_agents._learning.acting import Agent, Decision
from gridarena_agents._networks.action_formats import Info

GAME_REWARD = "game_reward"
"""Where there are wrappers, the key in `info` of the reward as the game gave it."""
# By `info["invalid_action"]`, from 1: no unit, another owner's unit, a busy unit.
_INVALID_KINDS = ("invalid/null", "invalid/owner", "invalid/busy")


@dataclass(frozen=True)
class Episode:
    slot: int
    totals: dict[str, float]
    """Named as their means are among the metrics. The reward leaves any penalty out."""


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
    def __init__(self, slots: int) -> None:
        self._slots = slots
        self.totals: dict[str, Array] = {}
        """Of each slot's episode so far."""

    def add(self, rewards: Array, info: Info, played: Array, invalid: Mapping[str, Array]) -> None:
        amounts = {
            "episode_reward": info.get(GAME_REWARD, rewards),
            "episode_ticks": info.get("elapsed_ticks", played),
            **{name: counts * played for name, counts in invalid.items()},
        }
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
        rows = np.column_stack(list(columns.values())).tolist()
        return [
            Episode(slot, dict(zip(columns, row, strict=True)))
            for slot, row in zip(slots.tolist(), rows, strict=True)
        ]


def episode_metrics(by_opponent: Mapping[str, Collection[Episode]]) -> dict[str, float]:
    """The totals weigh the opponents equally, and count self-play only if there is nothing else."""
    means = {
        opponent: _means([episode.totals for episode in episodes])
        for opponent, episodes in by_opponent.items()
    }
    against_others = [row for opponent, row in means.items() if opponent not in (SELF, PAST)]
    wins = {f"win_rate/{opponent}": row["win_rate"] for opponent, row in means.items()}
    return _means(against_others or list(means.values())) | wins


def _means(rows: list[dict[str, float]]) -> dict[str, float]:
    return {name: sum(row[name] for row in rows) / len(rows) for name in (rows[0] if rows else ())}
