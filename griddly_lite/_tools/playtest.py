"""The part of `gridarena check` that plays a game: at random, and by search."""

import contextlib
import time
from collections import Counter
from collections.abc import Iterator

import numpy as np

from gridarena._base.files import quoted_for_shell
from griddly_lite._kernel.termination import _TRUE, _verdict
from griddly_lite._language.commands import Condition
from griddly_lite._language.game import Game
from griddly_lite._language.levels import Level
from griddly_lite._language.problems import Place, Problems, quoted
from griddly_lite._language.rules import Rules, comparisons
from griddly_lite._runtime.games import Games
from griddly_lite._search.solve import solve
from griddly_lite._search.traits import is_competitive
from griddly_lite._sim.options import Options, resolve_options
from griddly_lite._sim.trace import BehaviourCount, behaviour_counts
from griddly_lite._tools.level_specs import NamedLevel

_GAMES = 8
_EXPLORED_STATES, _MEMORY = 20_000, 256 << 20


class Playtest:
    """`problems` are proven. `notes` are only what a limited search did not reach."""

    def __init__(self, name: str, game: Game, steps: int, seconds: float) -> None:
        self._name, self._game, self._steps, self._seconds = name, game, steps, seconds
        self.problems, self.wins = Problems(), 0
        self._unsolved: list[NamedLevel] = []
        self._met, self._stopped, self._ran = (Counter[tuple[str, int]]() for _ in range(3))

    def try_level(self, named: NamedLevel) -> None:
        options = resolve_options({"game": self._name, "level": named.level})
        with contextlib.closing(Games(options.plan(), _GAMES, 1, options.levels)) as games:
            games.events.start_tracing()
            is_over = self._check_start(games, options.levels[0], named)
            games.seed(range(_GAMES))
            games.restart()
            actions = np.zeros((_GAMES, games.players * len(games.plan.action_parts)), np.int64)
            for _ in range(self._steps):
                games.sample(actions)
                games.step(actions)
            self._count(behaviour_counts(games.plan, games.events.take_tallies()))
        if self._seconds and not is_over:
            self._find_win(options.levels[0], named)
            if not all(self._ran.values()):
                self._explore(options)

    def notes(self) -> Iterator[str]:
        rules = self._game.rules
        for named in self._unsolved:
            # Not as paths, which would lose the ./ that tells a file from a built-in game.
            game, level = map(quoted_for_shell, (self._name, named.name))
            command = f"gridarena solve {game} --level {level} --seconds 60"
            yield _note(
                self._place_of(named),
                f"no win of level {named.name} was found in {self._seconds:g} s",
                f"To search for longer: {command}",
            )
        for (action, number), ran in self._ran.items():
            if not ran:
                yield _note(
                    rules.actions[action].behaviours[number].place, *self._why(action, number)
                )

    def _why(self, action: str, number: int) -> tuple[str, str]:
        behaviour, met = (
            self._game.rules.actions[action].behaviours[number],
            self._met[action, number],
        )
        never, trace = "this behaviour never ran", "To see what happens instead, trace a step."
        if met and met == self._stopped[action, number]:
            return f"{never}: its Preconditions failed all {met:,} times", trace
        if met:
            return f"{never}: it lost every draw", "Raise its Probability."
        placed = {piece.type for one in self._game.levels for piece in one.level.pieces}
        sources, others = (" or ".join(one.types) for one in (behaviour.src, behaviour.dst))
        for side in (behaviour.src, behaviour.dst):
            if not any(kind in placed or kind.startswith("_") for kind in side.types):
                trace = f"No level starts with a {' or '.join(side.types)}. {trace}"
        return f"{never}: no {sources} performed {quoted(action)} on {others}", trace

    def _count(self, counts: list[BehaviourCount]) -> None:
        for one in counts:
            self._met[one.action, one.number] += one.met
            self._stopped[one.action, one.number] += one.stopped
            self._ran[one.action, one.number] += one.ran

    def _check_start(self, games: Games, level: Level, named: NamedLevel) -> bool:
        """An end rule that holds before anything is done, and ends every game on the first step."""
        rules = self._game.rules
        games.seed(range(_GAMES))
        games.restart()
        program, world, players = games.program, games.world(0), range(1, rules.players + 1)
        holding = [
            rule
            for rule, compiled in zip(rules.end_rules, program.end_rules, strict=True)
            if any(_verdict(program, world, compiled, player) == _TRUE for player in players)
        ]
        games.step(np.zeros((_GAMES, rules.players * len(games.plan.action_parts)), np.int64))
        if is_over := bool(holding and games.terminated.all()):
            result, rule = holding[0]
            ending = {1: "won", -1: "lost", 0: "over"}[result]
            message = f"level {named.name} is {ending} at once, because this holds from its start"
            self.problems.warn(rule.place, message, _advice_on_start(rules, level, rule.condition))
        return is_over

    def _find_win(self, level: Level, named: NamedLevel) -> None:
        rules = self._game.rules
        if is_competitive(rules, level) or not rules.win_rules:
            return
        solution = solve(self._name, named.level, seconds=self._seconds, shorten=False)
        self.wins += solution.status == "won"
        if solution.status == "none found":
            self._unsolved.append(named)
        elif solution.status == "no win exists":
            message = f"level {named.name} has no win: every state that can be reached was searched"
            advice = "Change the level, or look for a behaviour that is missing or never runs."
            self.problems.warn(self._place_of(named), message, advice)

    def _place_of(self, named: NamedLevel) -> Place:
        """Where the game's file has the level, or else the Win rule that it has to meet."""
        rules = self._game.rules
        if isinstance(named.level, int):
            return rules.document.environment.levels[named.level].place
        return rules.win_rules[0].place

    def _explore(self, options: Options) -> None:
        """Search by novelty alone, past any win, for behaviours that random play misses."""
        from griddly_lite._search.kernel.structs import RUNNING, WON
        from griddly_lite._search.run import SearchRun, Start
        from griddly_lite._search.strategies import EXPLORING

        start = Start.of(options, seed=0)
        run = SearchRun(start, _EXPLORED_STATES, _MEMORY, {"strategy": EXPLORING})
        run.events.start_tracing()
        deadline = time.monotonic() + self._seconds
        while run.advance() in (RUNNING, WON) and time.monotonic() < deadline:
            pass
        self._count(behaviour_counts(start.plan, run.events.take_tallies()))


def _advice_on_start(rules: Rules, level: Level, condition: Condition) -> str:
    for one in comparisons(condition):
        kind = one.left.removesuffix(":count")
        if kind in rules.types and all(piece.type != kind for piece in level.pieces):
            character = rules.types[kind].character
            where = f'Put "{character}" in it' if character else "Create one at the start"
            return f"The level has no {kind}. {where}, or change the rule."
    return "Change the rule, the level, or the InitialValue of what the rule reads."


def _note(place: Place, message: str, advice: str) -> str:
    return f"{place}: note: {message}\n{place.quote()}\n{advice}"
