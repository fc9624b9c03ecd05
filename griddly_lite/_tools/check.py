"""What `gridarena check` does with a game file."""

import contextlib
import io

import numpy as np

from griddly_lite._drawing.looks import image_problems
from griddly_lite._language.catalogue import find_game
from griddly_lite._language.commands import Condition
from griddly_lite._language.dead_rules import check_dead_rules
from griddly_lite._language.game import Game, report
from griddly_lite._language.hidden_channels import check_hidden_channels
from griddly_lite._language.problems import GameRuleError, Problems
from griddly_lite._language.reach import Reach
from griddly_lite._language.rules import comparisons
from griddly_lite._sim.batch import GridBatch
from griddly_lite._sim.options import resolve_options

_GAMES = 8


def check_game(name: str, steps: int) -> str:
    """Raise one error for all that is wrong with the game, or else play it and say what it is."""
    game = find_game(name)
    report([*game.problems_with(game.levels), *image_problems(game)], strict=True)
    report(static_problems(game).in_order(), strict=True)
    problems = Problems()
    for number in range(len(game.levels) if steps else 0):
        batch = GridBatch(resolve_options({"game": name, "level": number}), _GAMES, 1)
        try:
            # What the game prints would spoil the report.
            with contextlib.closing(batch), contextlib.redirect_stdout(io.StringIO()):
                _check_start(batch, number, problems)
                batch.reset(seeds=range(_GAMES))
                for _ in range(steps):
                    batch.step(batch.sample_actions(copy=False))
        except GameRuleError as error:
            raise GameRuleError(f"{error}\nIt was found by playing level {number}.") from None
    report(problems.in_order(), strict=True)
    rules = game.rules
    counts = {"player": rules.players, "object": len(rules.types), "level": len(game.levels)}
    summary = ", ".join(f"{n} {what}{'s' * (n != 1)}" for what, n in counts.items())
    return f"{rules.name}: {summary}; {steps} random steps on each level"


def _check_start(batch: GridBatch, number: int, problems: Problems) -> None:
    """An end rule that holds before anything is done, and ends every game on the first step."""
    from griddly_lite._kernel.termination import _TRUE, _verdict

    batch.reset(seeds=range(_GAMES))
    engine, rules = batch._running_engine(), batch.options.game.rules
    players, program, world = range(1, rules.players + 1), engine.program, engine.world(0)
    holding = [
        rule
        for rule, compiled in zip(rules.end_rules, program.end_rules, strict=True)
        if any(_verdict(program, world, compiled, player) == _TRUE for player in players)
    ]
    batch.step(np.zeros_like(batch.sample_actions(copy=False)))
    if holding and batch.terminated.all():
        result, rule = holding[0]
        ending = {1: "won", -1: "lost", 0: "over"}[result]
        message = f"level {number} is {ending} at once, because this holds from its start"
        problems.warn(rule.place, message, _advice_on_start(batch, rule.condition))


def _advice_on_start(batch: GridBatch, condition: Condition) -> str:
    rules, level = batch.options.game.rules, batch.options.levels[0]
    for one in comparisons(condition):
        kind = one.left.removesuffix(":count")
        if kind in rules.types and all(piece.type != kind for piece in level.pieces):
            character = rules.types[kind].character
            where = f'Put "{character}" in it' if character else "Create one at the start"
            return f"The level has no {kind}. {where}, or change the rule."
    return "Change the rule, the level, or the InitialValue of what the rule reads."


def static_problems(game: Game) -> Problems:
    """What is legal, but cannot be meant. The game must have no other problems."""
    problems, reach = Problems(), Reach(game)
    check_dead_rules(reach, problems)
    check_hidden_channels(game, reach, problems)
    for level in game.rules.document.environment.levels:
        line = level.place.file.lines[level.place.line]
        if "\n" not in level.strip() and not level.is_block and level.strip() not in line:
            message = "YAML joins the rows of this level into one"
            problems.warn(level.place, message, 'Start the level with "- |", on a line of its own.')
    return problems
