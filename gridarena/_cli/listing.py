"""`gridarena list`."""

import importlib
from dataclasses import dataclass
from typing import Literal

import tyro

from gridarena._base.report import print_json, print_table

_CATALOGUES = {
    "games": "griddly_lite._language.catalogue",
    "maps": "gym_microrts._game.catalogue",
    "bots": "gym_microrts._play.bots",
    "recipes": "gridarena_agents._config.recipes",
}


@dataclass(frozen=True)
class Arguments:
    """List the bundled games, maps, bots and recipes."""

    kind: tyro.conf.Positional[Literal["all", "games", "maps", "bots", "recipes"]] = "all"
    json: tyro.conf.FlagCreatePairsOff[bool] = False
    """Print JSON instead of tables."""


def main(arguments: list[str]) -> int:
    chosen = tyro.cli(Arguments, args=arguments, prog="gridarena list")
    catalogues = {
        kind: importlib.import_module(module).catalogue()
        for kind, module in _CATALOGUES.items()
        if chosen.kind in ("all", kind)
    }
    if chosen.json:
        print_json(catalogues)
        return 0
    for rows in catalogues.values():
        print_table(rows)
        print()
    return 0
