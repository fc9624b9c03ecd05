"""Other projects that write into the same folders as a package we need, and so break it."""

from gridarena._base.errors import Error

# By import name: the other project, the one that we need, and how to get that back.
_CLASHES = {
    "pygame": ("pygame", "pygame-ce", "pip install pygame-ce"),
    "gym_microrts": ("gym-microrts", "gridarena", "install gridarena again"),
}


def overwritten(package: str) -> Error:
    """For a package that has turned out not to be the one that was installed with gridarena."""
    other, needed, reinstall = _CLASHES[package]
    return Error(
        f"The package {package} comes from {other}, which has overwritten that of {needed}. "
        f"The two cannot share an environment. Run: pip uninstall {other} {needed}; "
        f"then {reinstall}."
    )
