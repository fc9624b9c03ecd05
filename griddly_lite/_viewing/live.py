"""A grid game whose seats are taken by people, trained policies and chance."""

from typing import Any

import numpy as np

from gridarena._base.errors import InputError, one_of
from gridarena._core.batch import Array, name_of
from gridarena._viewer.live import HUMAN, LiveGame, Request
from griddly_lite._sim.batch import GridBatch
from griddly_lite._sim.options import ENV_ID, resolve_options
from griddly_lite._viewing.controls import GridControls
from griddly_lite._viewing.playback import STEPS_A_SECOND
from griddly_lite._viewing.scene import GridScene

_RANDOM, _IDLE = "random", "idle"
_TRAINED_RULES = ("game", "actions_per_step", "limits")
_TRAINED_SIGHT = ("observer", "tile_size")
_RATE_FOR_PEOPLE = 4


def open_game(request: Request, level: int | None) -> "LiveGrid":
    if request.fog:
        raise InputError("--fog is for µRTS. To see what a player sees, use --view 0.")
    for player in request.players:
        if isinstance(player, str):
            one_of("player", player, [HUMAN, _RANDOM, _IDLE])
        elif player.env_id != ENV_ID:
            raise InputError(f"{name_of(player)} was trained on {player.env_id}, not a grid game.")
    return LiveGrid(request, level)


class LiveGrid(LiveGame):
    """Policies may observe differently, so each has a twin of the game that steps along with it."""

    unit = "step"

    def __init__(self, request: Request, level: int | None) -> None:
        given = _options(request, level)
        options = resolve_options(given)
        game, players = options.game, list(request.players or [HUMAN])
        if len(players) > game.rules.players:
            raise InputError(
                f"{game.file_name} has seats for {game.rules.players}, and {len(players)} players "
                "are named."
            )
        others = players[-1] if request.policies == players else _RANDOM
        self._players: list[Any] = players + [others] * (game.rules.players - len(players))
        self._batch = GridBatch(options, 1, 1)
        self._twins = {id(policy): _twin(policy, given) for policy in request.policies}
        self._orders: dict[int, tuple[int, ...]] = {}
        self._explained: dict[int, tuple[Array, float]] = {}
        self._time = 0
        self.level, self.levels = (
            given["level"] if isinstance(given["level"], int) else None,
            len(game.levels),
        )
        self.title = game.rules.name + ("" if self.level is None else f", level {self.level}")
        self.rate = _RATE_FOR_PEOPLE if HUMAN in players else STEPS_A_SECOND
        self._names = [name_of(player) for player in self._players]
        super().__init__(self._batch, request, self._names)
        self.restart()
        for seat, player in enumerate(self._players):
            if id(player) in self._twins:
                self._explain(seat)  # A policy that does not fit this game fails here.

    @property
    def time(self) -> int:
        return self._time

    @property
    def ended(self) -> bool:
        batch = self._batch
        return not batch.running or bool(batch.terminated[0] or batch.truncated[0])

    def restart(self) -> None:
        super().restart()
        for twin in self._twins.values():
            twin.reset(seeds=[self.seed])
        self._begin_step(0)

    def step(self) -> None:
        actions = self._batch.sample_actions(copy=True).reshape(len(self._players), -1)
        for seat, player in enumerate(self._players):
            if id(player) in self._twins:
                actions[seat] = np.ravel(player(*self._seen_by(seat)))
            elif player != _RANDOM:
                order = self._orders.get(seat, ())
                actions[seat] = [*order, *[0] * (actions.shape[1] - len(order))]
        self._driver.step(actions)
        for twin in self._twins.values():
            twin.step(actions)
        self._begin_step(self._time + 1)

    def make_scene(self) -> GridScene:
        return GridScene(self._batch, self._names, self._explain)

    def make_controls(self, scene: GridScene) -> GridControls | None:
        seats = [seat for seat, player in enumerate(self._players) if player == HUMAN]
        return GridControls(scene, seats, self._orders) if seats else None

    def close(self) -> None:
        for twin in self._twins.values():
            twin.close()
        super().close()

    def _begin_step(self, time: int) -> None:
        self._time = time
        self._orders.clear()
        self._explained.clear()

    def _seen_by(self, seat: int) -> tuple[Array, dict[str, Array]]:
        twin, slot = self._twins[id(self._players[seat])], slice(seat, seat + 1)
        return twin.observations[slot], {key: values[slot] for key, values in twin.infos.items()}

    def _explain(self, seat: int) -> tuple[Array, float] | None:
        if id(self._players[seat]) in self._twins and seat not in self._explained:
            probabilities, values = self._players[seat].explain(*self._seen_by(seat))
            self._explained[seat] = probabilities[0], float(values[0])
        return self._explained.get(seat)


def _options(request: Request, level: int | None) -> dict[str, Any]:
    """The first trained policy brings its game, its first level, and the size of its spaces."""
    given: dict[str, Any] = {"level": 0, "max_steps": request.max_steps}
    if request.policies:
        trained = request.policies[0].env_kwargs
        given |= {name: trained[name] for name in _TRAINED_RULES if name in trained}
        given["level"] = np.array(trained.get("level", 0), object).ravel()[0]
        given["max_level_size"] = resolve_options(trained).size
    chosen = {"game": request.game, "level": request.level if level is None else level}
    return given | {name: value for name, value in chosen.items() if value is not None}


def _twin(policy: Any, given: dict[str, Any]) -> GridBatch:
    sight = {name: policy.env_kwargs[name] for name in _TRAINED_SIGHT if name in policy.env_kwargs}
    return GridBatch(resolve_options(given | sight), 1, 1)
