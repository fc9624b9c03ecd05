"""Train, evaluate and rate agents in gridarena's environments. It needs the `train` extra.

`train`, `evaluate`, `league`, `study`, `compare` and `export` do what the commands do, and `load`
opens a trained agent.

To try an idea of your own, write it as a *part*: a `Network`, a `Method`, a `MaskTransform` or a
Gymnasium vector wrapper. `register` it under a name, and give that name as a setting.
"""

import importlib
from typing import TYPE_CHECKING, Any

from gridarena import InputError, __version__

if TYPE_CHECKING:
    from gridarena_agents._config.parts import register
    from gridarena_agents._config.players import allow_code
    from gridarena_agents._entry.export import export
    from gridarena_agents._league.league import league
    from gridarena_agents._learning.masking import MaskTransform
    from gridarena_agents._learning.ppo import Minibatch, advantages
    from gridarena_agents._learning.rollout import Rollout
    from gridarena_agents._methods.base import Method, MethodSetup
    from gridarena_agents._networks.base import Network, NetworkSpec, head, initialised
    from gridarena_agents._networks.distribution import MaskedCategoricals
    from gridarena_agents._networks.inputs import Inputs
    from gridarena_agents._parallel.stopping import Interrupted
    from gridarena_agents._policies.evaluation import evaluate
    from gridarena_agents._policies.players import load_player
    from gridarena_agents._policies.policy import TrainedPolicy, load
    from gridarena_agents._policies.scores import print_scores
    from gridarena_agents._studies.compare import compare
    from gridarena_agents._studies.study import study
    from gridarena_agents._training.run_folder import Run
    from gridarena_agents._training.train import train

__all__ = [
    "InputError",
    "Inputs",
    "Interrupted",
    "MaskTransform",
    "MaskedCategoricals",
    "Method",
    "MethodSetup",
    "Minibatch",
    "Network",
    "NetworkSpec",
    "Rollout",
    "Run",
    "TrainedPolicy",
    "__version__",
    "advantages",
    "allow_code",
    "compare",
    "evaluate",
    "export",
    "head",
    "initialised",
    "league",
    "load",
    "load_player",
    "print_scores",
    "register",
    "study",
    "train",
]

_NAMES_IN = {
    "_config.parts": ["register"],
    "_config.players": ["allow_code"],
    "_entry.export": ["export"],
    "_league.league": ["league"],
    "_learning.masking": ["MaskTransform"],
    "_learning.ppo": ["Minibatch", "advantages"],
    "_learning.rollout": ["Rollout"],
    "_methods.base": ["Method", "MethodSetup"],
    "_networks.base": ["Network", "NetworkSpec", "head", "initialised"],
    "_networks.distribution": ["MaskedCategoricals"],
    "_networks.inputs": ["Inputs"],
    "_parallel.stopping": ["Interrupted"],
    "_policies.evaluation": ["evaluate"],
    "_policies.players": ["load_player"],
    "_policies.policy": ["TrainedPolicy", "load"],
    "_policies.scores": ["print_scores"],
    "_studies.compare": ["compare"],
    "_studies.study": ["study"],
    "_training.run_folder": ["Run"],
    "_training.train": ["train"],
}


def __getattr__(name: str) -> Any:
    """Most names load torch, so they are imported only when asked for."""
    from gridarena._base.errors import needs_extra

    for module, names in _NAMES_IN.items():
        if name in names:
            with needs_extra(f"{__name__}.{name}"):
                return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
