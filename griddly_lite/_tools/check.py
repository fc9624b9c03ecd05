"""What `gridarena check` does with a game file: it reads it, plays it and searches it."""

import contextlib
import io
from collections.abc import Sequence

from griddly_lite._drawing.looks import image_problems
from griddly_lite._language.catalogue import find_game
from griddly_lite._language.dead_rules import check_dead_rules
from griddly_lite._language.game import Game, report
from griddly_lite._language.hidden_channels import check_hidden_channels
from griddly_lite._language.problems import GameRuleError, Problems
from griddly_lite._language.reach import Reach
from griddly_lite._sim.options import choose_level
from griddly_lite._tools.level_specs import read_levels


def check_game(name: str, specs: Sequence[str], steps: int, seconds: float) -> str:
    """Raise one error for all that is wrong with the game, or else say what it is."""
    game = find_game(name)
    report([*game.problems_with(game.levels), *image_problems(game)], strict=True)
    report(_static_problems(game).in_order(), strict=True)
    levels = read_levels(name, specs or range(len(game.levels)), run_code=True)
    report(game.problems_with([choose_level(game, one.level) for one in levels]), strict=True)
    rules = game.rules
    counts = {"player": rules.players, "object": len(rules.types), "level": len(game.levels)}
    summary = f"{rules.name}: " + ", ".join(
        f"{n} {what}{'s' * (n != 1)}" for what, n in counts.items()
    )
    if not steps:
        return summary
    from griddly_lite._tools.playtest import Playtest

    playtest = Playtest(name, game, steps, seconds)
    for level in levels:
        try:
            # What the game prints would spoil the report.
            with contextlib.redirect_stdout(io.StringIO()):
                playtest.try_level(level)
        except GameRuleError as error:
            raise GameRuleError(f"{error}\nIt was found by playing level {level.name}.") from None
    report(playtest.problems.in_order(), strict=True)
    which = "chosen level" if specs else "level"
    won = f"; every {which} can be won" * (playtest.wins == len(levels))
    return "\n".join([f"{summary}; {steps} random steps on each {which}{won}", *playtest.notes()])


def _static_problems(game: Game) -> Problems:
    """What is legal, but cannot be meant. The game must have no other problems."""
    problems, reach = Problems(), Reach(game)
    check_dead_rules(reach, problems)
    check_hidden_channels(game, reach, problems)
    for level in game.rules.document.environment.levels:
        line = level.place.file.lines[level.place.line]
        is_literal = line.startswith(("|", "'", '"'), level.place.column)
        if not is_literal and "\n" not in level.strip() and level.strip() not in line:
            message = "YAML joins the rows of this level into one"
            problems.warn(level.place, message, 'Start the level with "- |", on a line of its own.')
    return problems
