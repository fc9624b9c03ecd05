"""What the search finds, as a player for the window."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gridarena._base.errors import Error
from gridarena._core.batch import Array
from griddly_lite._search.solve import solve
from griddly_lite._sim.options import ENV_ID

_SOLVED_RULES = ("game", "level", "max_steps", "limits")


class WinningLine:
    """A policy for every seat, which brings the rules that it wins under."""

    name, env_id = "solve", ENV_ID

    def __init__(self, actions: Array, env_kwargs: dict[str, Any]) -> None:
        self.env_kwargs, self._actions, self._step = env_kwargs, actions, 0

    def __call__(self, observations: Array, info: Mapping[str, Array]) -> Array:
        self._step = 0 if info["episode_start"][0] else self._step + 1
        return np.reshape(self._actions[self._step], (len(observations), -1))


def find_winning_line(options: Mapping[str, Any], seed: int) -> WinningLine:
    rules = {name: options[name] for name in _SOLVED_RULES if name in options}
    solution = solve(**rules, seed=seed)
    if solution.status == "no win exists":
        raise Error("No win exists on this level.")
    if solution.actions is None:
        raise Error(
            f"No win was found in {solution.seconds:.0f} seconds. For a longer search, run "
            "`gridarena solve` with --seconds."
        )
    return WinningLine(solution.actions, rules)
