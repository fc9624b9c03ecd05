"""What every Gymnasium view of a batch has in common: its lock, rendering and snapshots."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from gridarena._adapters.forking import Games, chosen_games, load
from gridarena._base.errors import Error, InputError, brief, unknown_name, whole_number
from gridarena._core.batch import Array, Batch
from gridarena._core.game_states import GameStates
from gridarena._core.recorder import driver_of

if TYPE_CHECKING:
    from gridarena._viewer.display import Window

State = TypeVar("State")
"""The engine's `GameState`."""


class ResetNeededError(Error, ResetNeeded):
    """The call makes no sense before a `reset`."""


_Adapter = TypeVar("_Adapter", bound="BatchAdapter")
_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def changes_games(
    method: Callable[Concatenate[_Adapter, _Parameters], _Result],
) -> Callable[Concatenate[_Adapter, _Parameters], _Result]:
    """Runs the method through `BatchAdapter._alone`. `step` calls that itself, which is faster."""

    @wraps(method)
    def guarded(
        self: _Adapter, /, *args: _Parameters.args, **kwargs: _Parameters.kwargs
    ) -> _Result:
        return self._alone(lambda _: method(self, *args, **kwargs), None)

    return guarded


class BatchAdapter:
    metadata: dict[str, Any]
    """Gymnasium's description of the environment, with its render modes and frame rate."""
    render_mode: str | None
    """What `render` does: `"human"`, `"rgb_array"`, `"ansi"`, or None for nothing."""

    def __init__(self, batch: Batch, common: Mapping[str, Any]) -> None:
        self.render_mode = common["render_mode"]
        self._batch = batch
        self._driver = driver_of(batch, common["record"])
        self._window: Window | None = None
        self._changing = self._close_pending = False
        self._changes = 0

    def get_state(self, game: int | None = None) -> bytes:
        """Return a snapshot of all the games, from which `set_state` continues exactly.

        It includes the random streams and the built-in bots' memories, but not a Python policy's or
        a competition bot's. With `game`, the snapshot is of that game alone, and fits any
        environment with the same rules and board size.
        """
        with self._batch.lock:
            batch = self._running_batch("get_state")
            if game is None:
                return batch.get_state()
            return batch.get_game(whole_number("game", game, 0, batch.num_games - 1))

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_window": None, "_changing": False, "_close_pending": False}

    def _alone(self, change: Callable[[Any], _Result], argument: object) -> _Result:
        """Makes a change while calls from other threads wait.

        The same thread can call in too, from an opponent's policy or a signal handler. It may then
        read; its `close` takes effect when the change ends; and any other change is refused.
        """
        lock = self._batch.lock
        if lock.has_waiter or not lock.acquire(False):  # As `with` does, without its extra call.
            lock.wait()
        if self._changing:
            lock.release()
            raise Error(
                f"{self._batch.env_id}: it cannot be stepped, reset or loaded from inside one of "
                "its own calls. To look ahead, use a second environment."
            )
        try:
            self._changing = True
            self._changes += 1
            return change(argument)
        finally:
            self._changing = False
            try:
                if self._close_pending:
                    self._release()
            finally:
                lock.release()

    def _load(self, state: bytes, games: Games, seed: int | None) -> NDArray[np.bool_]:
        """Returns which games it loaded."""
        chosen = chosen_games(games, self._batch.num_games)
        if not chosen.all():
            self._running_batch("set_state on some games")
        load(self._batch, self._driver, state, chosen, seed)
        return chosen

    def _reset_options(self, options: object, *also: str) -> dict[str, Any]:
        """Those that are not None. `also` are keys that the adapter itself obeys."""
        if options is None:
            return {}
        if not isinstance(options, Mapping):
            raise InputError(f"The options of reset must be a dict, not {brief(options)}.")
        known = [*self._batch.reset_options, *also]
        for key in options:
            if key not in known:
                raise unknown_name("option of reset", key, known, place=self._batch.env_id)
        return {key: value for key, value in options.items() if value is not None}

    def _running_batch(self, call: str) -> Batch:
        if not self._batch.running:
            raise ResetNeededError(f"{self._batch.env_id}: call reset() before {call}().")
        return self._batch

    def _render_game(self, game: int) -> Array | str:
        with self._batch.lock:
            batch = self._running_batch("render")
            return batch.describe(game) if self.render_mode == "ansi" else batch.draw(game)

    def _update_window(self) -> None:
        from gridarena._viewer.display import Window

        with self._batch.lock:
            frame = self._running_batch("render").draw(0)
        if self._window is None:
            size = (frame.shape[1], frame.shape[0])
            self._window = Window(self._batch.env_id, self.metadata["render_fps"], size)
        self._window.show(frame)

    def _release(self) -> None:
        with self._batch.lock:
            self._close_pending = self._changing
            if self._changing:
                return
            if self._window is not None:
                self._window.close()
                self._window = None
            self._driver.close()


def game_states_of(env: BatchAdapter) -> GameStates:
    changes = env._changes

    def read(slot: int) -> Any:
        with env._batch.lock:
            batch = env._running_batch("game_states")
            # Otherwise "before" and "after" a step would silently be the same.
            if changes != env._changes:
                raise Error(
                    f"{batch.env_id}: these game_states are from before the last step or reset. "
                    "Read envs.game_states again, or keep them with list(envs.game_states)."
                )
            return batch.game_state(slot)

    return GameStates(env._batch.num_slots, read, env)
