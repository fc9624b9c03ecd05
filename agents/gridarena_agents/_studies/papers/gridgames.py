"""The baselines of Griddly (Bamford, Huang and Lucas, arXiv 2011.06363), on our own games."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import yaml

from gridarena_agents._config.grid import GridConfig
from gridarena_agents._studies.design import (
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
from griddly_lite import load_game

_GAMES = ("crates", "workshop", "maze")
_OBSERVERS = {"vector": "Vector", "blocks": "Block2D", "sprites": "Sprite2D"}
# The paper weighs the game's advantage by 2 and the intrinsic one by 1.
_CURIOSITY = 0.5
_LEVEL = 0.1
_SEEN, _UNSEEN = "levels 0, 2 and 4, RND", "unseen levels 1 and 3, RND"
# Of the long preset. Only maze hides part of its level, so only there can memory help.
_LEVEL_COUNTS = (10, 100, 1000)
_AIDS: dict[str, dict[str, Any]] = {
    "plain": {},
    "level replay": {"level_replay": True},
    "memory": {"network": "recurrent"},
}
_GENERATED = {"maze": list(_AIDS), "crates": ["plain", "level replay"]}
# The most levels with which plain PPO loses enough unseen ones for an aid to gain the margin.
_ROOM = {"maze": 100, "crates": 1000}
_BASES = {
    "quick": GridConfig(steps=600_000, max_steps=128, tile_size=4),
    # The learner of `gridarena train GAME` on many levels. A search would help only those with few.
    "long": GridConfig(
        steps=3_000_000,
        exploration="counts",
        rollout_steps=16,
        minibatch_steps=512,
        learning_rate=2e-3,
        discount=0.97,
        gae_lambda=0.85,
    ),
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
    if preset == "long":
        return list(_on_generated_levels())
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
        unseen = Evaluation(200, 20, {"level": (1, 3)}, method=_UNSEEN)
        settings.append(Condition(game, _SEEN, several, unseen))
    return settings


def _on_generated_levels() -> Iterator[Condition]:
    for game, aids in _GENERATED.items():
        for count in _LEVEL_COUNTS:
            for aid in aids:
                levels = (f"generated:0-{count - 1}",)
                config = replace(_BASES["long"], game=game, level=levels, **_AIDS[aid])
                held_out = {"level": ("generated:1000000-1000499",)}
                unseen = Evaluation(500, 10, held_out, method=f"{aid}, unseen")
                yield Condition(_task(game, count), aid, config, unseen)


def _task(game: str, count: int) -> str:
    return f"{game}, {count} levels"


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


def _claims() -> Iterator[Claim]:
    for game in ("workshop", "maze"):
        plain, vectors, sprites = (
            (game, f"level 1, {one}") for one in ("vector", "vector, RND", "sprites, RND")
        )
        yield Claim(f"RND speeds up learning in {game}.", "mean_win_rate", vectors, plain, _LEVEL)
        for text, pair in (
            (f"Sprites are as good as vectors in {game}.", (sprites, vectors)),
            (
                f"Three levels of {game} carry over to the other two.",
                ((game, _UNSEEN), (game, _SEEN)),
            ),
        ):
            yield Claim(text, "win_rate", *pair, _LEVEL, level=True)
    for game, aids in _GENERATED.items():
        few, many = _task(game, _LEVEL_COUNTS[0]), _task(game, _LEVEL_COUNTS[-1])
        unseen = many, "plain, unseen"
        text = f"With {_LEVEL_COUNTS[-1]:,} generated levels of {game},"
        more = f"{text} more unseen ones are won than with {_LEVEL_COUNTS[0]}."
        yield Claim(more, "win_rate", unseen, (few, "plain, unseen"), _LEVEL)
        as_good = f"{text} unseen ones are won as often as seen ones."
        yield Claim(as_good, "win_rate", unseen, (many, "plain"), _LEVEL, level=True)
        task = _task(game, _ROOM[game])
        for aid in aids[1:]:
            text = f"With {_ROOM[game]:,} generated levels of {game}, {aid} wins more unseen ones."
            yield Claim(text, "win_rate", (task, f"{aid}, unseen"), (task, "plain, unseen"), _LEVEL)


STUDY = Study(
    "gridgames",
    "Grid games",
    tasks=[*_GAMES, *(_task(game, count) for game in _GENERATED for count in _LEVEL_COUNTS)],
    settings=_settings,
    seeds={"quick": 3, "long": 3, "paper": 2},
    scores=_scores,
    tables=[
        Table("Win rate at the end", "win_rate", ".0%", best=[1] * len(_GAMES)),
        Table("Win rate over the whole run", "mean_win_rate", ".0%", best=[1] * len(_GAMES)),
        Table("Return at the end", "episode_reward"),
    ],
    plots=[Plot("wins", "win_rate", "Win rate", same_axes=True)],
    claims=list(_claims()),
)
