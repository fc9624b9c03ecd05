"""Interquartile means with stratified bootstrap intervals (Agarwal et al. 2021)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from gridarena._core.batch import Array


class Estimate(NamedTuple):
    iqm: Array
    low: Array
    high: Array


def estimate(by_task: Sequence[ArrayLike], resamples: int = 50_000) -> Estimate:
    """Each task has an array with its runs along the last axis. The interval is of 95%.

    Runs are drawn with replacement within each task, and tasks are not resampled.
    """
    samples = [np.asarray(runs, float) for runs in by_task]
    random = np.random.default_rng(0)
    drawn = [
        runs[..., random.integers(runs.shape[-1], size=(resamples, runs.shape[-1]))]
        for runs in samples
    ]
    low, high = np.percentile(_iqm(drawn), [2.5, 97.5], axis=-1)
    return Estimate(_iqm(samples), low, high)


def _iqm(samples: Sequence[Array]) -> Array:
    return np.asarray(stats.trim_mean(np.concatenate(samples, axis=-1), 0.25, axis=-1))
