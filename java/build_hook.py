"""Hatchling's hook: compiles the engine with the JDK alone, so that pip needs no Gradle."""

from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EngineHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        run_path(str(Path(self.root, "java", "build_jar.py")))["build_jar"]()
        # An editable install reads the jar and the maps where they lie in the checkout.
        if version != "editable":
            build_data["artifacts"].append("gym_microrts/engine.jar")
            build_data["force_include"]["maps"] = "gym_microrts/maps"
