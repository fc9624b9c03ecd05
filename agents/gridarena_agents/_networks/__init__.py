"""The networks, and the choice of one for an environment."""

from gridarena_agents._networks.base import Architecture, Network
from gridarena_agents._networks.choice import build, checked_device, new_network

__all__ = ["Architecture", "Network", "build", "checked_device", "new_network"]
