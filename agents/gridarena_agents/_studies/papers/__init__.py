"""The papers' studies."""

import importlib

from gridarena_agents._studies.design import Study

NAMES = ("masking", "guidance", "representation", "full-game", "gridgames")


def find_study(name: str) -> Study:
    study: Study = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").STUDY
    return study
