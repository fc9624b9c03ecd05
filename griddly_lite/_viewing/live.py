"""A grid game whose seats are taken by people, policies and chance."""

import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gridarena._base.errors import InputError, one_of
from gridarena._core.batch import Array, name_of
from gridarena._core.game_states import GameStates
from gridarena._spaces import integer_actions
from gridarena._viewer.live import HUMAN, GameRequest, LiveGame, blaming, instance_of
from griddly_lite._drawing.looks import image_files
from griddly_lite._language.catalogue import find_game
from griddly_lite._sim.batch import GridBatch
from griddly_lite._sim.option_table import LevelGenerator
from griddly_lite._sim.options import ENV_ID, IDLE, RANDOM, SELF, is_list, resolve_options
from griddly_lite._viewing.controls import GridControls
from griddly_lite._viewing.playback import STEPS_A_SECOND, trace_text
from griddly_lite._viewing.scene import GridScene
from griddly_lite._viewing.winning_line import find_winning_line

_TRAINED_RULES = ("game", "level", "actions_per_step", "max_steps", "limits")
_SIGHT = ("observer", "tile_size")
_RATE_FOR_PEOPLE = 4


def open_game(request: GameRequest, level: int | None) -> "LiveGrid":
    if request.fog:
        raise InputError("--fog is for µRTS. To see what a player sees, use --view 0.")
    for player in request.players:
        if isinstance(player, str):
            one_of("player", player, [HUMAN, RANDOM, IDLE])
        elif not callable(player):
            raise InputError(f"{name_of(player)} is a bot for µRTS, and cannot play a grid game.")
        elif getattr(player, "env_id", ENV_ID) != ENV_ID:
            raise InputError(f"{name_of(player)} was trained on {player.env_id}, not a grid game.")
    return LiveGrid(request, level)


class SeatedPolicy:
    """A policy with all its seats as one batch, since it may have a memory for each slot.

    Policies may observe differently, so each has a twin of the game that steps along with it.
    """

    def __init__(self, policy: Any, seats: list[int], given: Mapping[str, Any]) -> None:
        wanted = getattr(policy, "env_kwargs", None) or {}
        sight = {name: wanted[name] for name in _SIGHT if name in wanted}
        self.twin = GridBatch(resolve_options({**given, **sight, "opponent": SELF}), 1, 1)
        self.seats, self._policy = seats, policy
        self._explanation: tuple[Array, Array] | None = None

    def reset(self, seed: int) -> None:
        self.twin.reset(seeds=[seed])
        self._explanation = None

    def step(self, actions: Array) -> None:
        self.twin.step(actions)
        self._explanation = None

    def act(self) -> Array:
        count, shape = len(self.seats), self.twin.action_space.shape or ()
        with blaming(self._policy):
            answer = self._policy(*self._seen())
        shapes = list(dict.fromkeys([(count, *shape), (count, *(shape or [1]))]))
        checked = integer_actions(answer, shapes, f"The player {name_of(self._policy)}")
        return checked.reshape(count, -1)

    def explain(self, seat: int) -> tuple[Array, float] | None:
        """Of the step that it is about to take."""
        if not hasattr(self._policy, "explain"):
            return None
        if self._explanation is None:
            with blaming(self._policy):
                self._explanation = self._policy.explain(*self._seen())
        (probabilities, values), row = self._explanation, self.seats.index(seat)
        return probabilities[row], float(values[row])

    def _seen(self) -> tuple[Array, dict[str, Array]]:
        infos = {key: values[self.seats] for key, values in self.twin.infos.items()}
        states: Any = GameStates(len(self.seats), lambda at: self.twin.game_state(self.seats[at]))
        return self.twin.observations[self.seats], infos | {"game_states": states}


