"""Gym-µRTS (Huang, Ontañón, Bamford and Grela, arXiv 2105.13807)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gridarena_agents._config.training import TrainConfig
from gridarena_agents._studies.design import (
    QUICK_PPO,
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
        opponent=_OPPONENTS["diverse"],
        seat=0,
        max_steps=2000 if preset == "quick" else 3000,
        minutes=None,
    )
    return [*settings, Condition(_PER_UNIT, "our default policy, diverse", ours, _TRIALS[preset])]


def _sized(config: TrainConfig, preset: Preset) -> TrainConfig:
    return config if preset == "paper" else replace(config, **{**QUICK_PPO, **_QUICK})


def _scores(rows: Sequence[Row]) -> Scores:
    names = [name for name in rows[-1] if name.startswith("win_rate")]
    scores = {name: last(rows, name) for name in (*names, "episode_reward", "seconds")}
    return scores | {f"first_{name}": rows[0].get(name) for name in ("win_rate", "episode_reward")}


STUDY = Study(
    "full-game",
    "The full game",
    tasks=[_GRIDNET, _UAS, _PER_UNIT],
    settings=_settings,
    seeds={"quick": 3, "paper": 4},
    scores=_scores,
    tables=[
        Table(
            "Win rate over the test bots (the paper's: its best seed on 16×16, over 13 bots)",
            "win_rate",
            ".0%",
            paper={_name(*row): (*win_rates, None) for row, win_rates in _LADDER.items()},
        ),
        Table("Win rate at the first test", "first_win_rate", ".0%"),
        Table("Return in the last test, under each method's own reward", "episode_reward"),
        Table("Seconds of training", "seconds", ".0f"),
    ],
    plots=[
        Plot("steps", "win_rate", "Win rate", same_axes=True),
        Plot("time", "win_rate", "Win rate", against="seconds", same_axes=True),
    ],
)
