"""Measures benchmarks, saves their results in docs/figures, and fills the manual from them.

If it is stopped, the same command goes on from the last finished case.
"""

import json
import multiprocessing
import platform
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from itertools import repeat
from pathlib import Path
from typing import Any, Literal

import psutil
import tyro

from catalogue import ALL, PUBLISHED, ROOT, USUAL, load
from figures import Benchmark, hardware
from fill import fill, section
from gridarena._base.files import write_atomically
from gridarena._base.machine import usable_cores

UNFINISHED = ROOT / "build" / "figures"

Mode = Literal["publish", "print", "quick"]


def conditions(name: str) -> dict[str, Any]:
    def first_line(*command: str) -> str:
        return subprocess.check_output(command, cwd=ROOT, text=True).splitlines()[0]

    software = {"system": platform.system(), "python": platform.python_version()}
    software |= {one: version(one) for one in ("numba", "numpy", "torch")}
    return {
        "command": f"python benchmarks/measure.py {name}",
        "hardware": hardware(),
        "software": software | {"java": first_line("java", "--version")},
        "commit": first_line("git", "rev-parse", "--short", "HEAD"),
    }


def wait_until_quiet() -> None:
    """Until the two cores that a benchmark may use are nearly idle."""

    def is_busy() -> bool:
        idle_cores = psutil.cpu_count() * (1 - psutil.cpu_percent(0.5) / 100)
        return idle_cores < min(2, usable_cores()) - 0.3

    if is_busy():
        print("Waiting for the machine's other work to end.", file=sys.stderr)
        while is_busy():
            pass


def save(file: Path, record: dict[str, Any]) -> None:
    """With a line for each case, so that a diff can be read."""
    head = json.dumps({key: one for key, one in record.items() if key != "results"})[:-1]
    cases = (json.dumps({case: one})[1:-1] for case, one in record["results"].items())
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, (head + ', "results": {\n' + ",\n".join(cases) + "\n}}\n").encode())


def results_of(benchmark: Benchmark, cases: list[str], mode: Mode) -> Iterator[Any]:
    if not benchmark.timed:
        with ProcessPoolExecutor(usable_cores(), multiprocessing.get_context("spawn")) as pool:
            yield from pool.map(benchmark.measure, cases, repeat(mode == "quick"))
        return
    for case in cases:
        if mode == "publish":
            wait_until_quiet()
        yield benchmark.measure(case, mode == "quick")


def measure(name: str, mode: Mode) -> None:
    benchmark, record = load(name), conditions(name) | {"results": {}}
    file, quick = UNFINISHED / mode / f"{name}.json", mode == "quick"
    # Results from another machine or commit are not mixed with new ones.
    if file.exists() and (saved := json.loads(file.read_bytes())) | {"results": {}} == record:
        record = saved
    cases = list(benchmark.cases())
    cases = cases[:1] + cases[1:][-1:] if quick else cases
    missing = [case for case in cases if case not in record["results"]]
    for case, result in zip(missing, results_of(benchmark, missing, mode), strict=True):
        print(f"{time.strftime('%X')} {name}: {case}", file=sys.stderr)
        record["results"][case] = result
        save(file, record)
    print(f"\n{section(name, record)}\n")
    if benchmark.headline:
        print(f"{benchmark.headline(record['results'], record['hardware'])}\n")
    if mode == "publish":
        save(PUBLISHED / f"{name}.json", record)
        fill()
    file.unlink()


def main(names: tyro.conf.Positional[tuple[str, ...]] = (), mode: Mode = "publish") -> None:
    """
    Args:
        names: The benchmarks to measure. Default: the usual ones that have no results yet.
        mode: With print, nothing is published. Nor is it with quick, which only tries the first
            and the last case at their tiniest size.
    """
    if unknown := [name for name in names if name not in ALL]:
        raise SystemExit(f"There is no benchmark {unknown[0]}. Choose from: {', '.join(ALL)}.")
    missing = [name for name in USUAL if not (PUBLISHED / f"{name}.json").exists()]
    if not (names or missing):
        print("Nothing is missing. To measure a benchmark again, name it.")
    failed = []
    for name in names or missing:
        spawn = multiprocessing.get_context("spawn")
        process = spawn.Process(target=measure, args=(name, mode))
        process.start()
        process.join()
        if process.exitcode:
            failed.append(name)
    if failed:
        raise SystemExit(f"These have failed, with the errors above: {' '.join(failed)}")


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