class LiveGrid(LiveGame):
    unit, has_trace, can_be_solved = "step", True, True

    def __init__(self, request: GameRequest, level: int | None) -> None:
        given = _trained_rules(request)
        self._choose_level(given, level)
        self._request, self._given = request, given
        options = resolve_options(given)
        sizes = [options.size, *(resolve_options(one.env_kwargs).size for one in request.trained)]
        given["max_level_size"] = tuple(np.max(sizes, axis=0).tolist())
        if given["max_level_size"] != options.size:
            options = resolve_options(given)
        game, players = options.game, list(map(instance_of, request.players or [HUMAN]))
        if len(players) > game.rules.players:
            raise InputError(
                f"{game.file_name} has seats for {game.rules.players}, and {len(players)} players "
                "are named."
            )
        others = players[-1] if all(map(callable, players)) else RANDOM
        self._players: list[Any] = players + [others] * (game.rules.players - len(players))
        self._batch = GridBatch(replace(options, trace=True), 1, 1)
        self._policies = [
            SeatedPolicy(policy, self._seats_of(policy), given)
            for policy in {id(one): one for one in players if callable(one)}.values()
        ]
        self._orders: dict[int, tuple[int, ...]] = {}
        self._time = 0
        self.title = game.rules.name + ("" if self.level is None else f", level {self.level}")
        self.rate = _RATE_FOR_PEOPLE if HUMAN in players else STEPS_A_SECOND
        self._names = [name_of(player) for player in self._players]
        super().__init__(self._batch, request, self._names)
        self.restart()
        for policy in self._policies:
            policy.explain(policy.seats[0])  # One that does not fit this game fails here.

    @property
    def time(self) -> int:
        return self._time

    def restart(self) -> None:
        self._trace = ""
        super().restart()
        for policy in self._policies:
            policy.reset(self.seed)
        self._time = 0
        self._orders.clear()

    def files(self) -> Sequence[Path]:
        return image_files(self._batch.options.game)

    def find_win(self) -> Callable[[], LiveGame]:
        seed, rules = self.seed, self._given | {"level": self._played_level}
        line = find_winning_line(rules, seed)

        def open_line() -> LiveGame:
            game = LiveGrid(GameRequest(None, [line], seed=seed, record=self._request.record), None)
            game.title, game.level, game.levels = self.title, self.level, self.levels
            return game

        return open_line

    def trace(self) -> str:
        self._trace = self._trace or trace_text(self._batch)
        return self._trace

    def make_scene(self) -> GridScene:
        return GridScene(self._batch, self._names, self._explain)

    def make_controls(self, scene: GridScene) -> GridControls | None:
        seats = [seat for seat, player in enumerate(self._players) if player == HUMAN]
        return GridControls(scene, seats, self._orders) if seats else None

    def close(self) -> None:
        for policy in self._policies:
            policy.twin.close()
        super().close()

    def _step(self) -> None:
        self._trace = ""
        sampled = self._batch.sample_actions(copy=False).reshape(len(self._players), -1)
        actions = np.zeros(sampled.shape, np.int64)
        for seat, player in enumerate(self._players):
            order = sampled[seat] if player == RANDOM else self._orders.pop(seat, ())
            actions[seat, : len(order)] = order
        for policy in self._policies:
            actions[policy.seats] = policy.act()
        self._driver.step(actions)
        for policy in self._policies:
            policy.step(actions)
        self._time += 1

    def _choose_level(self, given: dict[str, Any], index: int | None) -> None:
        """Of a list, one is played at a time. Numbers bring all the game's levels within reach."""
        wanted = given.get("level", 0)
        choices: Sequence[Any] = wanted if is_list(wanted) else [wanted]
        first = 0
        if len(choices) and all(isinstance(one, numbers.Integral) for one in choices):
            first, choices = choices[0], range(len(find_game(given["game"]).levels))
        if index is not None and len(choices):
            first = min(index, len(choices) - 1)  # The file may have lost levels since.
        self.levels = len(choices)
        self.level = first if isinstance(choices, range) or len(choices) > 1 else None
        if len(choices):
            given["level"] = first if isinstance(choices, range) else choices[first]
        self._played_level = given.get("level")
        if callable(self._played_level):
            given["level"] = partial(self._generate, self._played_level)

    def _generate(self, generator: LevelGenerator, random: np.random.Generator) -> str:
        self._played_level = text = generator(random)
        return text

    def _seats_of(self, policy: Any) -> list[int]:
        return [seat for seat, player in enumerate(self._players) if player is policy]

    def _explain(self, seat: int) -> tuple[Array, float] | None:
        return next((one.explain(seat) for one in self._policies if seat in one.seats), None)


def _trained_rules(request: GameRequest) -> dict[str, Any]:
    """The options that the first trained policy brings, under those that were asked for."""
    given: dict[str, Any] = {"game": "crates"}
    if request.trained:
        first, *others = request.trained
        given |= {
            name: first.env_kwargs[name] for name in _TRAINED_RULES if name in first.env_kwargs
        }
        for other in others if request.game is None else ():
            games = (find_game(one.env_kwargs["game"]).essence() for one in (first, other))
            if next(games) != next(games):
                raise InputError(
                    f"{name_of(first)} and {name_of(other)} were trained on games with different "
                    "rules. Name the game to play before them."
                )
    if HUMAN in request.players:
        given.pop("max_steps", None)
    chosen = {"game": request.game, "level": request.level, "max_steps": request.max_steps}
    return given | {name: value for name, value in chosen.items() if value is not None}
