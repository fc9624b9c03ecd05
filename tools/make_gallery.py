"""Rewrites gallery.md and its pictures from the bundled games and maps."""

import re
from pathlib import Path
from typing import Any

import gymnasium as gym
from PIL import Image

import gym_microrts  # noqa: F401 (registers MicroRTS-v0)
from griddly_lite._language.catalogue import bundled, catalogue

DOCS = Path(__file__).parent.with_name("docs")
PAGE = DOCS / "gallery.md"
MAPS = DOCS.parent / "maps"
COLUMNS, LEVEL = 3, 4
OBSERVERS = ("Sprite2D", "Block2D", "Isometric")


def map_names() -> list[str]:
    def by_size(name: str) -> tuple[int, str]:
        return int(name.rpartition("x")[2].partition("R")[0]), name

    return sorted((path.stem for path in MAPS.glob("*.map")), key=by_size)


def table(cells: list[str], columns: int = COLUMNS) -> str:
    cells = cells + [""] * (-len(cells) % columns)
    rows = [cells[first : first + columns] for first in range(0, len(cells), columns)]
    lines = [[""] * columns, [":-:"] * columns, *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def picture(name: str, width: int) -> str:
    return f'<img src="gallery/{name}.webp" width="{width}" alt="{name}"><br>'


def page() -> str:
    games = [
        f"{picture(row['game'], 260)}[`{row['game']}`](../griddly_lite/games/{row['game']}.yaml)"
        f"{', for two' if row['players'] == 2 else ''}<br>{row['about']}"
        for row in catalogue()
    ]
    maps = [f"{picture(name, 190)}[`{name}`](../maps/{name}.map)" for name in map_names()]
    return (
        "# Gallery\n\n`python tools/make_gallery.py` writes this page.\n\n"
        "## Grid games\n\nEach has five levels, and this is the last. "
        "Play one with `gridarena play crates`.\n\n"
        f"{table(games)}\n## µRTS maps\n\n[Write your own](microrts.md#maps).\n\n{table(maps, 4)}"
    )


def frame(env_id: str, slots: int, steps: int = 0, **options: Any) -> Image.Image:
    envs = gym.make_vec(env_id, slots, render_mode="rgb_array", **options)
    envs.reset(seed=0)
    for _ in range(steps):
        envs.step(envs.sample_actions())
    return Image.fromarray(envs.render()[0])


def save(image: Image.Image, name: str, width: int) -> None:
    image.thumbnail((width, 2 * width), Image.Resampling.LANCZOS)
    image.save(DOCS / "gallery" / f"{name}.webp", quality=88)


def main() -> None:
    (DOCS / "gallery").mkdir(exist_ok=True)
    for name in bundled():
        save(frame("GridGame-v0", 2, game=name, level=LEVEL), name, 520)
    for name in OBSERVERS:
        shown = frame("GridGame-v0", 2, 40, game="coin_rush", level=2, render_observer=name)
        save(shown, name, 520)
    tutorial = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    orchard = re.findall(r"^```yaml\n(.*?)^```", tutorial, re.M | re.S)[-1]
    save(frame("GridGame-v0", 1, game=orchard), "orchard", 520)
    for name in map_names():
        save(frame("MicroRTS-v0", 1, map=name), name, 380)
    PAGE.write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main()
