"""`gridarena list`."""

import importlib
from dataclasses import dataclass
from typing import Literal

import tyro

from gridarena._base.flags import parse
from gridarena._base.report import print_json, print_table
from gridarena._core.registry import engines


@dataclass(frozen=True)
class Arguments:
    """List the bundled games, maps, bots and recipes."""

    kind: tyro.conf.Positional[Literal["all", "games", "maps", "bots", "recipes"]] = "all"
    """What to list."""
    json: tyro.conf.FlagCreatePairsOff[bool] = False
    """Print JSON instead of tables."""


def main(arguments: list[str]) -> int:
    chosen = parse(Arguments, arguments, "list")
    readers = {kind: read for engine in engines() for kind, read in engine.catalogues.items()}
    readers["recipes"] = _recipes
    catalogues = {kind: read() for kind, read in readers.items() if chosen.kind in ("all", kind)}
    if chosen.json:
        print_json(catalogues)
        return 0
    for rows in catalogues.values():
        print_table(rows)
        print()
    return 0


def _recipes() -> list[dict[str, object]]:
    """The agents lie above this package, so like their commands they are imported by name."""
    recipes = importlib.import_module("gridarena_agents._config.recipes")
    return list(recipes.catalogue())
