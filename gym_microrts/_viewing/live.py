"""A µRTS game between any two of person, bot and trained policy."""

from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np

from gridarena._base.errors import InputError, one_of
from gridarena._core.batch import name_of
from gridarena._core.registry import vector_class
from gridarena._viewer.live import HUMAN, LiveGame, Request
from gridarena._viewer.scene import GLOBAL_VIEW
from gym_microrts._game.caption import Caption
from gym_microrts._game.position import Order, Position
from gym_microrts._play.bots import BOT_NAMES
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.play_match import batch_for
from gym_microrts._tasks.batch import TaskBatch
from gym_microrts._viewing.commander import Commander
from gym_microrts._viewing.controls import MouseControls
from gym_microrts._viewing.scene import BoardScene
from gym_microrts._viewing.study import StudiedPolicy

_USUAL_OPPONENT = "randomBiasedAI"
_TRAINED_RULES = ("map", "partial_obs", "unit_types", "conflict_strategy")
_RATE_FOR_PEOPLE = 20


def open_game(request: Request, level: int | None) -> "LiveMatch":
    if request.level is not None:
        raise InputError("µRTS has maps, not levels. Leave out --level.")
    if len(request.players) > 2:
        raise InputError(f"µRTS has two players, and {len(request.players)} are named.")
    for player in request.players:
        if isinstance(player, str):
            one_of("player", player, [HUMAN, *BOT_NAMES])
        elif not player.env_id.startswith("MicroRTS"):
            raise InputError(f"{name_of(player)} was trained on {player.env_id}, not on µRTS.")
    return LiveMatch(request)


class LiveMatch(LiveGame):
    """Its position is read once after each tick, and outlasts a bot's failure."""

    unit = "tick"
    setting: Caption

    def __init__(self, request: Request) -> None:
        given = _options(request)
        entries = [*(request.players or [HUMAN]), _USUAL_OPPONENT][:2]
        self._players = [self._player(entry, seat) for seat, entry in enumerate(entries)]
        self._batch: MicroRTSBatch | TaskBatch
        if any("task" in vector_class(policy.env_id, {})[1] for policy in request.policies):
            self._batch, self._home = _task_batch(request, given), self._players[0]
        else:
            self._batch, self._home = batch_for(self._players, given, skip_ticks=False)
        self._games = self._batch._games if isinstance(self._batch, TaskBatch) else self._batch
        self._commanders = [one for one in self._players if isinstance(one, Commander)]
        self.rate = _RATE_FOR_PEOPLE if self._commanders else 60
        self.title = PurePath(self._games.options.rules.maps[0].name).name
        super().__init__(self._batch, request, [name_of(self._home)])
        self.restart()

    @property
    def time(self) -> int:
        return self._position.time

    @property
    def ended(self) -> bool:
        batch = self._batch
        return not batch.running or bool(batch.terminated[0] or batch.truncated[0])

    def restart(self) -> None:
        super().restart()
        for player in self._players:
            if not isinstance(player, str):
                player.forget()
        self.setting = self._games.setting(0, [name_of(self._home)])
        self._position = self._games.position(0)

    def step(self) -> None:
        batch = self._batch
        if callable(self._home):
            self._driver.step(self._home(batch.observations, dict(batch.infos)))
        else:
            self._driver.step(np.zeros((1, *batch.action_space.shape), np.int8))  # type: ignore[misc]
        self._position = self._games.position(0)

    def position(self) -> Position:
        return self._position

    def legal_actions(self, x: int, y: int) -> list[Order]:
        return self._games.legal_actions(0, x, y) if self._batch.running else []

    def make_scene(self) -> BoardScene:
        studied = {i: one for i, one in enumerate(self._players) if isinstance(one, StudiedPolicy)}
        views = [GLOBAL_VIEW, "0", "1"]
        if self._commanders and self._games.options.rules.fog:
            views.insert(0, views.pop(1 + self._commanders[0].player))
        return BoardScene(self, studied, views)

    def make_controls(self, scene: BoardScene) -> MouseControls | None:
        return MouseControls(scene, self._commanders) if self._commanders else None

    def _player(self, entry: Any, seat: int) -> Any:
        if entry == HUMAN:
            return Commander(seat, partial(self._look, seat))
        return entry if isinstance(entry, str) else StudiedPolicy(entry, partial(self._look, seat))

    def _look(self, seat: int) -> tuple[Position, Caption]:
        if not self._games.options.rules.fog:
            return self._position, self.setting
        return self.setting.seen_by(seat).seen(self._position), self.setting


def _options(request: Request) -> dict[str, Any]:
    """The first trained policy brings the rules that it knows. Of its maps, the first is played."""
    trained = request.policies[0].env_kwargs if request.policies else {}
    given = {name: trained[name] for name in _TRAINED_RULES if name in trained}
    if request.game is not None:
        given["map"] = request.game
    elif isinstance(given.get("map"), list | tuple):
        given["map"] = given["map"][0]
    if request.fog:
        given["partial_obs"] = True
    return given | {"max_steps": request.max_steps}


def _task_batch(request: Request, given: dict[str, Any]) -> TaskBatch:
    policy, *rivals = request.players
    if isinstance(policy, str) or any(rival not in BOT_NAMES for rival in rivals):
        raise InputError(
            "An agent for one of the papers' tasks plays only as the first player, against a bot."
        )
    chosen = {name: value for name, value in given.items() if value is not None}
    env_class, options = vector_class(policy.env_id, {**policy.env_kwargs, **chosen})
    if isinstance(met := rivals or options.get("opponent"), list | tuple):
        options["opponent"] = met[0]
    batch: TaskBatch = env_class._batch_of_games(1, 1, options)
    return batch
