"""Opens the agents that Gym-µRTS has published as `agent_sota.pt`."""

import pickle
import warnings
from pathlib import Path

import torch

from gridarena._base.errors import InputError
from gridarena_agents._networks.base import NetworkSpec
from gridarena_agents._networks.fitting import build
from gridarena_agents._policies.checkpoint import Checkpoint, Progress
from gym_microrts.actions import GRID

_SIDE = 16
_SAFE_TORCH = "2.10"
_OBSERVATIONS = {27: "planes27", 29: "planes"}
# Their layers are numbered among the pools and ReLUs between them.
_LAYERS = {
    **{f"encoder.{1 + 3 * stage}": f"encoder.{stage}" for stage in range(4)},
    **{f"actor.{2 * stage}": f"decoder.{stage}" for stage in range(4)},
    **{f"critic.{1 + 2 * stage}": f"critic.{stage}" for stage in range(2)},
}


def load_published(path: Path) -> Checkpoint:
    """The paper's encoder-decoder of 2021, or the smaller network of 2023."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Check the path.")
    if torch.__version__ < _SAFE_TORCH:  # It compares as a version.
        raise InputError(
            f"{path}: torch {torch.__version__} can be made to run code by such a file "
            f"(CVE-2025-32434, CVE-2026-24747). Upgrade to torch {_SAFE_TORCH} or later to open it."
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            stored = torch.load(path, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError:
        raise InputError(
            f"{path}: this is damaged, or holds more than weights. Save the agent's state_dict()."
        ) from None
    except Exception as error:  # Torch's readers raise errors of many types.
        raise InputError(f"{path}: torch cannot read this ({error!r}). Use another copy.") from None
    try:
        weights = {
            f"{_LAYERS[name.rpartition('.')[0]]}.{name.rpartition('.')[2]}": tensor.float()
            for name, tensor in stored.items()
            if name != "mask_value"
        }
        planes = weights["encoder.0.weight"].shape[1]
        env_kwargs = {"map": "basesWorkers16x16", "observation": _OBSERVATIONS[planes]}
        kind = "encoder-decoder" if "encoder.3.weight" in weights else "shallow"
        with torch.device("meta"):
            network = build(
                NetworkSpec(kind, planes, GRID.sizes, 128, shape=(_SIDE, _SIDE, planes))
            )
        network.load_state_dict({**weights, "scale": torch.ones(planes)}, assign=True)
    except (AttributeError, LookupError, RuntimeError) as error:
        raise InputError(
            f"{path}: these are not the weights of a published Gym-µRTS agent ({error!r}). "
            "Give an agent_sota.pt, or a gridarena run."
        ) from None
    return Checkpoint("MicroRTS-v0", env_kwargs, {}, Progress(), network, {}, {})
