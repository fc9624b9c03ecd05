"""Starts a new run from the weights of a trained agent."""

from gridarena._base.errors import InputError
from gridarena_agents._networks.base import Network, NetworkSpec
from gridarena_agents._policies.policy import load


def take_weights(network: Network, agent: str) -> None:
    source = load(agent).network
    weights, own = source.state_dict(), network.state_dict()
    same_shapes = {k: v.shape for k, v in weights.items()} == {k: v.shape for k, v in own.items()}
    if not same_shapes or source.spec.name != network.spec.name:
        raise InputError(
            f"start_from: {agent} has the network {_described(source.spec)}, but these settings "
            f"need {_described(network.spec)}. Give its network, width, options and observation."
        )
    network.load_state_dict(weights)


def _described(spec: NetworkSpec) -> str:
    options = "".join(f", {name} {value}" for name, value in spec.options.items())
    return f"{spec.name!r} (width {spec.width}{options}) for observations of shape {spec.shape}"
