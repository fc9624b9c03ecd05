"""`gridarena play`. The game goes to the engine that it belongs to."""

import importlib
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import tyro

from gridarena._base.errors import InputError, real_number, whole_number
from gridarena._base.files import user_path
from gridarena._base.flags import parse
from gridarena._core.engine import Engine
from gridarena._core.registry import CHAMPION, engine_of_game, engine_of_id, game_names

if TYPE_CHECKING:
    from gridarena._viewer.live import GameRequest, LiveGame
    from gridarena._viewer.playing import PlayViewer

_POLICY_SUFFIXES = (".safetensors", ".pt", ".pth")
_OWN_PLAYERS = ("human", "random", "idle")


@dataclass(frozen=True)
class Arguments:
    """Play a game in a window, or watch bots and trained agents play it. F1 lists the keys.

    For example:
      gridarena play basesWorkers8x8 human lightRushAI
      gridarena play courtyard16x16 champion marshal
      gridarena play runs/quickstart-1 workerRushAI
      gridarena play my_game.yaml --watch
    """

    game: tyro.conf.Positional[str] = "basesWorkers8x8"
    """A µRTS map or a grid game, by name or path. Or a run, whose agent then plays the game that it
    was trained on."""
    players: tyro.conf.Positional[tuple[str, ...]] = ()
    """Who plays each seat: human, a bot's name, champion, a run, a checkpoint, FILE.jar:CLASS or
    FILE.py:NAME; in a grid game also random or idle."""
    level: int | str | None = None
    """In a grid game, the level to begin with; or a level file, or a generator with its seeds
    (levels.py:make:0-99, or generated:0-99). The keys [ and ] change the level."""
    watch: tyro.conf.FlagCreatePairsOff[bool] = False
    """Reload the game or map whenever its file is saved."""
    fog: tyro.conf.FlagCreatePairsOff[bool] = False
    """In µRTS, play under fog of war."""
    competition: tyro.conf.FlagCreatePairsOff[bool] = False
    """In µRTS, play with the competition's unit table and time limit."""
    max_steps: int | None = None
    """The time limit, in ticks of µRTS or steps of a grid game."""
    seed: int | None = None
    """The seed of the game and of the agents' sampling. Default: a random one."""
    record: Path | None = None
    """Save a replay of each game in this folder."""
    speed: float = 1.0
    """How fast the game runs, as a multiple of its usual speed."""
    view: str | None = None
    """Show only what the player with this number sees."""
    observer: str | None = None
    """In a grid game, the image observer to draw with."""
    paused: tyro.conf.FlagCreatePairsOff[bool] = False
    """Begin paused."""
    solve: tyro.conf.FlagCreatePairsOff[bool] = False
    """In a grid game, search for a win on each level, and show it."""
    imports: Annotated[
        tyro.conf.UseAppendAction[tuple[str, ...]], tyro.conf.arg(name="import", metavar="FILE")
    ] = ()
    """Run this Python file first, so that its parts can be named. Repeat the flag for several."""


def main(arguments: list[str]) -> int:
    viewer = make_viewer(arguments)
    try:
        viewer.run()
    finally:
        viewer.close()
    return 0


def make_viewer(arguments: list[str]) -> "PlayViewer":
    chosen = parse(Arguments, arguments, "play")
    from gridarena._viewer.playing import PlayViewer

    speed = real_number("speed", chosen.speed, 0.01, 1000)
    request = _request(chosen)
    engine = _engine_of(request)
    if chosen.competition and (engine.name != "microrts" or chosen.fog or chosen.max_steps):
        raise InputError(
            "--competition is for µRTS, and sets the fog and the time limit itself. Leave it "
            "out, or leave out --fog and --max-steps."
        )
    watched = str(user_path(chosen.game)) if chosen.watch else None
    if watched and (request.game is None or not os.path.isfile(watched)):  # noqa: PTH113 (never raises)
        raise InputError(
            f"--watch needs the path of a game's or a map's file, and {chosen.game} is not one. "
            "To edit a bundled game, copy it: gridarena new mine.yaml --like crates"
        )

    def opener(level: int | None) -> "LiveGame":
        return engine.open_game(request, level)

    viewer = PlayViewer(opener, watched, (chosen.view, chosen.observer), speed, chosen.paused)
    viewer.solves = chosen.solve
    if watched:
        viewer.reload()
    else:
        viewer.load()
    return viewer


def _request(chosen: Arguments) -> "GameRequest":
    from gridarena._viewer.live import GameRequest

    seed = None if chosen.seed is None else whole_number("seed", chosen.seed, 0, 2**62)
    rest = chosen.max_steps, chosen.fog, chosen.record, chosen.competition
    request = GameRequest(chosen.game, (), chosen.level, seed, *rest)
    names = chosen.players
    # The agents' package lies above this one, and loads torch only for a trained agent.
    agents = importlib.import_module("gridarena_agents")
    for file in chosen.imports:
        agents.allow_code(file)
    if chosen.game not in game_names() and _is_run(chosen.game):
        request, names = replace(request, game=None), (chosen.game, *names)
    players = [
        name
        if name in _OWN_PLAYERS
        else agents.load_player(name, seed=None if seed is None else seed + seat)
        for seat, name in enumerate(names)
    ]
    return replace(request, players=players)


def _is_run(name: str) -> bool:
    path = user_path(name)
    is_folder = os.path.isfile(path / "run.json")  # noqa: PTH113 (never raises)
    return is_folder or path.suffix in _POLICY_SUFFIXES or name == CHAMPION


def _engine_of(request: "GameRequest") -> Engine:
    if request.game is None:
        return engine_of_id(request.trained[0].env_id)
    if os.path.isdir(request.game) and request.game not in game_names():  # noqa: PTH112 (never raises)
        raise InputError(
            f"{request.game} is a folder, but not a run: it has no run.json. Check the path."
        )
    return engine_of_game(request.game)
