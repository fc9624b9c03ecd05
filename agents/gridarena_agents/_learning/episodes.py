"""Adds steps up to episodes, and episodes to metrics."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from gridarena._core.batch import Array
from gridarena_agents._config import PAST, SELF, Masks
from gridarena_agents._learning.masking import Decision
from gridarena_agents._networks.action_formats import ActionFormat, Info

# By `info["invalid_action"]`, from 1: no unit, another owner's unit, a busy unit.
_INVALID_KINDS = ("invalid/null", "invalid/owner", "invalid/busy")


@dataclass(frozen=True)
class Episode:
    slot: int
    totals: dict[str, float]
    """Named as their means are among the metrics. The reward leaves any penalty out."""


class EpisodeStats:
    def __init__(self, slots: int, regime: Masks) -> None:
        self._can_err = regime in ("partial", "none")
        self._invalid_names: tuple[str, ...] = ()
        self._totals = np.zeros((slots, 2 + len(_INVALID_KINDS)))

    @property
    def ticks(self) -> Array:
        """Of each slot's episode so far."""
        return self._totals[:, 1]

    def invalid_orders(
        self, controls: ActionFormat, decision: Decision, decided: Array, info_after: Info
    ) -> Array:
        """[slots, kinds]. `decided` marks the decision's slots. A task judges for itself."""
        if "invalid_action" in info_after:
            self._invalid_names = _INVALID_KINDS
            return np.asarray(info_after["invalid_action"][:, np.newaxis] == np.arange(1, 4))
        counts = np.zeros((len(decided), int(self._can_err)))
        if self._can_err:
            self._invalid_names = ("invalid/orders",)
            by_actor = controls.invalid(decision.legal, decision.actions, info_after).cpu().numpy()
            counts[decided, 0] = np.bincount(decision.inputs.states.cpu().numpy(), by_actor)
        return counts

    def add(self, rewards: Array, ticks: Array, invalid: Array, played: Array) -> None:
        self._totals[:, 0] += rewards
        self._totals[:, 1] += ticks
        self._totals[:, 2 : 2 + invalid.shape[1]] += invalid * played[:, np.newaxis]

    def close(self, ended: Array, results: Array) -> list[Episode]:
        slots = np.flatnonzero(ended)
        names = "win_rate", "outcome", "episode_reward", "episode_ticks", *self._invalid_names
        rows = np.column_stack([results[slots] == 1, results[slots], self._totals[slots]]).tolist()
        self._totals[slots] = 0
        return [
            Episode(slot, dict(zip(names, row, strict=False)))
            for slot, row in zip(slots.tolist(), rows, strict=True)
        ]


def episode_metrics(by_opponent: Mapping[str, Collection[Episode]]) -> dict[str, float]:
    """The totals weigh the bots equally, and count self-play only if there is nothing else."""
    means = {
        opponent: _means([episode.totals for episode in episodes])
        for opponent, episodes in by_opponent.items()
    }
    against_bots = [row for opponent, row in means.items() if opponent not in (SELF, PAST)]
    wins = {f"win_rate/{opponent}": row["win_rate"] for opponent, row in means.items()}
    return _means(against_bots or list(means.values())) | wins


def _means(rows: list[dict[str, float]]) -> dict[str, float]:
    return {name: sum(row[name] for row in rows) / len(rows) for name in (rows[0] if rows else ())}
