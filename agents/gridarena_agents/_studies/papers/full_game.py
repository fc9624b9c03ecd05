"""Gym-µRTS (Huang, Ontañón, Bamford and Grela, arXiv 2105.13807)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from gridarena_agents._config.training import TrainConfig
from gridarena_agents._studies.design import (
    QUICK_PPO,
    Claim,
    Condition,
    Evaluation,
    Plot,
    Preset,
    Row,
    Scores,
    Study,
    Table,
    last,
    recipe,
)

_GRIDNET, _UAS, _PER_UNIT = "GridNet", "UAS", "per unit"
_OURS = "our default policy, diverse"
# The long preset has one task, on which the ways to act and to observe meet on equal terms.
_EQUAL_TERMS, _WINDOW, _FEATURES = "basesWorkers8x8", "window", "features"
_CORE_MINUTES = 5
_LEVEL = 0.05
_BOTS = ("coacAI", "randomBiasedAI", "lightRushAI", "workerRushAI")
_OPPONENTS = {
    "coacAI": ("coacAI",),
    "diverse": ("coacAI",) * 8 + _BOTS,
    "half self-play": ("self",) * 4 + _BOTS,
    "self-play": ("self",),
}
# The paper's ladder: masks, opponents and network, then its win rates for GridNet and for UAS.
_LADDER = {
    ("none", "coacAI", "small"): (0.0, 0.0),
    ("naive", "coacAI", "small"): (0.108, 0.0),
    ("partial", "coacAI", "small"): (0.0, 0.318),
    ("full", "coacAI", "small"): (0.728, 0.822),
    ("full", "diverse", "small"): (0.868, 0.825),
    ("full", "diverse", "impala"): (0.835, 0.907),
    ("full", "diverse", "encoder-decoder"): (0.888, None),
    ("full", "half self-play", "encoder-decoder"): (0.719, None),
    ("full", "self-play", "encoder-decoder"): (0.710, None),
}
_NOT_IN_QUICK = {
    _GRIDNET: ("naive", "half self-play"),
    _UAS: ("naive", "diverse"),
}
PAPER_BOTS = (
    *("randomAI", "passiveAI", *_BOTS, "naiveMCTSAI", "mixedBot"),
    *("rojo", "izanagi", "tiamat", "droplet", "guidedRojoA3N"),
)
_TRIALS = {
    "paper": Evaluation(100 * len(PAPER_BOTS), 1, {"opponent": PAPER_BOTS, "max_steps": 4000}),
    "long": Evaluation(200, 20, {"opponent": ("passiveAI", *_BOTS)}, from_start=True),
    "quick": Evaluation(
        40,
        3,
        {"opponent": ("passiveAI", *_BOTS), "max_steps": 4000},
        max_ticks=2000,
        from_start=True,
    ),
}
# The ladder has the paper's unit action simulation, whose time limit and discount count steps.
_COUNTING_STEPS: dict[str, Any] = {"max_steps": 2000, "discount_per": "step"}
_QUICK: dict[str, Any] = {"map": ("basesWorkers8x8",), "steps": 300_000}


def _name(masks: str, opponents: str, network: str) -> str:
    return f"{'no' if masks == 'none' else masks} masks, {opponents}, {network}"


def _settings(preset: Preset) -> list[Condition]:
    if preset == "long":
        configs = {
            _GRIDNET: recipe("gridnet-cpu", seat=0),
            _UAS: recipe("uas-cpu"),
            _WINDOW: recipe("gridnet-cpu", seat=0, network="window"),
            _FEATURES: recipe("gridnet-cpu", seat=0, network="units", observation="units"),
        }
        return [Condition(_EQUAL_TERMS, *one, _TRIALS[preset]) for one in configs.items()]
    settings = []
    for column, (task, name) in enumerate([(_GRIDNET, "gridnet"), (_UAS, "uas")]):
        for row, win_rates in _LADDER.items():
            if win_rates[column] is None or (
                preset == "quick" and set(row) & set(_NOT_IN_QUICK[task])
            ):
                continue
            masks, opponents, network = row
            config = recipe(name, masks=masks, opponent=_OPPONENTS[opponents], network=network)
            if task == _UAS:
                config = replace(config, **_COUNTING_STEPS)
            settings.append(Condition(task, _name(*row), _sized(config, preset), _TRIALS[preset]))
    ours = recipe(
        "quickstart" if preset == "quick" else "rush16",
        num_envs=256,
        opponent=_OPPONENTS["diverse"],
        seat=0,
        max_steps=2000 if preset == "quick" else 3000,
        minutes=None,
    )
    return [*settings, Condition(_PER_UNIT, _OURS, ours, _TRIALS[preset])]


def _sized(config: TrainConfig, preset: Preset) -> TrainConfig:
    return config if preset == "paper" else replace(config, **{**QUICK_PPO, **_QUICK})


def _scores(rows: Sequence[Row]) -> Scores:
    names = [name for name in rows[-1] if name.startswith("win_rate")]
    scores = {name: last(rows, name) for name in (*names, "episode_reward", "cpu_seconds")}
    times, win_rates = ([row[name] for row in rows] for name in ("cpu_seconds", "win_rate"))
    return scores | {
        "first_win_rate": win_rates[0],
        "mean_win_rate": fmean(win_rates),
        "timed_win_rate": float(np.interp(60 * _CORE_MINUTES, times, win_rates)),
    }


def _claims() -> Iterator[Claim]:
    for method in (_GRIDNET, _UAS):
        cell = _EQUAL_TERMS, method
        yield Claim(
            f"{method} wins over 80% on 8×8 with its recipe for a CPU.", "win_rate", cell, 0.8
        )
        yield Claim(
            f"{method} wins some games against Coac with that recipe.", "win_rate/coacAI", cell, 0
        )
    gridnet, window, features = ((_EQUAL_TERMS, one) for one in (_GRIDNET, _WINDOW, _FEATURES))
    for text, pair in (
        ("A window of raw planes learns sooner than GridNet", (window, gridnet)),
        ("Our features learn sooner than the window", (features, window)),
    ):
        yield Claim(f"{text}, in steps.", "mean_win_rate", *pair, _LEVEL)
        yield Claim(f"{text}, in time.", "timed_win_rate", *pair, _LEVEL)
    yield Claim(
        "The window ends level with our features.", "win_rate", window, features, _LEVEL, level=True
    )
    yield Claim("Our default policy wins over 80%.", "win_rate", (_PER_UNIT, _OURS), 0.8)

    none, _, partial, full, diverse, impala, encoder, _, self_play = (_name(*r) for r in _LADDER)
    for task, verb, score, margin in (
        (_GRIDNET, "wins", "win_rate", _LEVEL),
        (_UAS, "returns", "episode_reward", 5),
    ):
        text = f"{task} {verb} more with full masks than with partial ones."
        yield Claim(text, score, (task, full), (task, partial), margin)
    for text, task, better, worse in (
        ("UAS wins more with full masks than with partial ones.", _UAS, full, partial),
        ("UAS wins more with partial masks than with none.", _UAS, partial, none),
        ("Diverse opponents help GridNet.", _GRIDNET, diverse, full),
        ("For GridNet, the encoder-decoder beats the small network.", _GRIDNET, encoder, diverse),
        ("Diverse bots teach GridNet more than self-play.", _GRIDNET, encoder, self_play),
        ("For UAS, IMPALA beats the small network.", _UAS, impala, diverse),
    ):
        yield Claim(text, "win_rate", (task, better), (task, worse), _LEVEL, preset="paper")


STUDY = Study(
    "full-game",
    "The full game",
    tasks=[_GRIDNET, _UAS, _PER_UNIT, _EQUAL_TERMS],
    settings=_settings,
    seeds={"quick": 3, "long": 3, "paper": 4},
    scores=_scores,
    tables=[
        Table(
            "Win rate over the test bots",
            "win_rate",
            ".0%",
            paper={_name(*row): win_rates for row, win_rates in _LADDER.items()},
        ),
        Table("Win rate against Coac", "win_rate/coacAI", ".0%"),
        Table("Mean win rate over all tests", "mean_win_rate", ".0%"),
        Table(f"Win rate after {_CORE_MINUTES} core-minutes", "timed_win_rate", ".0%", timed=True),
        Table("Win rate at the first test", "first_win_rate", ".0%"),
        Table("Return in the last test, under each method's own reward", "episode_reward"),
        Table("Core-seconds of training", "cpu_seconds", ".0f", timed=True),
    ],
    plots=[
        Plot("steps", "win_rate", "Win rate", same_axes=True),
        Plot("time", "win_rate", "Win rate", against="cpu_seconds", same_axes=True),
    ],
    claims=list(_claims()),
)
