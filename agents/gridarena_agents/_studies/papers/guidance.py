"""Action Guidance (Huang and Ontañón, arXiv 2010.03956)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import gymnasium as gym

import gym_microrts  # noqa: F401 (registers the tasks)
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
)

# PLO skips a rollout without reward. A shorter one would never teach the opening of a game, and a
# larger one would never be skipped.
_PPO = {**QUICK_PPO, "num_envs": 32, "rollout_steps": 128}
_GUIDED = "guidance, long, PLO"
_THREE = ("sparse", "shaped", _GUIDED)
# By task, the steps and the methods. The cheapest task compares the schedules.
_QUICK = {
    "LearnToAttack": (
        400_000,
        (*_THREE, "guidance, long", "guidance, short, PLO", "guidance, mixed, PLO"),
    ),
    "ProduceCombatUnits": (1_000_000, _THREE),
    "DefeatRandomEnemy": (400_000, _THREE),
}
# The paper's steps. PLO is compared where it made the largest difference there.
_LONG = {"ProduceCombatUnits": _THREE, "DefeatRandomEnemy": (*_THREE, "guidance, long")}
# The shift, the adaptation and the end value; the first two as shares of the paper's 10M steps.
_SCHEDULES = {"long": (0.2, 0.7, 0.0), "short": (0.08, 0.1, 0.0), "mixed": (0.2, 0.2, 0.5)}
_PAPER = {
    "sparse": (3.30, 0.00, -0.06),
    "sparse, PLO": (0.00, 0.00, -0.06),
    "shaped": (9.99, 9.57, 0.08),
    "guidance, long": (11.00, 8.31, 0.11),
    "guidance, long, PLO": (11.00, 6.96, 0.57),
    "guidance, short": (11.00, 2.95, -0.06),
    "guidance, short, PLO": (11.00, 9.48, -0.06),
    "guidance, mixed, PLO": (10.78, 9.36, 0.29),
}


def _settings(preset: Preset) -> list[Condition]:
    settings = []
    for task, (quick_steps, quick_methods) in _QUICK.items():
        base = TaskConfig(task=task, steps=10_000_000)
        if preset == "quick":
            base = replace(base, steps=quick_steps, **_PPO)
        elif preset == "long":
            base = replace(base, **{**_PPO, "minibatch_steps": 512})
        sparse, shaped = (
            gym.spec(f"MicroRTS-{task}{ending}-v0").kwargs["reward_weight"]
            for ending in ("", "Shaped")
        )
        alone = Evaluation(games=32, times=8, changes={"reward_weight": sparse})
        if preset == "long":
            alone = replace(alone, games=128, times=10)
        for method in {"quick": quick_methods, "long": _LONG.get(task, ()), "paper": _PAPER}[
            preset
        ]:
            kind, *details = method.split(", ")
            config = replace(base, positive_learning="PLO" in details)
            if kind == "shaped":
                config = replace(config, reward_weight=shaped)
            elif kind == "guidance":
                shift, adaptation, end = _SCHEDULES[details[0]]
                config = replace(
                    config,
                    guide_reward_weight=shaped,
                    guide_shift=shift,
                    guide_adaptation=adaptation,
                    guide_end=end,
                )
            settings.append(Condition(task, method, config, alone))
    return settings


def _scores(rows: Sequence[Row]) -> Scores:
    return {"return": last(rows, "episode_reward")}


def _claims() -> Iterator[Claim]:
    # Neither guidance nor shaping has levelled off in the quick runs of ProduceCombatUnits.
    ends: dict[str, Preset] = {"LearnToAttack": "quick", "ProduceCombatUnits": "long"}
    for task, preset in ends.items():
        sparse, shaped, guided = ((task, method) for method in _THREE)
        yield Claim(f"Guidance beats sparse PPO on {task}.", "return", guided, sparse, 1)
        text = f"Guidance is level with shaping on {task}."
        yield Claim(text, "return", guided, shaped, 1, level=True, preset=preset)
    game = "DefeatRandomEnemy"
    for text, other in (
        ("Guidance beats sparse PPO", "sparse"),
        ("Guidance beats shaping", "shaped"),
        ("PLO helps guidance", "guidance, long"),
        ("The long schedule beats the short one", "guidance, short, PLO"),
    ):
        pair = (game, _GUIDED), (game, other)
        yield Claim(f"{text} on {game}.", "return", *pair, 0.1, preset="long")


STUDY = Study(
    "guidance",
    "Action guidance",
    tasks=list(_QUICK),
    settings=_settings,
    seeds={"quick": 3, "long": 3, "paper": 10},
    scores=_scores,
    tables=[
        Table(
            "Sparse return of the main agent alone",
            "return",
            ".2f",
            _PAPER,
            best=(11, 10, 1),
        )
    ],
    plots=[Plot("return", "episode_reward", "Sparse return")],
    claims=list(_claims()),
)
