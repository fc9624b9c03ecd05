"""Every benchmark, with the most important first."""

from pathlib import Path
from pkgutil import resolve_name

from figures import Benchmark

ROOT = Path(__file__).resolve().parents[1]
PUBLISHED = ROOT / "docs" / "figures"

# By name, and not imported: a benchmark's process must hold only what it measures.
USUAL = {
    "microrts-speed": "microrts_speed:SPEED",
    "grid-speed": "griddly_speed:SPEED",
    "quickstart": "win_rates:QUICKSTART",
    "training-speed": "training_speed:SPEED",
    "rush16": "win_rates:RUSH16",
    "recall": "win_rates:RECALL",
    "starting": "footprint:STARTING",
    "memory": "footprint:MEMORY",
    "forking": "forking:FORKING",
    "grid-threads": "griddly_scaling:THREADS",
    "grid-size": "griddly_scaling:SIZE",
    "old-api": "griddly_old_api:CALLS",
    "bridge": "microrts_speed:BRIDGE",
    "marshal-speed": "marshal_bot:SPEED",
    "microrts-drawing": "drawing:MICRORTS",
    "grid-drawing": "drawing:GRID",
    "sb3": "sb3_speed:SPEED",
    "cores": "training_cores:CORES",
    "ranks": "training_cores:RANKS",
}
# These are measured only when they are named.
LONG = {
    "duel": "win_rates:DUEL",
    "unseen-levels": "win_rates:UNSEEN_LEVELS",
    "hard-levels": "win_rates:HARD_LEVELS",
    "marshal": "marshal_bot:SCORES",
    "champion-open": "champion:OPEN",
    "champion-unseen": "champion:UNSEEN",
    "champion-paper": "champion:PAPER",
    "competition-league": "leagues:COMPETITION",
    "league": "leagues:ALL_BOTS",
    "entries": "entries:ENTRIES",
    "solving": "solving:SOLVING",
    "soak": "footprint:SOAK",
}
ALL = USUAL | LONG


def load(name: str) -> Benchmark:
    return resolve_name(ALL[name])
