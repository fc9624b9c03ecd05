"""Times the calls of Griddly's API on one game, with either package. Prints JSON when run."""

import itertools
import json
import sys
import time
from collections.abc import Callable
from types import ModuleType

import numpy as np


def calls_on(package: ModuleType, path: str) -> dict[str, Callable[[], object]]:
    env = package.GymWrapper(path, level=0)
    env.reset()
    parts = env.action_space_parts
    drawn = np.random.default_rng(0).integers(parts, size=(2000, env.player_count, len(parts)))
    drawn = drawn[..., 0] if len(parts) == 1 else drawn
    actions = itertools.cycle((drawn[:, 0] if env.player_count == 1 else drawn).tolist())
    state = env.get_state()
    cell, names = min(env.game.get_available_actions(1).items())
    return {
        "get_available_actions": lambda: env.game.get_available_actions(1),
        "get_available_action_ids": lambda: env.game.get_available_action_ids(cell, list(names)),
        "build_valid_action_trees": env.game.build_valid_action_trees,
        "get_state": env.get_state,
        "load_state": lambda: env.load_state(state),
        "clone": env.clone,
        "reset": env.reset,
        "step": lambda: env.step(next(actions))[2] and env.reset(),
    }


def microseconds(package: ModuleType, path: str, seconds: float) -> dict[str, float]:
    """Of processor time, for each call."""
    costs = {}
    for name, call in calls_on(package, path).items():
        call()
        count, batch, began = 0, 1, time.process_time()
        while (spent := time.process_time() - began) < seconds:
            for _ in range(batch):
                call()
            count, batch = count + batch, min(2 * batch, 256)
        costs[name] = spent / count * 1e6
    return costs


if __name__ == "__main__":
    import griddly

    print(json.dumps(microseconds(griddly, sys.argv[1], float(sys.argv[2]))))
