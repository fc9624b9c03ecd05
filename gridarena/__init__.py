"""What gridarena's engines share. Import an engine, such as `gym_microrts`, to get environments."""

from gridarena._errors import Error

__all__ = ["Error"]
