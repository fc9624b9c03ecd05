"""Gym-µRTS's own classes, for scripts that were written against it."""

from functools import partial
from typing import TYPE_CHECKING

from gym_microrts.envs._early import refuse_attribute

__all__: list[str] = []

if not TYPE_CHECKING:
    __getattr__ = partial(refuse_attribute, __name__)
