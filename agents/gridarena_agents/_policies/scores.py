"""Wins, draws and losses with their confidence intervals, as rows and as a table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import NormalDist, fmean
from typing import Any, TypeAlias

from gridarena._base.report import print_table

Score: TypeAlias = dict[str, Any]

_OUTCOMES = {"wins": ("win", 1), "draws": ("draw", 0), "losses": ("loss", -1)}
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Game:
    result: int
    """+1, 0 or −1."""
    timed_out: bool
    fingerprint: str
    """Equal for identical games."""
    totals: Mapping[str, float] = field(default_factory=dict)


def wilson_interval(share: float, count: int) -> list[float]:
    """Of 95%."""
    spread = _Z * math.sqrt(share * (1 - share) / count + (_Z / count / 2) ** 2)
    centre, divisor = share + _Z**2 / count / 2, 1 + _Z**2 / count
    return [max(0.0, (centre - spread) / divisor), min(1.0, (centre + spread) / divisor)]


def score_of(games: Sequence[Game]) -> Score:
    """Rates are over all games, and intervals are as wide as the distinct games allow.

    Dropping the repeats from a rate would bias it: an agent may win in one way and lose in many.
    """
    distinct = len({game.fingerprint for game in games})
    score: Score = {"games": len(games), "distinct": distinct}
    for outcome, (name, result) in _OUTCOMES.items():
        score[outcome] = sum(game.result == result for game in games)
        score[f"{name}_rate"] = score[outcome] / len(games)
        score[f"{name}_interval"] = wilson_interval(score[f"{name}_rate"], distinct)
    score["timeouts"] = sum(game.timed_out for game in games)
    means = {f"mean_{key}": fmean(game.totals[key] for game in games) for key in games[0].totals}
    return score | means


def print_scores(scores: Sequence[Score]) -> None:
    """Print the rows of `evaluate` as a table."""

    def win_rate(score: Score) -> str:
        low, high = score["win_interval"]
        return f"{score['win_rate']:.1%} ({100 * low:.0f}–{100 * high:.0f})"

    def details(score: Score) -> dict[str, str]:
        if "seats" not in score:
            return {key: f"{score['mean_' + key]:.1f}" for key in ("reward", "steps")}
        return {"by seat": " ".join(f"{seat['win_rate']:.0%}" for seat in score["seats"])}

    print_table(
        [
            {
                **{key: score[key] for key in ("opponent", "level") if key in score},
                "win rate": win_rate(score),
                "W–D–L": "–".join(str(score[outcome]) for outcome in _OUTCOMES),
                "time-outs": score["timeouts"],
                "distinct": score["distinct"],
                **details(score),
            }
            for score in scores
        ]
    )
    print(
        f"{scores[0]['games']} games each; time-outs are among the draws. In brackets is the 95% "
        "Wilson interval, in which identical games count once."
    )
    if "rules" in scores[0]:
        print(f"Rules: {scores[0]['rules']}.")
    if invalid := fmean(score.get("mean_invalid_orders", 0.0) for score in scores):
        print(f"The agent gave {invalid:,.1f} invalid orders a game.")
    for note in dict.fromkeys(note for score in scores for note in score.get("notes", ())):
        print(note)
