"""Finds what a run goes on from, and makes sure that nothing is overwritten or mistaken."""

import contextlib
import itertools
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gridarena._base.errors import Error, InputError
from gridarena._base.files import quoted_for_shell, user_path
from gridarena_agents._config.fields import plain
from gridarena_agents._config.players import CHECKPOINT
from gridarena_agents._config.recipes import is_game, recipe_names, starting_point
from gridarena_agents._config.settings import Settings, embedded, normalized
from gridarena_agents._policies.checkpoint import Checkpoint, load_checkpoint
from gridarena_agents._policies.roster import run_folder_of
from gridarena_agents._training.run_folder import read_description, read_metrics, require_unused

RUNS = Path("runs")


@dataclass(frozen=True)
class Origin:
    """A checkpoint to go on from."""

    file: Path
    checkpoint: Checkpoint

    @classmethod
    def at(cls, path: Path) -> "Origin":
        file = path / CHECKPOINT if os.path.isdir(path) else path  # noqa: PTH112 (never raises)
        return cls(file, load_checkpoint(file))

    def is_latest_of(self, folder: Path) -> bool:
        return self.file.resolve() == (folder / CHECKPOINT).resolve()

    def history(self) -> tuple[dict[str, Any] | None, list[dict[str, float]]]:
        """The description and the metrics of its run up to it, if it lies in that run's folder."""
        folder, progress = run_folder_of(self.file), self.checkpoint.progress
        if folder is None:
            return None, []
        rows = [row for row in read_metrics(folder) if row["steps"] <= progress.steps]
        description = read_description(folder)
        if not self.is_latest_of(folder):
            if not rows or rows[-1].get("seconds") != progress.seconds:
                return None, []  # It was copied here from another run.
            resumes = [
                one for one in description["resumes"] if one.get("steps", 0) < progress.steps
            ]
            description |= {"resumes": resumes}
        return description, rows


def find_origin(
    recipe: str | os.PathLike[str] | None, out: Path | None, given: Settings
) -> tuple[Origin, Path]:
    """What to resume, and the folder to train in. Another folder than the run's own is a fork."""
    name = plain(recipe)
    path = user_path(str(name))
    is_run = name is not None and (path.suffix == ".safetensors" or os.path.isdir(path))  # noqa: PTH112 (never raises)
    if is_run and name in recipe_names():
        if out is None and os.path.isfile(Path(name, CHECKPOINT)):  # noqa: PTH113 (never raises)
            raise InputError(
                f"{name} is a recipe, and also a run's folder here. Write ./{name} for that run, "
                f"or {RUNS / name}-NUMBER for a run of the recipe."
            )
        is_run = False
    if is_run:
        origin = Origin.at(path)
    else:
        stem, settings = _recipe_to_resume(recipe, given)
        origin = Origin.at(out or _latest_run(stem))
        if recipe is not None:
            _require_unedited(name, settings, origin)
    folder = origin.file.parent if out is None or out == origin.file else out
    if not origin.is_latest_of(folder):
        source = quoted_for_shell(origin.file)
        if folder.resolve() in (
            origin.file.parent.resolve(),
            origin.file.parent.parent.resolve(),
        ) and (out is None or out == origin.file or (folder / CHECKPOINT).exists()):
            raise InputError(
                f"{origin.file} is not the latest checkpoint of a run, so going on in its folder "
                f"would replace later work. Fork it: gridarena train --resume {source} --out NEW"
            )
        require_unused(folder, f"To go on with it, give only {folder}. To fork {source}, choose")
    return origin, folder


@contextlib.contextmanager
def new_run(stem: str) -> Iterator[Path]:
    """Made at once, so that runs which start together get different numbers."""
    for number in itertools.count(max(_numbered_runs(stem), default=0) + 1):
        folder = RUNS / f"{stem}-{number}"
        try:
            folder.mkdir(parents=True)
        except OSError as error:
            if os.path.lexists(folder):
                continue
            raise Error(f"{folder}: cannot be made: {error.strerror}. Give an --out.") from None
        break
    try:
        yield folder
    finally:
        with contextlib.suppress(OSError):  # They go only if they are empty.
            folder.rmdir()
            RUNS.rmdir()


def as_stored(settings: Settings) -> Settings:
    return normalized(json.loads(json.dumps(embedded(settings))))


def _recipe_to_resume(
    recipe: str | os.PathLike[str] | None, given: Settings
) -> tuple[str, Settings]:
    try:
        return starting_point(recipe, given)
    except InputError as error:
        raise InputError(
            f"There is no run to resume: {recipe} is neither a run's folder nor a recipe. {error}"
        ) from None


def _require_unedited(name: str, recipe: Settings, origin: Origin) -> None:
    description, _ = origin.history()
    now = as_stored(recipe)
    if description and isinstance(description.get("recipe"), dict):
        then = normalized(description["recipe"])
    else:
        # The run knows only its settings, so those that a flag had set say nothing of the recipe.
        words = (description or {}).get("command", ())
        flags = {
            str(word).partition("=")[0].lstrip("-").removeprefix("no-").replace("-", "_")
            for word in words
        }
        stored = as_stored(normalized(origin.checkpoint.config))
        flags |= {"steps", "minutes"} if flags & {"steps", "minutes"} else set()
        then = {key: now[key] if key in flags else stored.get(key, now[key]) for key in now}
    # The rest of a game's recipe is our defaults, which may have changed since.
    edited = ["game"] if is_game(name) else {**then, **now}
    if changed := [key for key in edited if then.get(key) != now.get(key)]:
        folder = quoted_for_shell(origin.file.parent)
        raise InputError(
            f"{name} differs in {', '.join(changed)} from what {origin.file.parent} began with. To "
            f"go on as before: gridarena train --resume {folder}. Add flags to that to change "
            "settings (--game FILE for an edited game), or train anew without --resume."
        )


def _numbered_runs(stem: str) -> dict[int, Path]:
    prefix = stem + "-"
    names = [path.name for path in RUNS.iterdir()] if RUNS.is_dir() else []
    numbers = [name.removeprefix(prefix) for name in names if name.startswith(prefix)]
    return {int(number): RUNS / (prefix + number) for number in numbers if number.isdecimal()}


def _latest_run(stem: str) -> Path:
    if runs := _numbered_runs(stem):
        return runs[max(runs)]
    raise InputError(
        f"There is no run to resume: {RUNS}/ has no run of {stem}. Give the run's folder."
    )
