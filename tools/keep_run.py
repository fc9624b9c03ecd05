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
BOTS = ("workerRushAI", "lightRushAI", "heavyRushAI", "coacAI", "marshal")
POINTS = 40
# So that the agent's own environment opens without the competition bots.
USUAL_GAME = {"map": ["basesWorkers16x16"], "opponent": ["lightRushAI"], "max_steps": 4000}


def curve(run):
    rows = [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]
    # While the teacher plays, the wins are partly its own.
    rows = [row for row in rows if "agreement" not in row]
    rows = [row for row in rows if all(f"win_rate/{bot}" in row for bot in BOTS)]
    parts = np.array_split(np.array(rows), POINTS)
    columns = {"minutes": ("seconds", 60), **{bot: (f"win_rate/{bot}", 1) for bot in BOTS}}
    return {
        name: [round(statistics.fmean(row[key] for row in part) / unit, 3) for part in parts]
        for name, (key, unit) in columns.items()
    }


def draw(curves):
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


def main(run: tyro.conf.Positional[Path], ship: bool = False):
    """
    Args:
        ship: Make it the package's champion. Otherwise it is kept beside the card.
    """
    whole = load_checkpoint(run)
    seed = whole.config["seed"]
    policy = replace(whole, env_kwargs=whole.env_kwargs | USUAL_GAME, optimizer={}, helpers={})
    policy.save(CHAMPION_FILE if ship else PAGE_FOLDER / f"seed-{seed}.safetensors")
    curves = json.loads(CURVES.read_text()) if CURVES.exists() else {}
    curves[str(seed)] = curve(run)
    CURVES.write_text(json.dumps(curves) + "\n")
    draw(curves)


if __name__ == "__main__":
    tyro.cli(main)
