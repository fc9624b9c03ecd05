"""The `GDY-…-v0` ids. They go into Gymnasium's registry, and old Gym's if that is installed."""

import importlib
import os
from typing import Any

import gymnasium

from gridarena._base.errors import InputError
from griddly_lite._language.originals import GAME_PATHS
from griddly_lite.gd import ObserverType

_ENTRY_POINT = "griddly_lite._legacy.wrapper:GymWrapper"
# Either library's own wrappers would expect five values from `step`.
_NO_WRAPPERS: dict[str, Any] = {"order_enforce": False, "disable_env_checker": True}


class GymWrapperFactory:
    """Registers games as ids that make a `GymWrapper`, as Griddly's factory does."""

    def build_gym_from_yaml(
        self,
        environment_name: str,
        yaml_file: str | os.PathLike[str],
        global_observer_type: object = ObserverType.SPRITE_2D,
        player_observer_type: object = ObserverType.SPRITE_2D,
        level: int | None = None,
        max_steps: int | None = None,
    ) -> None:
        """Register the game in a file as `GDY-<environment_name>-v0`."""
        observers = global_observer_type, player_observer_type
        _register(
            environment_name, *observers, yaml_file=yaml_file, level=level, max_steps=max_steps
        )

    def build_gym_from_yaml_string(
        self,
        environment_name: str,
        yaml_string: str,
        global_observer_type: object = ObserverType.SPRITE_2D,
        player_observer_type: object = ObserverType.SPRITE_2D,
        level: int | None = None,
        max_steps: int | None = None,
    ) -> None:
        """Register the game in a YAML string as `GDY-<environment_name>-v0`."""
        observers = global_observer_type, player_observer_type
        game = {"yaml_string": yaml_string, "level": level, "max_steps": max_steps}
        _register(environment_name, *observers, **game)


def register_originals() -> None:
    for name, path in GAME_PATHS.items():
        GymWrapperFactory().build_gym_from_yaml(name, path, level=0)


def _register(name: str, global_observer: object, player_observer: object, **game: Any) -> None:
    env_id = f"GDY-{name}-v0"
    kwargs = {
        "global_observer_type": global_observer,
        "player_observer_type": player_observer,
        **game,
    }
    try:
        gymnasium.register(env_id, _ENTRY_POINT, kwargs=kwargs, **_NO_WRAPPERS)
    except gymnasium.error.Error:
        raise InputError(
            f"{env_id!r} cannot be an id. Use letters, digits, dots and dashes in the name."
        ) from None
    if (old := old_gym()) is not None:
        known = old.envs.registration.EnvSpec.__init__.__code__.co_varnames
        options = {key: value for key, value in _NO_WRAPPERS.items() if key in known}
        old.register(env_id, entry_point=_ENTRY_POINT, kwargs=kwargs, **options)


def old_gym() -> Any:
    try:
        module = importlib.import_module("gym")
    except Exception:  # it is not installed, or does not work with this NumPy
        return None
    return module if module is not gymnasium and hasattr(module, "register") else None
