"""What `gridarena check` does with a game file."""

import contextlib
import io

from griddly_lite._drawing.looks import image_problems
from griddly_lite._language.catalogue import find_game
from griddly_lite._language.game import report
from griddly_lite._language.problems import GameRuleError
from griddly_lite._sim.batch import GridBatch
from griddly_lite._sim.options import resolve_options

_GAMES = 8


def check_game(name: str, steps: int) -> str:
    """Raise one error for all that is wrong with the game, or else play it and say what it is."""
    game = find_game(name)
    report([*game.problems_with(game.levels), *image_problems(game)], strict=True)
    for number in range(len(game.levels) if steps else 0):
        batch = GridBatch(resolve_options({"game": name, "level": number}), _GAMES, 1)
        try:
            # What the game prints would spoil the report.
            with contextlib.closing(batch), contextlib.redirect_stdout(io.StringIO()):
                batch.reset(seeds=range(_GAMES))
                for _ in range(steps):
                    batch.step(batch.sample_actions(copy=False))
        except GameRuleError as error:
            raise GameRuleError(f"{error}\nIt was found by playing level {number}.") from None
    rules = game.rules
    counts = {"player": rules.players, "object": len(rules.types), "level": len(game.levels)}
    summary = ", ".join(f"{n} {what}{'s' * (n != 1)}" for what, n in counts.items())
    return f"{rules.name}: {summary}; {steps} random steps on each level"
