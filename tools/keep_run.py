"""Keeps a finished run of the champion recipe: its policy alone, and its learning curve.

python tools/keep_run.py runs/champion-1 --ship
"""

import json
import statistics
from dataclasses import replace
from pathlib import Path

import numpy as np
import tyro
from matplotlib.figure import Figure

from gridarena_agents._config.players import CHAMPION_FILE
from gridarena_agents._policies.checkpoint import load_checkpoint

PAGE_FOLDER = Path(__file__).parent.with_name("docs") / "champion"
CURVES = PAGE_FOLDER / "curves.json"
BOTS = ("workerRushAI", "lightRushAI", "coacAI", "mayari", "marshal")
POINTS = 40


def curve(run: Path) -> dict[str, list[float]]:
    rows = [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]
    # While the teacher plays, the wins are partly its own.
    rows = [row for row in rows if "agreement" not in row]
    parts = np.array_split(np.array(rows), POINTS)
    return {
        "minutes": [round(part[-1]["seconds"] / 60, 1) for part in parts],
        **{bot: [round(mean_over_groups(part[-1], bot), 3) for part in parts] for bot in BOTS},
    }


def mean_over_groups(row: dict[str, float], bot: str) -> float:
    return statistics.fmean(rate for name, rate in row.items() if name.endswith(f"/{bot}"))


def draw(curves: dict[str, dict[str, list[float]]]) -> None:
    figure = Figure((8, 3.2), layout="constrained")
    panels = figure.subplots(1, len(curves), sharey=True, squeeze=False)[0]
    for axes, (seed, columns) in zip(panels, sorted(curves.items()), strict=True):
        for bot in BOTS:
            axes.plot(columns["minutes"], columns[bot], label=bot)
        axes.set(title=f"Seed {seed}", xlabel="minutes", xlim=(0, None), ylim=(0, 1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    panels[0].set_ylabel("Win rate in training")
    figure.legend(handles=panels[0].lines, loc="outside lower center", ncols=5, frameon=False)
    figure.savefig(PAGE_FOLDER / "curves.png", dpi=90)


def main(run: tyro.conf.Positional[Path], ship: bool = False) -> None:
    """
    Args:
        ship: Make it the package's champion. Otherwise it is kept beside the card.
    """
    whole = load_checkpoint(run)
    seed = whole.config["seed"]
    policy = replace(whole, optimizer={}, helpers={})
    policy.save(CHAMPION_FILE if ship else PAGE_FOLDER / f"seed-{seed}.safetensors")
    curves = json.loads(CURVES.read_text()) if CURVES.exists() else {}
    curves[str(seed)] = curve(run)
    CURVES.write_text(json.dumps(curves) + "\n")
    draw(curves)


if __name__ == "__main__":
    tyro.cli(main)
