"""An optimiser's state, as the named tensors that a checkpoint holds."""

from torch import Tensor
from torch.optim import Adam, Optimizer, RMSprop

from gridarena._base.errors import InputError
from gridarena_agents._policies.checkpoint import members

_MOMENTS = {Adam: ("exp_avg", "exp_avg_sq"), RMSprop: ("square_avg",)}
MISFIT = "The checkpoint's training state does not fit its settings. Use another copy."


def moments_of(optimizer: Optimizer) -> dict[str, Tensor]:
    return {
        f"{index}.{name}": tensor
        for index, state in optimizer.state_dict()["state"].items()
        for name, tensor in state.items()
    }


def restore_moments(optimizer: Optimizer, moments: dict[str, Tensor]) -> None:
    """The fused optimiser trusts the shapes, and would write past the end of a wrong one."""
    state = {}
    parameters = [one for group in optimizer.param_groups for one in group["params"]]
    for index, parameter in enumerate(parameters):
        if stored := members(str(index), moments):
            shapes = {name: tensor.shape for name, tensor in stored.items()}
            names = _MOMENTS.get(type(optimizer), shapes.keys() - {"step"})
            if shapes != dict.fromkeys(names, parameter.shape) | (
                {"step": ()} if type(optimizer) in _MOMENTS or "step" in shapes else {}
            ):
                raise InputError(MISFIT)
            state[index] = {name: tensor.float() for name, tensor in stored.items()}
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
