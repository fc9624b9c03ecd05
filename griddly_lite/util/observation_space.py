"""The old API's observation space for several players."""

from griddly_lite._legacy.spaces import MultiAgentObservationSpace

__all__ = ["MultiAgentObservationSpace"]
