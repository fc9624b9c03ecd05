"""Writes the README's animations and the picture of the window. It needs the `video` extra."""

import os
import tempfile
from pathlib import Path

import gymnasium as gym

import griddly_lite
from gridarena._cli import main as gridarena
from gridarena._cli.play import make_viewer
from gridarena._viewer.paint import BACKGROUND, pygame, surface_of
from gridarena._viewer.video import write_video
from gridarena._viewer.window import SIZE
from gym_microrts import play_match

DOCS = Path(__file__).parent.with_name("docs")
HEIGHT, TILE = 400, (276, 200)
LEVELS = [("hounds", 2), ("vault", 4), ("archery", 3), ("crates", 2)]
SECONDS = 8


def microrts(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        play_match("marshal", "lightRushAI", "twoGates12x12", seed=0, record=folder)
        (replay,) = Path(folder).iterdir()
        options = ["--size", HEIGHT, "--start", 450, "--speed", 0.75]
        gridarena(["replay", str(replay), "--out", str(path), *map(str, options)])


def solved(game: str, level: int) -> list[pygame.Surface]:
    """A picture of each step of a win."""
    env = gym.make("GridGame-v0", game=game, level=level).unwrapped
    env.reset(seed=0)
    pictures = []
    for actions in [None, *griddly_lite.solve(game, level).actions]:
        if actions is not None:
            env.step(actions)
        large = surface_of(env._batch.frame(size=(1024, 1024)).pixels)
        fitted = large.get_rect().fit(pygame.Rect((0, 0), TILE).inflate(-8, -8))
        pictures.append(pygame.transform.smoothscale(large, fitted.size))
    return pictures


def grid_games(path: Path) -> None:
    games = [solved(game, level) for game, level in LEVELS]
    sheet = pygame.Surface((2 * TILE[0], HEIGHT))

    def paint(second: float) -> pygame.Surface:
        sheet.fill(BACKGROUND)
        for number, pictures in enumerate(games):
            picture = pictures[int(second / SECONDS * (len(pictures) - 1))]
            tile = pygame.Rect((number % 2 * TILE[0], number // 2 * TILE[1]), TILE)
            sheet.blit(picture, picture.get_rect(center=tile.center))
        return sheet

    write_video(path, paint, SECONDS)


def window(path: Path) -> None:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    run = DOCS.parent / "tests" / "samples" / "run-v1"
    viewer = make_viewer(["basesWorkers8x8", str(run), "lightRushAI", "--seed", "0", "--paused"])
    screen = pygame.Surface(SIZE)
    for _ in range(322):
        viewer.game.step()
    viewer.frame(screen, [], 0)
    workers = [u for u in viewer.game.position().units if (u.owner, u.type) == (0, "Worker")]
    pointer = pygame.Event(pygame.MOUSEMOTION, pos=viewer.scene.centre_of(workers[-1]))
    viewer.frame(screen, [pointer], 0)
    pygame.image.save(screen, path)


if __name__ == "__main__":
    microrts(DOCS / "microrts.gif")
    grid_games(DOCS / "grid-games.gif")
    window(DOCS / "window.png")
