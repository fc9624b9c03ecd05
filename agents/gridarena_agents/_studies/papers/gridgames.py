"""The baselines of Griddly (Bamford, Huang and Lucas, arXiv 2011.06363), on our own games."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import yaml

from gridarena_agents._config.grid import GridConfig
from gridarena_agents._studies.design import (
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
from griddly_lite import load_game

_GAMES = ("crates", "workshop", "maze")
_OBSERVERS = {"vector": "Vector", "blocks": "Block2D", "sprites": "Sprite2D"}
# The paper weighs the game's advantage by 2 and the intrinsic one by 1.
_CURIOSITY = 0.5
_BASES = {
    "quick": GridConfig(steps=600_000, max_steps=128, tile_size=4),
    "paper": GridConfig(
        steps=10_000_000,
        max_steps=128,
        network="pooled",
        width=512,
        masks="none",
        num_envs=8,
        rollout_steps=128,
        epochs=4,
        minibatch_steps=256,
        learning_rate=2.5e-4,
        final_fraction=0.0,
        entropy_weight=0.01,
        final_entropy_fraction=1.0,
        discount=0.99,
        gae_lambda=0.95,
        clip=0.1,
        clip_value=True,
    ),
}


def _settings(preset: Preset) -> list[Condition]:
    settings = []
    for game in _GAMES:
        curious = replace(_BASES[preset], game=game, curiosity=_CURIOSITY)
        for level in range(5) if preset == "paper" else [1]:
            one = replace(curious, level=(level,))
            settings.append(Condition(game, f"level {level}, vector", replace(one, curiosity=0.0)))
            for name, observer in _OBSERVERS.items():
                seen = replace(one, observer=observer)
                if preset == "paper" or name != "blocks":
                    settings.append(Condition(game, f"level {level}, {name}, RND", seen))
        several = replace(curious, game=_partly_observable(game), level=(0, 2, 4))
        unseen = Evaluation(200, 20, {"level": (1, 3)}, method="unseen levels 1 and 3, RND")
        settings.append(Condition(game, "levels 0, 2 and 4, RND", several, unseen))
    return settings


def _partly_observable(game: str) -> str:
    """The game's text, with a window that follows the avatar unless it has one."""
    document = yaml.safe_load(str(load_game(game)))
    window = {"TrackAvatar": True, "Width": 5, "Height": 5}
    document["Environment"]["Player"].setdefault("Observer", window)
    for kind in document["Objects"]:
        kind.pop("Observers", None)
    return yaml.safe_dump(document, sort_keys=False)


def _scores(rows: Sequence[Row]) -> Scores:
    scores = {name: last(rows, name) for name in ("win_rate", "episode_reward")}
    return scores | {"mean_win_rate": fmean(row.get("win_rate", 0.0) for row in rows)}


STUDY = Study(
    "gridgames",
    "Grid games",
    tasks=_GAMES,
    settings=_settings,
    seeds={"quick": 3, "paper": 2},
    scores=_scores,
    tables=[
        Table("Win rate at the end", "win_rate", ".0%", best=[1] * len(_GAMES)),
        Table("Win rate over the whole run", "mean_win_rate", ".0%", best=[1] * len(_GAMES)),
        Table("Return at the end", "episode_reward"),
    ],
    plots=[Plot("wins", "win_rate", "Win rate")],
)
