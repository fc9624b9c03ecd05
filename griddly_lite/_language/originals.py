"""Griddly's own games, which `gridarena install griddly` brings from its makers' wheel."""

from pathlib import Path

from gridarena._base.releases import Release

RELEASE = Release(
    name="griddly",
    project="griddly",
    version="1.6.7",
    # Only its data is unpacked, so this one wheel serves every platform.
    filename="griddly-1.6.7-cp311-cp311-manylinux_2_28_x86_64.whl",
    sha256="4c153f1b18c3e7493cd7da140a92c79a05fa15a664b2ced32f663af87d0851cf",
    members=r"griddly/resources/((?:games|images)/.+)",
    notice=(
        "Griddly's games are its makers' work, under the MIT licence. Some of its images have "
        "licences of\ntheir own, which are unpacked beside them."
    ),
)

GAME_PATHS = {
    "Foragers": "Multi-Agent/foragers.yaml",
    "Robot-Tag-12v12": "Multi-Agent/robot_tag_12.yaml",
    "Robot-Tag-4v4": "Multi-Agent/robot_tag_4.yaml",
    "Robot-Tag-8v8": "Multi-Agent/robot_tag_8.yaml",
    "GriddlyRTS": "RTS/GriddlyRTS.yaml",
    "Heal-Or-Die": "RTS/Stratega/heal-or-die.yaml",
    "Kill-The-King": "RTS/Stratega/kill-the-king.yaml",
    "Push-Mania": "RTS/Stratega/push-mania.yaml",
    "Bait": "Single-Player/GVGAI/bait.yaml",
    "Bait-With-Keys": "Single-Player/GVGAI/bait_keys.yaml",
    "Partially-Observable-Bait": "Single-Player/GVGAI/bait_partially_observable.yaml",
    "Butterflies-and-Spiders": "Single-Player/GVGAI/butterflies.yaml",
    "Clusters": "Single-Player/GVGAI/clusters.yaml",
    "Partially-Observable-Clusters": "Single-Player/GVGAI/clusters_partially_observable.yaml",
    "Cook-Me-Pasta": "Single-Player/GVGAI/cookmepasta.yaml",
    "Partially-Observable-Cook-Me-Pasta": (
        "Single-Player/GVGAI/cookmepasta_partially_observable.yaml"
    ),
    "Labyrinth": "Single-Player/GVGAI/labyrinth.yaml",
    "Partially-Observable-Labyrinth": "Single-Player/GVGAI/labyrinth_partially_observable.yaml",
    "Random-butterflies": "Single-Player/GVGAI/random_butterflies.yaml",
    "Sokoban": "Single-Player/GVGAI/sokoban.yaml",
    "Sokoban---2": "Single-Player/GVGAI/sokoban2.yaml",
    "Partially-Observable-Sokoban---2": "Single-Player/GVGAI/sokoban2_partially_observable.yaml",
    "Spider-Nest": "Single-Player/GVGAI/spider-nest.yaml",
    "Zelda": "Single-Player/GVGAI/zelda.yaml",
    "Partially-Observable-Zelda": "Single-Player/GVGAI/zelda_partially_observable.yaml",
    "Zelda-Sequential": "Single-Player/GVGAI/zelda_sequential.yaml",
    "Zen-Puzzle": "Single-Player/GVGAI/zenpuzzle.yaml",
    "Partially-Observable-Zen-Puzzle": "Single-Player/GVGAI/zenpuzzle_partially_observable.yaml",
    "Doggo": "Single-Player/Mini-Grid/minigrid-doggo.yaml",
    "Drunk-Dwarf": "Single-Player/Mini-Grid/minigrid-drunkdwarf.yaml",
    "Eyeball": "Single-Player/Mini-Grid/minigrid-eyeball.yaml",
    "Spiders": "Single-Player/Mini-Grid/minigrid-spiders.yaml",
}
"""By the name in their `GDY-…-v0` ids."""


def original_game(path: str) -> Path:
    return RELEASE.require(f"The game {path}") / "games" / path
