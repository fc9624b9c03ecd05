"""The environment ids: the game, the other ways to act, and the papers' tasks."""

from typing import Any

import gymnasium

from gym_microrts.envs._early import register_early_ids

_MINING_MAPS = {
    "4x4": "basesWorkers4x4",
    "10x10": "basesWorkers10x10",
    "16x16": "basesWorkers16x16R20",
    "24x24": "basesWorkers24x24R20",
}
# By name: the opponent, the steps, and the sparse and the shaped weights of
# result, gather, worker, building, attack, soldier, approach, invalid.
_GUIDANCE = {
    "LearnToAttack": ("passiveAI", 200, (0, 0, 0, 0, 1, 0, 0, 0), (0, 0, 0, 0, 1, 0, 1, 0)),
    "ProduceCombatUnits": ("passiveAI", 400, (0, 0, 0, 0, 0, 1, 0, 0), (0, 1, 0, 1, 0, 7, 0, 0)),
    "DefeatRandomEnemy": ("randomAI", 600, (1, 0, 0, 0, 0, 0, 0, 0), (5, 1, 1, 0.2, 1, 7, 0.2, 0)),
}


def register_all() -> None:
    register_early_ids()
    _register("MicroRTS")
    for task in ("UAS", "OneUnit", "Global", "Local"):
        _register(f"MicroRTS-{task}", task=task)

    full_game = {"opponent": "coacAI", "observation": "planes27"}
    _register("MicroRTS-FullGameGridNet", **full_game)
    _register("MicroRTS-FullGameUAS", task="UAS", **full_game)
    for size, name in _MINING_MAPS.items():
        mining = {"map": name, "until_mined": True, "reward_weight": (0, 1, 0, 0, 0, 0, 0, 0)}
        _register(f"MicroRTS-Mining{size}", task="OneUnit", **mining)
    for name, (opponent, steps, sparse, shaped) in _GUIDANCE.items():
        game = {"task": "OneUnit", "opponent": opponent, "max_steps": steps}
        _register(f"MicroRTS-{name}", reward_weight=sparse, **game)
        _register(f"MicroRTS-{name}Shaped", reward_weight=shaped, **game)
    for task in ("Global", "Local"):
        for size in ("4x4", "6x6", "8x8"):
            layout = f"baseTwoWorkersMaxResources{size}"
            _register(f"MicroRTS-{task}Mining{size}", task=task, map=layout)


def _register(name: str, **options: Any) -> None:
    stem = "gym_microrts._tasks.envs:Task" if "task" in options else "gym_microrts._env:MicroRTS"
    gymnasium.register(
        f"{name}-v0", f"{stem}Env", vector_entry_point=f"{stem}VectorEnv", kwargs=options
    )
