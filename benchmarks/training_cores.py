"""What training gains from a second core: by overlap, and by a second rank."""

import re
import tempfile
from functools import partial

from catalogue import ROOT
from figures import Benchmark, Rounds, beside_first, take_turns
from training_runs import TINY, output_of, train

ROUNDS, STEPS = 3, 250_000


def speed(arguments: str, quick: bool, cores: int = 2, ranks: int = 1) -> float:
    """Steps a second, without the first third of the run, in which Java compiles."""
    size = TINY if quick else f"--steps {STEPS}"
    metrics, _ = train(f"{arguments} {size} --seed 1 --eval-games 0", cores, ranks)
    first, last = metrics[len(metrics) // 3], metrics[-1]
    return (last["steps"] - first["steps"]) / (last["seconds"] - first["seconds"])


def one_file(quick: bool) -> float:
    """The same, from the steps and the mean speed that the example prints after each update."""
    size = "--steps 512 --num-envs 16 --rollout-steps 8" if quick else f"--steps {STEPS}"
    with tempfile.TemporaryDirectory() as folder:
        output = output_of([ROOT / "examples" / "single_file_ppo.py", *size.split()], folder)
    found = re.findall(r"(\d+) steps +(\d+) steps/s", output.replace(",", ""))
    rows = [(int(steps), int(steps) / int(mean)) for steps, mean in found]
    (steps, seconds), (all_steps, all_seconds) = rows[len(rows) // 3], rows[-1]
    return (all_steps - steps) / (all_seconds - seconds)


def cores(recipe: str, quick: bool) -> Rounds:
    sides = {
        "One core": partial(speed, recipe, quick, cores=1),
        "Two cores": partial(speed, recipe, quick),
        "Two cores, `--no-overlap`": partial(speed, f"{recipe} --no-overlap", quick),
        "Two cores, the one-file PPO": partial(one_file, quick),
    }
    return take_turns(sides, 1 if quick else ROUNDS)


def ranks(recipe: str, quick: bool) -> Rounds:
    run = partial(speed, f"{recipe} --threads 1", quick)
    sides = {"One rank": partial(run, cores=1), "Two ranks": partial(run, ranks=2)}
    return take_turns(sides, 1 if quick else ROUNDS)


CORES = Benchmark(lambda: ["quickstart"], cores, partial(beside_first, "Steps/s"))
RANKS = Benchmark(lambda: ["rush16"], ranks, partial(beside_first, "Steps/s"))
