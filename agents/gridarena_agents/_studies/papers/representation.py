"""Comparing Observation and Action Representations (Huang and Ontañón, arXiv 1910.12134)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gridarena_agents._config.microrts import TaskConfig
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

_SIDES = (4, 6, 8)
_VIEWS = {"global": None, "local 1": 1, "local 2": 2}
_EPISODE_STEPS = 2000
# A step is one tick, and on 8×8 a trip to the pile and back takes over a hundred.
_LONG_TRIPS: dict[str, Any] = {
    "steps": 500_000,
    "num_envs": 128,
    "rollout_steps": 128,
    "minibatch_steps": 512,
    "gae_lambda": 0.99,
    "learning_rate": 2e-3,
}
# With these weights the return counts the resources delivered.
_DELIVERIES = Evaluation(games=10, times=4, changes={"reward_weight": (0, 1)})


def _settings(preset: Preset) -> list[Condition]:
    a2c, ppo = [], []
    for side in _SIDES:
        for view, window in _VIEWS.items():
            kind, task = view.split()[0], f"{side}×{side}"
            name = f"{kind.title()}Mining{side}x{side}"
            unmasked = recipe(kind, task=name, window=window)
            masked = TaskConfig(task=name, window=window, steps=unmasked.steps)
            if preset == "paper":
                # One more step starts the next episode.
                unmasked = replace(unmasked, num_envs=1, rollout_steps=_EPISODE_STEPS + 1)
            else:
                masked = replace(masked, **{**QUICK_PPO, **_LONG_TRIPS})
            if preset == "paper" or window != 2 or side == 4:
                a2c.append(Condition(task, f"A2C, {view}", unmasked, _DELIVERIES))
            if preset == "paper" or window != 2:
                ppo.append(Condition(task, f"masked PPO, {view}", masked, _DELIVERIES))
    return a2c + ppo


def _scores(rows: Sequence[Row]) -> Scores:
    return {"resources": last(rows, "episode_reward")}


STUDY = Study(
    "representation",
    "Local and global representations",
    tasks=[f"{side}×{side}" for side in _SIDES],
    settings=_settings,
    seeds={"quick": 3, "paper": 3},
    scores=_scores,
    tables=[
        Table(
            "Resources delivered in an episode",
            "resources",
            paper={
                "A2C, global": (13.1, 0.1, 0.0),
                "A2C, local 1": (66.9, 3.5, 0.2),
                "A2C, local 2": (33.3, 4.1, 0.0),
            },
        )
    ],
    plots=[Plot("resources", "episode_reward", "Resources delivered")],
    claims=[
        *(
            Claim(text, "resources", (task, f"A2C, {view}"), (task, "A2C, global"), 2)
            for text, task, view in (
                ("Window 1 beats the global view on 4×4.", "4×4", "local 1"),
                ("Window 2 beats the global view on 4×4.", "4×4", "local 2"),
                ("Window 1 beats the global view on 6×6.", "6×6", "local 1"),
            )
        ),
        Claim("A2C delivers under 5 on 8×8.", "resources", 5, ("8×8", "A2C, local 1")),
        Claim(
            "Ours: masked PPO delivers over 5 on 8×8.",
            "resources",
            ("8×8", "masked PPO, local 1"),
            5,
        ),
    ],
)
