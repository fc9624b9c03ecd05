"""A replay as the steps that an environment would have given."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from gridarena._base.errors import InputError
from gridarena._core.batch import Array
from gridarena._core.engine import Reenactment
from gridarena._core.registry import engine_named
from gridarena._core.replay_file import Fields, damaged, read_replay


class Transition(NamedTuple):
    """One step of one player in a replay. Its arrays are copies, which you may keep."""

    observation: Array
    """What the player saw before acting."""
    action_mask: Array
    """The actions that were legal then."""
    action: Array
    """What the player did. In µRTS, components that had no effect are 0."""
    reward: float
    """The step's reward, under the options given to `transitions`."""
    next_observation: Array
    """What the player saw afterwards."""
    terminated: bool
    """Whether the game ended by its rules."""
    truncated: bool
    """Whether the game ran out of time."""
    info: dict[str, Any]
    """The info that came with `next_observation`."""


def read_transitions(path: Path, player: int, options: dict[str, Any]) -> Iterator[Transition]:
    """A bad file, player or option is refused at once. The steps are played as they are read."""
    engine, fields = read_replay(path)
    try:
        reenactment = engine_named(engine).reenact(Fields(fields), player, options)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    return _steps(reenactment, path)


def _steps(reenactment: Reenactment, path: Path) -> Iterator[Transition]:
    batch, slot, actions = reenactment
    with closing(batch):
        observation, mask = batch.observations[slot].copy(), batch.infos["action_mask"][slot].copy()
        try:
            for action in actions:
                following = batch.observations[slot]
                info = {key: values[slot].copy() for key, values in batch.infos.items()}
                reward = float(batch.rewards[slot])
                ends = bool(batch.terminated[slot]), bool(batch.truncated[slot])
                yield Transition(observation, mask, action, reward, following.copy(), *ends, info)
                observation, mask = following.copy(), batch.infos["action_mask"][slot].copy()
        except InputError as error:
            raise damaged(path, str(error)) from None
