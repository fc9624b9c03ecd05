"""Names from Gym-µRTS 0.1 to 0.3. Their actions had other layouts, so each names its successor."""

from functools import partial
from typing import NoReturn

import gymnasium

from gridarena._base.errors import Error, InputError

_SUCCESSOR_OF_ID = {
    "MicrortsMining-v1": "Mining10x10",
    **{f"MicrortsMining{n}x{n}F9-v0": f"Mining{n}x{n}" for n in (4, 10, 16, 24)},
    "MicrortsAttackPassiveEnemySparseReward-v1": "LearnToAttack",
    "MicrortsAttackShapedReward-v1": "LearnToAttackShaped",
    "MicrortsProduceCombatUnitsSparseReward-v1": "ProduceCombatUnits",
    "MicrortsProduceCombatUnitsShapedReward-v1": "ProduceCombatUnitsShaped",
    "MicrortsDefeatRandomEnemySparseReward-v2": "DefeatRandomEnemy",
    "MicrortsDefeatRandomEnemyShapedReward-v2": "DefeatRandomEnemyShaped",
    "MicrortsDefeatCoacAIShaped-v3": "FullGameUAS",
    "MicrortsGlobalAgentsProd-v0": "Global",
    "MicrortsLocalAgentsProd-v0": "Local",
}
_SUCCESSOR_OF_CLASS = {
    "MicroRTSVecEnv": 'gym.make_vec("MicroRTS-UAS-v0", num_envs, opponent=..., map=...)',
    "GlobalAgentEnv": 'gym.make("MicroRTS-OneUnit-v0")',
    "LocalAgentEnv": 'gym.make("MicroRTS-Local-v0")',
}


class EarlyNameError(Error, ImportError):
    """`from … import` would replace an AttributeError's message with its own."""


class EarlyKeywordError(InputError, TypeError):
    pass


def register_early_ids() -> None:
    for early, successor in _SUCCESSOR_OF_ID.items():
        gymnasium.register(early, partial(_refuse_id, early, f"MicroRTS-{successor}-v0"))


def refuse_attribute(module: str, name: str) -> NoReturn:
    if name in _SUCCESSOR_OF_CLASS:
        raise EarlyNameError(_advice(name, _SUCCESSOR_OF_CLASS[name]))
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


def refuse_map_path(map_path: object) -> None:
    if map_path is not None:
        raise EarlyKeywordError(
            f"map_path is from Gym-µRTS 0.3. Use map_paths=[{map_path!r}]. Since 0.4 an action has "
            "seven components for every cell, with no cell index, and get_action_mask() gives the "
            "masks."
        )


def _refuse_id(early: str, successor: str, **options: object) -> NoReturn:
    raise InputError(_advice(early, f'gym.make("{successor}")'))


def _advice(name: str, successor: str) -> str:
    return (
        f"{name} is from early Gym-µRTS. Use {successor}. docs/papers.md describes it, and its "
        "other sizes and rewards."
    )
