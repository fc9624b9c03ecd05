"""Finds a winning line for a level. `python solver.py` rewrites solutions.json."""

import heapq
import itertools
import json
from pathlib import Path

import gymnasium as gym
import numpy as np

from griddly_lite._language.catalogue import bundled

SOLUTIONS = Path(__file__).with_name("solutions.json")
COMPETITIVE = ("coin_rush", "skirmish")
PERIODS = {"hounds": 2, "sentries": 100}
"""In these games the board is not the whole state: the time matters too."""
SEED = 0


def solve(game, level, players):
    """Best first: by reward so far, then by length. Returns the actions of each step, or None."""
    envs = gym.make_vec(
        "GridGame-v0", players, game=game, level=level, render_mode="ansi", copy=False
    )
    envs.reset(seed=SEED)
    seen, tie = set(), itertools.count()
    frontier = [(0, 0, next(tie), envs.get_state(), [])]
    while frontier:
        cost, length, _, state, line = heapq.heappop(frontier)
        masks = envs.set_state(state)[1]["joint_action_mask"]
        for actions in itertools.product(*(np.argwhere(mask).tolist() for mask in masks)):
            envs.set_state(state)
            observations, rewards, ended, _, info = envs.step(actions)
            if (info["result"] == 1).all():
                return [*line, actions]
            key = hash(
                (
                    observations.tobytes(),
                    game == "maze" and envs.render(),
                    length % PERIODS.get(game, 1),
                )
            )
            if not ended[0] and key not in seen:
                seen.add(key)
                entry = cost - rewards.sum(), length + 1, next(tie), envs.get_state()
                heapq.heappush(frontier, (*entry, [*line, actions]))
    return None


if __name__ == "__main__":
    from griddly_lite._language.catalogue import find_game

    lines = []
    for name in (name for name in bundled() if name not in COMPETITIVE):
        game = find_game(name)
        for level in range(len(game.levels)):
            line = solve(name, level, game.rules.players)
            print(name, level, line and len(line))
            lines.append(f'"{name} {level}": {json.dumps(line, separators=(",", ":"))}')
    SOLUTIONS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
