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
    variables: Mapping[str, float] = field(default_factory=dict)
    forfeit: str = ""
    """Why the loser crashed or overran, if it did."""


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
    if at_once := sum(game.result == 1 and game.totals.get("steps") == 1 for game in games):
        score["won_at_once"] = at_once
    score["timeouts"] = sum(game.timed_out for game in games)
    means = {f"mean_{key}": fmean(game.totals[key] for game in games) for key in games[0].totals}
    if names := games[0].variables:
        score["variables"] = {key: fmean(game.variables[key] for game in games) for key in names}
    return score | means


def final_mean(scores: Sequence[Score], key: str = "win_rate") -> float:
    """One figure for an evaluation: on the held-out levels if it has some."""
    return fmean(
        row[key] for row in _totals([one for one in scores if one.get("held_out")] or scores)
    )


def _totals(scores: Sequence[Score]) -> list[Score]:
    """Without the rows of single levels that another row sums up."""
    summed = {row.get("held_out") for row in scores if "levels" in row}
    return [row for row in scores if "levels" in row or row.get("held_out") not in summed]


def by_map(scores: Mapping[str, Mapping[str, float]]) -> list[dict[str, object]]:
    """Papers' table, in percent, of scores by map and opponent. Means weigh the cells equally."""
    opponents = [*dict.fromkeys(name for row in scores.values() for name in row)]
    means = {name: fmean(row[name] for row in scores.values() if name in row) for name in opponents}
    return [
        {
            "map": label,
            # An entrant may be named like one of the other columns.
            **{
                name + " " * (name in ("map", "mean")): round(100 * row[name])
                if name in row
                else ""
                for name in opponents
            },
            "mean": round(100 * fmean(row.values())),
        }
        for label, row in [*scores.items(), ("mean", means)]
    ]


def _print_competition(scores: Sequence[Score]) -> None:
    cells: dict[str, dict[str, float]] = {}
    for row in scores:
        cells.setdefault(row["map"], {})[row["opponent"]] = row["score"]
    print_table(by_map(cells))
    wins, draws, losses = (sum(row[outcome] for row in scores) for outcome in _OUTCOMES)
    print(
        f"Scores in percent, with a draw as half, over {scores[0]['games']} games a cell. In all: "
        f"{wins} wins, {draws} draws, {losses} losses.\nRules: {scores[0]['rules']}."
    )
    for note in dict.fromkeys(note for row in scores for note in row["notes"]):
        print(note)


def print_scores(scores: Sequence[Score]) -> None:
    """Print the rows that `evaluate` returns as the tables of `gridarena eval`."""
    if "map" in scores[0]:
        _print_competition(scores)
        return

    def win_rate(score: Score) -> str:
        low, high = score["win_interval"]
        return f"{score['win_rate']:.1%} ({100 * low:.0f}–{100 * high:.0f})"

    def means(score: Score) -> dict[str, str]:
        own = {key: score["mean_" + key] for key in ("reward", "steps")}
        named = {
            f"{key} " if key in taken else key: one
            for key, one in score.get("variables", {}).items()
        }
        return {key: f"{one:.1f}" for key, one in (own | named).items()}

    def details(score: Score) -> dict[str, str]:
        if "rules" not in score:
            return means(score)
        return {"by seat": " ".join(f"{seat['win_rate']:.0%}" for seat in score["seats"])}

    def about(score: Score) -> dict[str, str]:
        cells = {key: str(score[key]) for key in ("opponent", "level") if key in score}
        if "levels" in score:
            cells["level"] = f"all {score['levels']:,}"
        elif "\n" in cells.get("level", ""):
            cells["level"] = f"string {strings.index(score['level'])}"
        return cells | ({"level": f"{cells['level']} held out"} if score.get("held_out") else {})

    def results(score: Score) -> dict[str, str]:
        return {
            "win rate": win_rate(score),
            "W–D–L": "–".join(str(score[one]) for one in _OUTCOMES),
        }

    strings = [*dict.fromkeys(score.get("level") for score in scores)]
    taken = ("opponent", "level", "seat", "reward", "steps", "distinct")
    print_table(
        [
            {
                **about(score),
                **results(score),
                "time-outs": score["timeouts"],
                "distinct": score["distinct"],
                **details(score),
            }
            for score in scores
        ]
    )
    if by_seat := [
        {**about(score), "seat": seat["seat"], **results(seat), **means(seat)}
        for score in _totals(scores)
        for seat in score.get("seats", ())
        if "seat" in seat
    ]:
        print()
        print_table(by_seat)
    counts = {score["games"] for score in scores}
    start = f"Games in each row: {min(counts)}. Time-outs" if len(counts) == 1 else "Time-outs"
    print(
        f"{start} are among the draws. In brackets is the 95% Wilson interval, in which identical "
        "games count once."
    )
    if at_once := max(score.get("won_at_once", 0) for score in scores):
        print(
            f"Up to {at_once} games of a row were won on their first step. Is a level won from "
            "its start?"
        )
    if any(score.get("opponent") == "self" for score in scores):
        print("Against self, the results are those of seat 0, and the means are over all seats.")
    if "rules" in scores[0]:
        print(f"Rules: {scores[0]['rules']}.")
    if invalid := fmean(score.get("mean_invalid_orders", 0.0) for score in scores):
        print(f"The agent gave {invalid:,.1f} invalid orders a game.")
    for note in dict.fromkeys(note for score in scores for note in score.get("notes", ())):
        print(note)
