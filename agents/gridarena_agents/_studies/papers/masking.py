"""A Closer Look at Invalid Action Masking (Huang and Ontañón, arXiv 2006.14171)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TypeAlias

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
    share_of_steps_until,
)

_SIDES = (4, 10, 16, 24)
_PENALTIES = (0, 0.01, 0.1, 1)
_NEAR_PILE = 40
_LEVEL = _NEAR_PILE / 10
_REMOVED, _THEIRS = "masking removed", ", authors' loss"
_Figures: TypeAlias = Sequence[float | None]


def _settings(preset: Preset) -> list[Condition]:
    settings = []
    for side in _SIDES[:2] if preset == "long" else _SIDES:
        task, name = f"{side}×{side}", f"Mining{side}x{side}"
        base = recipe("masking", task=name)
        if preset == "quick":
            base = TaskConfig(task=name, steps=base.steps, recent_episodes=10, **QUICK_PPO)
        elif preset == "long":
            # The authors' rollout, from 8 games at once: most of a lone game's time is overhead.
            base = replace(base, num_envs=8, rollout_steps=base.rollout_steps // 8)
        removed = Evaluation(10, 20, {"masks": "none"}, method=_REMOVED)
        settings.append(Condition(task, "masking", base, removed))
        if preset != "quick":
            theirs = replace(base, method="masking-paper", value_weight=1.0)
            removed = replace(removed, method=_REMOVED + _THEIRS)
            settings.append(Condition(task, "masking" + _THEIRS, theirs, removed))
        if preset == "long":
            continue
        settings.append(Condition(task, "naive masking", replace(base, masks="naive")))
        for penalty in _PENALTIES:
            # The two large penalties already fail on 10×10.
            if preset == "paper" or side <= 10 or penalty < 0.1:
                unmasked = replace(base, masks="none", invalid_penalty=penalty)
                settings.append(Condition(task, f"penalty {penalty}", unmasked))
    return settings


def _scores(rows: Sequence[Row]) -> Scores:
    scores = {
        "return": last(rows, "episode_reward"),
        "t_solve": share_of_steps_until(rows, lambda reward: reward >= _NEAR_PILE),
        "t_first": share_of_steps_until(rows, lambda reward: reward > 0),
        **{f"a_{kind}": last(rows, f"invalid/{kind}") for kind in ("null", "owner", "busy")},
    }
    if "last_kl" in rows[-1]:
        scores["kl"] = fmean(row["last_kl"] for row in rows)
    return scores


def _claims() -> Iterator[Claim]:
    yield Claim("Masking mines nearly all the pile on 24×24.", "return", ("24×24", "masking"), 36)
    for task in ("10×10", "24×24"):
        pair = (task, "masking"), (task, "penalty 0.01")
        yield Claim(f"Masking beats a penalty of 0.01 on {task}.", "return", *pair, _LEVEL)
    naive = "24×24", "naive masking"
    yield Claim("Naive masking mines over half of the pile on 24×24.", "return", naive, 20)
    yield Claim(
        "Naive masking has the higher KL on 24×24.", "kl", naive, ("24×24", "masking"), 0.002
    )
    for task in ("4×4", "10×10"):
        ours, theirs = (task, _REMOVED), (task, _REMOVED + _THEIRS)
        # The paper's lowest mean is 17, and its penalised agents get 1 at most from 10×10 up.
        text = f"With its masks removed, an agent still mines a quarter of the pile on {task}"
        yield Claim(f"{text}.", "return", ours, 10)
        yield Claim(f"{text}, under the authors' loss.", "return", theirs, 10)
        text = f"Ours: with masks removed on {task}, the authors' loss beats the standard one."
        yield Claim(text, "return", theirs, ours, _LEVEL)


def _under_both_losses(paper: dict[str, _Figures]) -> dict[str, _Figures]:
    return paper | {one + _THEIRS: paper[one] for one in ("masking", _REMOVED) if one in paper}


STUDY = Study(
    "masking",
    "Invalid action masking",
    tasks=[f"{side}×{side}" for side in _SIDES],
    settings=_settings,
    seeds={"quick": 3, "long": 4, "paper": 4},
    scores=_scores,
    tables=[
        Table(
            "Return of the last 10 episodes",
            "return",
            paper=_under_both_losses(
                {
                    "masking": (40.0, 40.0, 40.0, 40.0),
                    _REMOVED: (34.0, 21.4, 17.1, 16.9),
                    "naive masking": (59.4, 40.0, 40.0, 38.5),
                    "penalty 0": (30.3, 0.25, 1.0, 0.5),
                    "penalty 0.01": (40.0, 0.5, 1.0, 0.5),
                    "penalty 0.1": (30.0, 0.0, 0.75, 0.25),
                    "penalty 1": (0.0, 0.0, 0.25, 0.0),
                }
            ),
            best=[_NEAR_PILE] * len(_SIDES),
        ),
        Table(
            "Share of the steps until the return reaches 40, over the runs that reach it",
            "t_solve",
            ".0%",
            paper=_under_both_losses(
                {
                    "masking": (0.10, 0.12, 0.13, 0.21),
                    _REMOVED: (0.53, 0.77, None, None),
                    "naive masking": (0.13, 0.22, 0.33, 0.42),
                    "penalty 0": (0.18, None, None, None),
                    "penalty 0.01": (0.19, None, None, None),
                    "penalty 0.1": (0.35, None, None, None),
                }
            ),
        ),
        Table("Share of the steps until the return is positive", "t_first", ".0%"),
        Table(
            "KL divergence on the last minibatch, over all updates",
            "kl",
            ".3f",
            paper=_under_both_losses(
                {
                    "masking": (0.005, 0.007, 0.008, 0.005),
                    "naive masking": (0.114, 0.325, 0.139, 0.077),
                }
            ),
        ),
        Table(
            "Steps of an episode that choose an empty cell",
            "a_null",
            ".0f",
            paper=_under_both_losses(
                {_REMOVED: (65, 139, 165, 149), "penalty 0": (2, 91, 187, 197)}
            ),
        ),
        Table(
            "Steps that choose another owner's unit",
            "a_owner",
            ".0f",
            paper=_under_both_losses({_REMOVED: (18, 10, 0, 1), "penalty 0": (1, 103, 2, 2)}),
        ),
        Table("Steps that give an order to a busy unit", "a_busy", ".0f"),
    ],
    plots=[Plot("return", "episode_reward", "Return")],
    claims=list(_claims()),
)
