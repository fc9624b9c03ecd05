"""Draws the sprites of the bundled games into griddly_lite/games/art: all, or those named."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from art import creatures, ground, isometric, things
from art.palette import SKY, VERMILION
from art.pen import Pen
from PIL import Image

FOLDER = Path(__file__).parent.parent / "griddly_lite" / "games" / "art"
CREATURES = """archer crew hare hero hound miner mouse penguin porter smith smith_with_lamp
    smith_with_pick soldier spy thief"""
THINGS = """arrow beacon bench berry cell coin crate fish flag gate gem hay hole keep ore pad plate
    rock scroll stowed_crate target tree"""


def outlined(draw: Callable[..., None], tiles: int = 1, **options: Any) -> Image.Image:
    pen = Pen(100 * tiles, 100 * tiles)
    draw(pen, **options)
    pen.outline()
    return pen.picture()


SPRITES = {
    **ground.SPRITES,
    **{name: partial(outlined, getattr(creatures, name)) for name in CREATURES.split()},
    **{name: partial(outlined, getattr(things, name)) for name in THINGS.split()},
    **{f"runner_{n}": partial(outlined, creatures.runner, coins=n) for n in range(4)},
    "sentry": partial(outlined, creatures.sentry, tiles=7),
    "keep_busy": partial(outlined, things.keep, is_busy=True),
    "ore_low": partial(outlined, things.ore, is_low=True),
    "red_key": partial(outlined, things.key, colour=VERMILION, is_round=True),
    "red_door": partial(outlined, things.door, colour=VERMILION, is_round=True),
    "blue_key": partial(outlined, things.key, colour=SKY, is_round=False),
    "blue_door": partial(outlined, things.door, colour=SKY, is_round=False),
    **{f"iso/{name}": draw for name, draw in isometric.SPRITES.items()},
}


def with_palette(picture: Image.Image) -> Image.Image:
    """Its commonest colours exactly, and the nearest of them for the rest."""
    pixels = np.asarray(picture).reshape(-1, 4)
    pixels = pixels * (pixels[:, 3:] > 0)
    colours, inverse, counts = np.unique(pixels.view(np.uint32), False, True, True)
    colours = colours.view(np.uint8).reshape(-1, 4)
    kept = colours[np.argsort(-counts, kind="stable")[:96]]
    distances = np.square(colours[:, np.newaxis].astype(int) - kept).sum(axis=2)
    indices = distances.argmin(axis=1)[inverse].astype(np.uint8)
    small = Image.frombytes("P", picture.size, indices.tobytes())
    small.putpalette(kept.tobytes(), "RGBA")
    return small


if __name__ == "__main__":
    (FOLDER / "iso").mkdir(parents=True, exist_ok=True)
    for name in sys.argv[1:] or SPRITES:
        with_palette(SPRITES[name]()).save(FOLDER / f"{name}.png", optimize=True)
