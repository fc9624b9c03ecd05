"""Agents for gridarena's environments. `gridarena train` makes them, and `load` opens them."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gridarena_agents._policies.policy import TrainedPolicy

__all__ = ["load"]


def load(
    path: str | os.PathLike[str],
    *,
    device: str = "cpu",
    deterministic: bool = False,
    seed: int | None = None,
    masked: bool = True,
) -> "TrainedPolicy":
    """Open a run's folder, or a checkpoint file, as a policy: `actions = policy(obs, info)`.

    `policy.env_id` and `policy.env_kwargs` make the environment that it expects. It samples its
    actions, from `seed` if there is one; `deterministic` takes the likeliest instead. It uses the
    masks that it was trained with, unless `masked` is false. A `.pt` file is read as one of the
    agents that Gym-µRTS has published, and "champion" is the agent that comes with gridarena.
    """
    # Imported here, so that commands which only list recipes need no torch.
    from gridarena_agents._policies.policy import load_policy

    return load_policy(path, device, deterministic, seed, masked)
