"""Observations that lack what the author asked to see. Only `gridarena check` looks for these."""

from collections.abc import Iterable, Iterator

from griddly_lite._language.behaviour_checker import WRITING_COMMANDS
from griddly_lite._language.commands import Simple
from griddly_lite._language.dead_rules import stackings
from griddly_lite._language.game import Game
from griddly_lite._language.problems import Problems, Word, quoted
from griddly_lite._language.reach import Reach, names_of_commands
from griddly_lite._language.rules import Rules, flattened, split_operand
from griddly_lite._language.spec import OBSERVER_KINDS, Observer, Variable

_USE_ENTITIES = "the Entity observer, which has a row for every object"


def check_hidden_channels(game: Game, reach: Reach, problems: Problems) -> None:
    environment = game.rules.document.environment
    observers = [
        one
        for name, one in environment.observers.items()
        if OBSERVER_KINDS.get(one.kind or name) == "Vector"
    ]
    if environment.player and environment.player.observer:
        observers.append(environment.player.observer)
    for observer in observers:
        asked = {str(key): key for key in observer.given}
        if observer.variables:
            _check_variables(game, reach, asked["IncludeVariables"], problems)
        # Of two avatars, the one that still has an owner tells which the other is.
        if observer.owners is True and game.rules.players > (2 if game.rules.avatar else 1):
            pieces = (piece for one in game.levels for piece in one.level.pieces)
            owned = {one.type for one in pieces if one.owner}
            _check_stacks(game, reach, asked["IncludePlayerId"], "owner", owned, problems)
        if observer.facings is True:
            turning = _turning_types(game.rules)
            _check_stacks(game, reach, asked["IncludeRotation"], "facing", turning, problems)
        _check_globals(game.rules, observer, problems)


def _check_variables(game: Game, reach: Reach, key: Word, problems: Problems) -> None:
    rules = game.rules
    if not rules.variable_names:
        advice = "To show globals, list them under GlobalVariableMapping."
        problems.warn(key.place, "this shows nothing, because no object has Variables", advice)
    having = {kind for kind, own in rules.variables_of.items() if own}
    _check_stacks(game, reach, key, "variables", having, problems)
    _check_range((one for own in rules.variables_of.values() for one in own.values()), problems)


def _check_stacks(
    game: Game, reach: Reach, key: Word, what: str, types: set[str], problems: Problems
) -> None:
    for upper, lower, where in _stacks(game, reach):
        if upper in types:
            message = (
                f"these channels lose the {what} of the {upper} while it is on a {lower} "
                f"({where}), because they describe a cell's lowest object"
            )
            advice = f"Use {_USE_ENTITIES}."
            if what == "variables":
                advice = (
                    "Keep the values in globals (PerPlayer, for several players) and list them "
                    f"under GlobalVariableMapping, or use {_USE_ENTITIES}."
                )
            problems.warn(key.place, message, advice)
            return


def _stacks(game: Game, reach: Reach) -> Iterator[tuple[str, str, str]]:
    for upper, lower, place in stackings(reach):
        yield upper, lower, f"line {place.line + 1}"
    for number, checked in enumerate(game.levels):
        lowest: dict[tuple[int, int], str] = {}
        for one in sorted(checked.level.pieces, key=lambda one: reach.layer(one.type)):
            if lowest.setdefault((one.x, one.y), one.type) != one.type:
                yield one.type, lowest[one.x, one.y], f"level {number}"


def _turning_types(rules: Rules) -> set[str]:
    return {kind for side in rules.sides if "rot" in names_of_commands(side) for kind in side.types}


def _check_range(variables: Iterable[Variable], problems: Problems) -> None:
    for one in variables:
        if not 0 <= one.initial_value <= 255:
            message = (
                f"the Vector observer shows {quoted(one.name)} as {one.initial_value % 256}, not "
                f"{one.initial_value}, because a channel holds 0 to 255"
            )
            problems.warn(one.name.place, message, f"Scale it down, or use {_USE_ENTITIES}.")


def _check_globals(rules: Rules, observer: Observer, problems: Problems) -> None:
    shown = [name for name in observer.globals if name in rules.globals]
    _check_range((rules.globals[name] for name in shown), problems)
    for name in shown:
        writers = list(_writers(rules, name))
        if writers and all(name in rules.variables_of.get(kind, ()) for kind in writers):
            message = (
                f"this channel never changes, because the rules write the {writers[0]}'s own "
                f"variable {quoted(name)}, and not the global"
            )
            problems.warn(name.place, message, f"Remove {quoted(name)} from the {writers[0]}.")


def _writers(rules: Rules, name: str) -> Iterator[str]:
    """The types on which a command looks this name up to write it."""
    for behaviour in rules.behaviours:
        for side in (behaviour.src, behaviour.dst):
            for one in flattened(side.commands):
                if isinstance(one, Simple) and one.name in WRITING_COMMANDS:
                    qualifier, written = split_operand(one.arguments[0])
                    holder = {"src": behaviour.src, "dst": behaviour.dst}.get(qualifier, side)
                    yield from holder.types if written == name else ()
