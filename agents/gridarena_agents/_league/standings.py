"""Ratings, the table and the win matrix."""

import csv
import io
import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import choix
import numpy as np
from matplotlib.figure import Figure

from gridarena._core.batch import Array
from gridarena_agents._league.store import Fixture, Outcome

_ELO_PER_NAT = 400 / math.log(10)
_MEAN_RATING = 1500
# Each pair starts with one drawn game, which keeps an unbeaten entrant's rating finite.
_PRIOR = 0.5
_RESAMPLES = 200
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Standings:
    def __init__(self, names: Sequence[str], games: Mapping[Fixture, Outcome]) -> None:
        index = {name: number for number, name in enumerate(names)}
        wins, draws, timeouts, distinct = np.zeros((4, len(names), len(names)), int)
        evidence = np.zeros((len(names), len(names)))
        series = defaultdict(list)
        for fixture, outcome in games.items():
            if fixture.first in index and fixture.second in index:
                series[index[fixture.first], index[fixture.second], fixture.map].append(outcome)
        for (*seats, _), outcomes in series.items():
            pair, count = (seats[0], seats[1]), _distinct(outcomes)
            distinct[pair] += count
            # Together they weigh as much as the distinct ones, so repeats add no evidence.
            weight = count / len(outcomes)
            for outcome in outcomes:
                if outcome.winner < 0:
                    draws[pair] += 1
                    timeouts[pair] += outcome.ending == "timeout"
                    evidence[seats, seats[::-1]] += weight / 2
                else:
                    wins[seats[outcome.winner], seats[1 - outcome.winner]] += 1
                    evidence[seats[outcome.winner], seats[1 - outcome.winner]] += weight
        ratings = _ratings(evidence + _PRIOR)
        order = np.argsort(-ratings.round(6), kind="stable")
        self._names = [names[number] for number in order]
        self._ratings = ratings[order]
        self._wins, self._evidence, self._draws, self._timeouts, self._distinct = (
            one[np.ix_(order, order)]
            for one in (
                wins,
                evidence,
                draws + draws.T,
                timeouts + timeouts.T,
                distinct + distinct.T,
            )
        )
        self._points = self._wins + self._draws / 2

    def rows(self) -> list[dict[str, Any]]:
        """Best first. `low` and `high` bound the rating with 95%; a draw is half a point."""
        low, high = self._intervals()
        games = (self._points + self._points.T).sum(1)
        return [
            {
                "entrant": name,
                "rating": round(self._ratings[row]),
                "low": round(low[row]),
                "high": round(high[row]),
                "score": round(self._points[row].sum() / max(1, games[row]), 4),
                "wins": int(self._wins[row].sum()),
                "draws": int(self._draws[row].sum()),
                "losses": int(self._wins[:, row].sum()),
                "timeouts": int(self._timeouts[row].sum()),
                "distinct": int(self._distinct[row].sum()),
            }
            for row, name in enumerate(self._names)
        ]

    def scores(self) -> dict[str, dict[str, float]]:
        """Each entrant's share of the points against each that it has met."""
        return {
            name: {
                other: round(float(share), 4)
                for other, share in zip(self._names, row, strict=True)
                if math.isfinite(share)
            }
            for name, row in zip(self._names, self._shares(), strict=True)
        }

    def matrix(self) -> bytes:
        """A PNG file."""
        shares, side = self._shares(), 2.5 + 0.4 * len(self._names)
        figure = Figure((side, side), layout="constrained")
        axes = figure.add_subplot(title="The row's score against the column, %")
        axes.imshow(shares, cmap="RdBu", vmin=-0.15, vmax=1.15)
        ticks = range(len(self._names))
        labels = [name if len(name) <= 24 else "…" + name[-23:] for name in self._names]
        axes.set_xticks(ticks, labels, rotation=45, ha="right", parse_math=False)
        axes.set_yticks(ticks, labels, parse_math=False)
        for row, column in np.argwhere(np.isfinite(shares)):
            share = shares[row, column]
            colour = "white" if abs(share - 0.5) > 0.38 else "black"
            axes.text(column, row, f"{100 * share:.0f}", ha="center", va="center", color=colour)
        figure.savefig(picture := io.BytesIO(), format="png", dpi=90)
        return picture.getvalue()

    def _shares(self) -> Array:
        with np.errstate(invalid="ignore"):
            return np.asarray(self._points / (self._points + self._points.T))

    def _intervals(self) -> Array:
        """Draws each pair's true score from its posterior, and rates again."""
        random, points = np.random.default_rng(0), self._evidence + _PRIOR
        samples = []
        for _ in range(_RESAMPLES):
            drawn = random.gamma(points) + 1e-9
            samples.append(_ratings(drawn / (drawn + drawn.T) * (points + points.T)))
        return np.asarray(np.percentile(samples, [2.5, 97.5], axis=0))


def scores_by_map(
    names: Sequence[str], maps: Sequence[str], games: Mapping[Fixture, Outcome]
) -> dict[str, dict[str, dict[str, float]]]:
    """By entrant, map and opponent, the share of the points in both seats, where they have met."""
    points = defaultdict(list)
    for fixture, outcome in games.items():
        for seat in (0, 1):
            won = 0.5 if outcome.winner < 0 else float(outcome.winner == seat)
            points[fixture[seat], fixture.map, fixture[1 - seat]].append(won)
    tables: dict[str, dict[str, dict[str, float]]] = {}
    for name, layout, other in itertools.product(names, maps, names):
        if cell := points.get((name, layout, other)):
            tables.setdefault(name, {}).setdefault(layout, {})[other] = round(fmean(cell), 4)
    return tables


def as_csv(rows: Sequence[Mapping[str, Any]]) -> bytes:
    """A name that a spreadsheet would take for a formula gets a leading apostrophe."""
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]))
    writer.writeheader()
    for row in rows:
        name = row["entrant"]
        writer.writerow({**row, "entrant": "'" * name.startswith(_FORMULA_STARTS) + name})
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")


def _distinct(outcomes: Sequence[Outcome]) -> int:
    """A game without a digest is taken for any other that has the same winner and length."""
    known = {one.digest: one[:2] for one in outcomes if one.digest}
    return len(known) + len({one[:2] for one in outcomes if not one.digest} - set(known.values()))


def _ratings(points: Array) -> Array:
    """The Bradley–Terry model's most likely strengths, on the Elo scale."""
    between = points * (1 - np.eye(len(points)))
    strengths = choix.ilsr_pairwise_dense(between, max_iter=100_000, tol=1e-5)
    return np.asarray(_MEAN_RATING + _ELO_PER_NAT * strengths)
