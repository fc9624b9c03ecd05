"""What every Gymnasium view of a batch has in common: rendering, snapshots and closing."""

from typing import TYPE_CHECKING, Any

from gymnasium.error import ResetNeeded

from gridarena._base.errors import Error, one_of
from gridarena._core.batch import Array, Batch
from gridarena._core.recorder import Record, driver_of

if TYPE_CHECKING:
    from gridarena._viewer.display import Window

RENDER_MODES = ("human", "rgb_array", "ansi")
VECTOR_OPTIONS = ("autoreset_mode", "threads", "copy")


class ResetNeededError(Error, ResetNeeded):
    """The call makes no sense before a `reset`."""


class BatchAdapter:
    metadata: dict[str, Any]
    render_mode: str | None

    def __init__(self, batch: Batch, render_mode: str | None, record: Record = None) -> None:
        if render_mode is not None:
            one_of("render_mode", render_mode, RENDER_MODES)
        self.render_mode = render_mode
        self._batch = batch
        self._driver = driver_of(batch, record)
        self._window: Window | None = None

    def get_state(self) -> bytes:
        """A snapshot from which `set_state` continues exactly, random streams and bots included."""
        return self._running_batch("get_state").get_state()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_window": None}

    def _running_batch(self, call: str) -> Batch:
        if not self._batch.running:
            raise ResetNeededError(f"{self._batch.env_id}: call reset() before {call}().")
        return self._batch

    def _render_game(self, game: int) -> Array | str:
        batch = self._running_batch("render")
        return batch.describe(game) if self.render_mode == "ansi" else batch.draw(game)

    def _update_window(self) -> None:
        from gridarena._viewer.display import Window

        frame = self._running_batch("render").draw(0)
        if self._window is None:
            size = (frame.shape[1], frame.shape[0])
            self._window = Window(self._batch.env_id, self.metadata["render_fps"], size)
        self._window.show(frame)

    def _release(self) -> None:
        if self._window is not None:
            self._window.close()
            self._window = None
        self._driver.close()
