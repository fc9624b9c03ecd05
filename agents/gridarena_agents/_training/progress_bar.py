"""Shows a run's speed, time left and win rate: as a bar in a terminal, and as lines in a log."""

from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

_SECONDS_BETWEEN_LINES = 10


class ProgressBar:
    def __init__(self, fraction_done: float, seconds: float, quiet: bool) -> None:
        self._console = Console(stderr=True, quiet=quiet)
        columns = BarColumn(bar_width=20), TaskProgressColumn(), TextColumn("{task.description}")
        self._bar = Progress(
            *columns,
            console=self._console,
            auto_refresh=False,
            disable=quiet or not self._console.is_terminal,
        )
        self._task = self._bar.add_task("starting", total=1)
        self._first = fraction_done, seconds
        self._next_line = seconds
        self._bar.start()

    def update(self, fraction_done: float, metrics: dict[str, float]) -> None:
        fraction_done, seconds = min(1.0, fraction_done), metrics["seconds"]
        pace = (seconds - self._first[1]) / max(1e-12, fraction_done - self._first[0])
        left = timedelta(seconds=min(round(pace * (1 - fraction_done)), 10**9))
        wins = f"{metrics['win_rate']:.0%}" if "win_rate" in metrics else "–"
        text = f"{metrics['steps_per_second']:,.0f} steps/s, {left} left, win rate {wins}"
        text += " with the teacher's help" * ("agreement" in metrics)
        self._bar.update(self._task, completed=fraction_done, description=text, refresh=True)
        if not self._console.is_terminal and seconds >= self._next_line:
            self._next_line = seconds + _SECONDS_BETWEEN_LINES
            self._console.out(f"{fraction_done:4.0%} {text}")

    def close(self) -> None:
        self._bar.stop()
