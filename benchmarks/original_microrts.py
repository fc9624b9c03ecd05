"""Times gym-microrts 0.6.0. Runs in that package's own environment; prints steps a second."""

import contextlib
import sys
import time
from collections.abc import Callable

import numpy as np

COMPONENTS = [6, 4, 4, 4, 4, 7, 49]


def random_legal_actions(masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Uniform over the legal values of each component, as gridarena's sampler is."""
    actions = np.zeros((*masks.shape[:2], len(COMPONENTS)), np.int32)
    acting = masks[:, :, 0].nonzero()
    scores = masks[acting] * (1 + rng.random((len(acting[0]), masks.shape[2])))
    parts = np.split(scores, np.cumsum(COMPONENTS)[:-1], axis=1)
    actions[acting] = np.stack([part.argmax(axis=1) for part in parts], axis=1)
    return actions.reshape(len(actions), -1)


def measure(class_name: str, opponent: str, slots: int, seconds: float, episode: int) -> float:
    from gym_microrts import microrts_ai
    from gym_microrts.envs import vec_env

    bots = [] if opponent == "self" else [getattr(microrts_ai, opponent)] * slots
    envs = getattr(vec_env, class_name)(
        num_selfplay_envs=slots - len(bots),
        num_bot_envs=len(bots),
        ai2s=bots,
        max_steps=2000,
        map_paths=["maps/16x16/basesWorkers16x16.xml"],
        reward_weight=np.array([10.0, 1.0, 1.0, 0.2, 1.0, 4.0]),
    )
    rng = np.random.default_rng(0)
    envs.reset()

    def timed_step() -> float:
        start = time.perf_counter()
        masks = envs.get_action_mask()
        inside = time.perf_counter() - start
        actions = random_legal_actions(masks, rng)
        start = time.perf_counter()
        envs.step(actions)
        return inside + time.perf_counter() - start

    return steps_per_second(timed_step, slots, seconds, episode)


def steps_per_second(
    timed_step: Callable[[], float], slots: int, seconds: float, episode: int
) -> float:
    """Warms up, then times whole episodes, because later ticks cost more than early ones."""
    warm_until = time.perf_counter() + seconds
    while time.perf_counter() < warm_until:
        timed_step()
    inside = steps = 0
    until = time.perf_counter() + seconds
    while time.perf_counter() < until:
        inside += sum(timed_step() for _ in range(episode))
        steps += episode * slots
    return steps / inside


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        class_name, opponent, slots, seconds, episode = sys.argv[1:]
        speed = measure(class_name, opponent, int(slots), float(seconds), int(episode))
    print(speed)
