"""When a game gets machine code of its own.

Compiling takes a second or two, so a game starts in the interpreter, and is compiled only once the
interpreter has spent about as long on it. Both give the same results.
"""

import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numba

from griddly_lite._compiler.plan import Plan
from griddly_lite._kernel import entry

if TYPE_CHECKING:
    from griddly_lite._specialiser.native import NativeFunction

WARM_UP_SECONDS = 1.0
_FEWEST_GAMES = 16
"""With fewer, a step is mostly Python."""
_MOST_WORDS = 50_000
_FIXED_WIDTHS = "programs worlds actions pictures tables joint_masks component_masks".split()  # noqa: SIM905


class Specialisation:
    """Of `entry.work`, for all the batches of a process that have one plan."""

    def __init__(self) -> None:
        self.seconds_interpreted = 0.0
        self._function: NativeFunction | None = None
        self._is_tried = False

    @property
    def is_due(self) -> bool:
        return self._is_tried or self.seconds_interpreted >= WARM_UP_SECONDS

    def compile(self, plan: Plan, arguments: Sequence[Any]) -> "NativeFunction | None":
        """For arguments like these. None if the game has to stay in the interpreter."""
        from griddly_lite._specialiser.native import NativeFunction, TooLargeError

        if not self._is_tried:
            blocks = plan.program, plan.world
            try:
                self._function = NativeFunction(entry.work, *blocks, arguments, _FIXED_WIDTHS)
            except TooLargeError:
                pass
            except Exception as error:  # it must not cost anybody a training run
                warnings.warn(
                    f"{plan.game.file_name} could not be compiled ({error!r}), so it goes on in "
                    "the interpreter, which gives the same results more slowly. Please report it.",
                    RuntimeWarning,
                    stacklevel=1,
                )
            self._is_tried = True
        return self._function


def specialisation_for(plan: Plan, games: int, action_length: int) -> Specialisation | None:
    is_debugged = numba.config.DISABLE_JIT or numba.config.BOUNDSCHECK
    if is_debugged or games < _FEWEST_GAMES or len(plan.program.words) > _MOST_WORDS:
        return None
    words = plan.program.words.tobytes(), plan.world.words.tobytes()
    return _shared_by(*words, plan.view.shape, action_length)


@lru_cache(maxsize=64)
def _shared_by(*_: object) -> Specialisation:
    return Specialisation()
