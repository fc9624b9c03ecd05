"""Runs a study's jobs, and keeps each result as it comes."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from gridarena_agents._parallel.folder_lock import locked
from gridarena_agents._parallel.pool import outcomes
from gridarena_agents._parallel.stopping import stop_requests
from gridarena_agents._studies.design import Condition
from gridarena_agents._studies.job import Job
from gridarena_agents._studies.results import FILE_NAME, read_results, write_results


def run_jobs(
    jobs: Sequence[Job], conditions: Sequence[Condition], folder: Path, workers: int
) -> bool:
    """Those that have no result yet. Returns whether all have one now."""
    with locked(folder / "runs"), stop_requests() as stop:
        results = read_results(folder)
        stored = {(one.task, one.method, one.seed): one for one in results}
        # All of them, and not only those of today's jobs, for they will share a table.
        by_name = {(one.task, one.method): one for one in conditions}
        for result in results:
            if condition := by_name.get((result.task, result.method)):
                job = replace(jobs[0], condition=condition, seed=result.seed)
                job.require_same_as(result, folder / FILE_NAME)
        left = [
            one
            for one in jobs
            if (one.condition.task, one.condition.method, one.seed) not in stored
        ]
        finished = len(jobs) - len(left)
        print(f"{folder}: {len(left)} of {len(jobs)} runs to go.", file=sys.stderr, flush=True)
        for job, made in outcomes(partial(Job.run, study_folder=folder), left, workers, stop):
            if made:
                stored |= {(one.task, one.method, one.seed): one for one in made}
                write_results(folder, stored.values())
                finished += 1
                took = f"{made[0].curves['seconds'][-1]:.0f} s"
                print(f"{finished}/{len(jobs)} {job.name}, {took}", file=sys.stderr, flush=True)
    return finished == len(jobs)
