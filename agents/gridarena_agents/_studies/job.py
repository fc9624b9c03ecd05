"""One condition with one seed: trains it, or goes on with it, and sums it up."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch

from gridarena._base.errors import Error, InputError, brief
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.players import CHECKPOINT
from gridarena_agents._config.settings import config_from, self_contained
from gridarena_agents._config.training import TrainConfig
from gridarena_agents._learning.acting import Agent
from gridarena_agents._learning.episodes import episode_metrics
from gridarena_agents._learning.masking import new_transform
from gridarena_agents._policies.first_episodes import first_episodes
from gridarena_agents._policies.scores import final_mean
from gridarena_agents._studies.design import FINAL, FINAL_RETURN, FINAL_SEEN, Condition, Row, Study
from gridarena_agents._studies.results import Result, thinned
from gridarena_agents._training.environments import Games
from gridarena_agents._training.loop import Hooks, run_training
from gridarena_agents._training.resuming import Origin
from gridarena_agents._training.run_folder import Run, read_description, versions
from gridarena_agents._training.train import evaluate_run
from gridarena_agents._training.trainer import Trainer

_TRIAL = "trial/"


@dataclass(frozen=True)
class Job:
    study: Study
    condition: Condition
    seed: int
    device: str = "cpu"

    @property
    def config(self) -> TrainConfig:
        """One thread: many small runs side by side are faster, and repeat on any core count."""
        return replace(self.condition.config, seed=self.seed, threads=1, device=self.device)

    @property
    def name(self) -> str:
        words = f"{self.condition.task} {self.condition.method} seed {self.seed}".replace("×", "x")
        name = re.sub(r"[^A-Za-z0-9.]+", "-", words)
        if not self.condition.evaluated:
            return name
        # A user's labels may be long, or differ only in signs or in case.
        return f"{name[-80:]}-{hashlib.sha256(ascii(words).encode()).hexdigest()[:4]}"

    @property
    def _trial(self) -> dict[str, Any] | None:
        """As it reads back from a file."""
        trial = self.condition.evaluation
        return None if trial is None else dict(json.loads(json.dumps(asdict(trial))))

    def require_same_as(self, result: Result, place: Path) -> None:
        self._require_same(self.config, result.config, result.trial, place)
        self._require_same_code(result.versions, place)

    def _require_same_code(self, then: Mapping[str, Any], place: Path) -> None:
        for what, digest in self.condition.code.items():
            if then.get(what, digest) != digest:
                raise InputError(
                    f"{place}: the {what} has changed since {self.name} was run. Results are never "
                    "mixed: undo the change, or choose another --out."
                )

    def _require_same(
        self, now: TrainConfig, then: Mapping[str, Any], trial: object, place: Path
    ) -> None:
        theirs = asdict(config_from(then, place)) | {"device": self.device, "trial": trial}
        for name, value in (asdict(now) | {"trial": self._trial}).items():
            if theirs.get(name) != value:
                raise InputError(
                    f"{place}: {self.name} was run with {name} = {brief(theirs.get(name))}, and "
                    f"would now have {brief(value)}. Results are never mixed: choose another --out."
                )

    def run(self, stopped: Callable[[], bool], study_folder: Path) -> list[Result]:
        """No results if it was stopped."""
        folder = study_folder / "runs" / self.name
        origin = Origin.at(folder) if (folder / CHECKPOINT).exists() else None
        if origin is not None:
            # A run stores the levels themselves, where a result names their generator.
            now = self_contained(self.config)
            self._require_same(now, origin.checkpoint.config, self._trial, folder)
            self._require_same_code((origin.history()[0] or {}).get("recipe") or {}, folder)
        try:
            hooks = Hooks(stopped, self._trial_if_due)
            trainer = run_training(self.config, folder, origin, hooks, self.condition.code or None)
            if trainer.finished and self.condition.evaluated:
                evaluate_run(trainer, folder)
        except Error as error:
            kind = InputError if isinstance(error, InputError) else Error
            raise kind(
                f"{self.name}: {error} With --only, the study can go on without it."
            ) from None
        return self._results(Run(folder)) if trainer.finished else []

    def _trial_if_due(self, trainer: Trainer) -> dict[str, float]:
        trial, config, steps = self.condition.evaluation, trainer.config, trainer.progress.steps
        if trial is None or config.steps is None:
            return {}
        before = steps - config.slots * config.rollout_steps
        due = steps * trial.times // config.steps != before * trial.times // config.steps
        if not (due or (trial.from_start and before == 0)):
            return {}
        changed = self_contained(replace(config, num_envs=trial.games, **trial.changes))
        if "level" in trial.changes and isinstance(changed, GridConfig):
            # A generator can make the same level from two seeds.
            seen = set(config.env_kwargs()["level"])
            changed = replace(changed, level=tuple(one for one in changed.level if one not in seen))
        seed, network = (self.seed << 40) + steps, trainer.network
        generator = torch.Generator(network.scale.device).manual_seed(seed)
        agent = Agent(
            network, new_transform(changed.masks, network.spec, changed.options), generator
        )
        by_opponent = defaultdict(list)
        with closing(Games(changed)) as games:
            for episode, _ in first_episodes(games.envs, agent, seed, trial.max_ticks):
                by_opponent[games.opponents[episode.slot]].append(episode)
        metrics = episode_metrics(by_opponent)
        return {_TRIAL + name: value for name, value in metrics.items()}

    def _results(self, run: Run) -> list[Result]:
        rows = run.metrics
        condition, cpu_seconds = self.condition, round(rows[-1]["cpu_seconds"], 1)
        if condition.evaluation is None:
            result = self._result(run, condition.method, rows, cpu_seconds)
            if scores := run.evaluation:
                result.scores[FINAL] = final_mean(scores)
                result.scores[FINAL_RETURN] = final_mean(scores, "mean_reward")
                if (seen := [one for one in scores if not one.get("held_out")]) != scores:
                    result.scores[FINAL_SEEN] = final_mean(seen)
            return [result]
        trials = [
            {name: row[name] for name in ("steps", "seconds", "cpu_seconds")} | tried
            for row in rows
            if (tried := {k.removeprefix(_TRIAL): v for k, v in row.items() if _TRIAL in k})
        ]
        if condition.evaluation.method is None:
            return [self._result(run, condition.method, trials, cpu_seconds)]
        return [
            self._result(run, condition.method, rows, cpu_seconds),
            self._result(run, condition.evaluation.method, trials, 0.0),
        ]

    def _result(self, run: Run, method: str, rows: Sequence[Row], cpu_seconds: float) -> Result:
        curves = thinned(rows, ["cpu_seconds", *(plot.metric for plot in self.study.plots)])
        identity = self.condition.task, method, self.seed
        scores = self.study.scores(rows)
        made_by = versions() | _processor(run) | dict(self.condition.code)
        made_with = asdict(self.config), made_by, self._trial
        return Result(*identity, scores, curves, cpu_seconds, *made_with)


def _processor(run: Run) -> dict[str, str]:
    """Empty if the run has been moved between machines, so that its times are of neither."""
    description = read_description(run.folder)
    name = description.get("processor")
    stayed = all(one.get("processor") == name for one in description["resumes"])
    return {"processor": name} if name and stayed else {}
