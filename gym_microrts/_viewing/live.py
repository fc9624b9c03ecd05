"""A µRTS game between any two of person, bot and policy."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

from gridarena._base.errors import InputError, one_of
from gridarena._core.batch import name_of
from gridarena._core.registry import vector_class
from gridarena._viewer.live import HUMAN, GameRequest, LiveGame, instance_of
from gridarena._viewer.scene import GLOBAL_VIEW
from gym_microrts import competition
from gym_microrts._game.caption import Caption
from gym_microrts._game.position import Order, Position
from gym_microrts._game.unit_tables import load_unit_table
from gym_microrts._play.bots import BOT_NAMES, plain_player
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.play_match import actions_of, batch_for
from gym_microrts._tasks.batch import TaskBatch
from gym_microrts._viewing.commander import Commander
from gym_microrts._viewing.controls import MouseControls
from gym_microrts._viewing.explained import ExplainedPolicy
from gym_microrts._viewing.scene import BoardScene

_USUAL_OPPONENT = "randomBiasedAI"
_TRAINED_RULES = ("partial_obs", "unit_types", "conflict_strategy")
_RATE_FOR_PEOPLE = 20


def open_game(request: GameRequest, level: int | None) -> "LiveMatch":
    if request.level is not None:
        raise InputError("µRTS has maps, not levels. Leave out --level.")
    if len(request.players) > 2:
        raise InputError(f"µRTS has two players, and {len(request.players)} are named.")
    for player in request.players:
        if isinstance(player, str):
            one_of("player", player, [HUMAN, *BOT_NAMES])
        elif not getattr(player, "env_id", "MicroRTS").startswith("MicroRTS"):
            raise InputError(f"{name_of(player)} was trained on {player.env_id}, not on µRTS.")
    return LiveMatch(request)


class LiveMatch(LiveGame):
    """Its position is read once after each tick, and outlasts a bot's failure."""

    unit = "tick"
    caption: Caption

    def __init__(self, request: GameRequest) -> None:
        entries = [*(request.players or [HUMAN]), _USUAL_OPPONENT][:2]
        given = _options(request, has_person=HUMAN in entries)
        is_task = any("task" in vector_class(one.env_id, {})[1] for one in request.trained)
        self._players = [self._player(one, seat, is_task) for seat, one in enumerate(entries)]
        self._batch: MicroRTSBatch | TaskBatch
        if is_task:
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

    def restart(self) -> None:
        super().restart()
        for player in self._players:
            if isinstance(player, Commander | ExplainedPolicy):
                player.forget()
        self.caption = self._games.setting(0, [name_of(self._home)])
        self._position = self._games.position(0)

    def position(self) -> Position:
        return self._position

    def legal_actions(self, x: int, y: int) -> list[Order]:
        return self._games.legal_actions(0, x, y) if self._batch.running else []

    def make_scene(self) -> BoardScene:
        explained = {
            i: one for i, one in enumerate(self._players) if isinstance(one, ExplainedPolicy)
        }
        views = [GLOBAL_VIEW, "0", "1"]
        if self._commanders and self._games.options.rules.fog:
            views.insert(0, views.pop(1 + self._commanders[0].player))
        return BoardScene(self, explained, views)

    def make_controls(self, scene: BoardScene) -> MouseControls | None:
        return MouseControls(scene, self._commanders) if self._commanders else None

    def _step(self) -> None:
        self._driver.step(actions_of(self._home, self._batch))
        self._position = self._games.position(0)
        if self._batch.truncated[0]:  # A task's limit may count steps, which a caption cannot.
            self.caption = replace(self.caption, time_limit=self.time)

    def _player(self, entry: Any, seat: int, is_task: bool) -> Any:
        look, player = partial(self._look, seat), plain_player(instance_of(entry))
        if player == HUMAN:
            return Commander(seat, look)
        return ExplainedPolicy(player, look, paced=not is_task) if callable(player) else player

    def _look(self, seat: int) -> tuple[Position, Caption]:
        if not self._games.options.rules.fog:
            return self._position, self.caption
        return self.caption.seen_by(seat).seen(self._position), self.caption


def _options(request: GameRequest, has_person: bool) -> dict[str, Any]:
    """Trained policies bring the rules that they know, and the first brings its first map."""
    given: dict[str, Any] = {}
    if request.trained:
        given = _rules_of(request.trained[0], request)
        if maps := request.trained[0].env_kwargs.get("map"):
            given["map"] = maps[0] if isinstance(maps, list | tuple) else maps
    if request.game is not None:
        given["map"] = request.game
    if request.competition:
        return {**given, **competition.RULES}
    if request.fog:
        given["partial_obs"] = True
    if len(request.trained) == 2:
        _check_same_rules(request)
    # A person plays for as long as they like.
    usual_limit = None if has_person else "auto"
    return given | {"max_steps": usual_limit if request.max_steps is None else request.max_steps}


def _rules_of(policy: Any, request: GameRequest) -> dict[str, Any]:
    rules = {name: policy.env_kwargs[name] for name in _TRAINED_RULES if name in policy.env_kwargs}
    return rules | ({"partial_obs": True} if request.fog else {})


def _check_same_rules(request: GameRequest) -> None:
    first, second = (_rules_of(policy, request) for policy in request.trained)
    names = " and ".join(map(name_of, request.trained))
    if bool(first.get("partial_obs")) != bool(second.get("partial_obs")):
        raise InputError(
            f"Only one of {names} was trained under fog. Add --fog to have both play under it."
        )
    tables = [
        load_unit_table(rules.get("unit_types", 1), rules.get("conflict_strategy"))
        for rules in (first, second)
    ]
    if tables[0] != tables[1]:
        raise InputError(
            f"{names} were trained with different unit tables or conflict strategies, so one "
            "would play under rules that it does not know. Watch each against a bot."
        )


def _task_batch(request: GameRequest, given: dict[str, Any]) -> TaskBatch:
    policy, *rivals = request.players
    if policy not in request.trained or any(callable(one) or one == HUMAN for one in rivals):
        raise InputError(
            "An agent for one of the papers' tasks plays only as the first player, against a bot."
        )
    # A task has a time limit of its own.
    chosen = {name: value for name, value in given.items() if name != "max_steps"}
    if request.max_steps is not None:
        chosen["max_steps"] = request.max_steps
    env_class, options = vector_class(policy.env_id, {**policy.env_kwargs, **chosen})
    if isinstance(met := rivals or options.get("opponent"), list | tuple):
        options["opponent"] = met[0]
    batch: TaskBatch = env_class._batch_of_games(1, 1, options)
    return batch
