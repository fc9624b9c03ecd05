"""One setting with one seed: trains it, or goes on with it, and sums it up."""

import json
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from gridarena._base.errors import Error, InputError
from gridarena_agents._config import TrainConfig, config_from
from gridarena_agents._policies.checkpoint import FILE_NAME, load_checkpoint
from gridarena_agents._studies.design import Condition, Row, Study
from gridarena_agents._studies.evaluations import play_episodes
from gridarena_agents._studies.results import Result, thinned
from gridarena_agents._training.loop import train
from gridarena_agents._training.run_folder import read_metrics, versions
from gridarena_agents._training.trainer import Trainer

_TRIAL = "trial/"


@dataclass(frozen=True)
class Job:
    study: Study
    setting: Condition
    seed: int
    device: str = "cpu"

    @property
    def config(self) -> TrainConfig:
        """One thread: many small runs side by side are faster, and repeat on any core count."""
        return replace(self.setting.config, seed=self.seed, threads=1, device=self.device)

    @property
    def name(self) -> str:
        words = f"{self.setting.task} {self.setting.method} seed {self.seed}".replace("×", "x")
        return re.sub(r"[^A-Za-z0-9.]+", "-", words)

    @property
    def _trial(self) -> dict[str, Any] | None:
        """As it reads back from a file."""
        trial = self.setting.trial
        return None if trial is None else dict(json.loads(json.dumps(asdict(trial))))

    def require_same_as(self, result: Result, place: Path) -> None:
        self._require_same(result.config, result.trial, place)

    def _require_same(self, config: Mapping[str, Any], trial: object, place: Path) -> None:
        theirs = asdict(config_from(config, place)) | {"device": self.device, "trial": trial}
        for name, value in (asdict(self.config) | {"trial": self._trial}).items():
            if theirs.get(name) != value:
                raise InputError(
                    f"{place}: {self.name} was run with {name} = {theirs.get(name)!r}, and would "
                    f"now have {value!r}. Results are never mixed: choose another --out."
                )

    def run(self, stopped: Callable[[], bool], study_folder: Path) -> list[Result]:
        """No results if it was stopped."""
        folder = study_folder / "runs" / self.name
        resumed = load_checkpoint(folder) if (folder / FILE_NAME).exists() else None
        if resumed is not None:
            self._require_same(resumed.config, self._trial, folder)
        elif folder.is_dir():
            shutil.rmtree(folder)  # Killed before the checkpoint of its untrained network.
        try:
            trainer = train(
                self.config, folder, resumed, measure=self._trial_if_due, stopped=stopped
            )
        except Error as error:
            kind = InputError if isinstance(error, InputError) else Error
            raise kind(
                f"{self.name}: {error} With --only, the study can go on without it."
            ) from None
        return self._results(read_metrics(folder)) if trainer.finished else []

    def _trial_if_due(self, trainer: Trainer) -> dict[str, float]:
        trial, config, steps = self.setting.trial, trainer.config, trainer.progress.steps
        if trial is None or config.steps is None:
            return {}
        before = steps - config.slots * config.rollout_steps
        due = steps * trial.times // config.steps != before * trial.times // config.steps
        if not (due or (trial.from_start and before == 0)):
            return {}
        changed = replace(config, num_envs=trial.games, **trial.changes)
        metrics = play_episodes(
            trainer.network, changed, (self.seed << 40) + steps, trial.max_ticks
        )
        return {_TRIAL + name: value for name, value in metrics.items()}

    def _results(self, rows: list[dict[str, float]]) -> list[Result]:
        setting, cpu_seconds = self.setting, round(rows[-1]["cpu_seconds"], 1)
        if setting.trial is None:
            return [self._result(setting.method, rows, cpu_seconds)]
        trials = [
            {name: row[name] for name in ("steps", "seconds")} | tried
            for row in rows
            if (tried := {k.removeprefix(_TRIAL): v for k, v in row.items() if _TRIAL in k})
        ]
        if setting.trial.method is None:
            return [self._result(setting.method, trials, cpu_seconds)]
        return [
            self._result(setting.method, rows, cpu_seconds),
            self._result(setting.trial.method, trials, 0.0),
        ]

    def _result(self, method: str, rows: Sequence[Row], cpu_seconds: float) -> Result:
        curves = thinned(rows, [plot.metric for plot in self.study.plots])
        identity = self.setting.task, method, self.seed
        scores = self.study.scores(rows)
        made_with = asdict(self.config), versions(), self._trial
        return Result(*identity, scores, curves, cpu_seconds, *made_with)
