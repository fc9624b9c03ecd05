"""A game file's declarations, looked up by name."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from griddly_lite._language.commands import Combination, Command, Comparison, Condition, Exec, If
from griddly_lite._language.orders import hash_order, string_hash
from griddly_lite._language.shapes import INT32
from griddly_lite._language.spec import (
    Action,
    Behaviour,
    Destination,
    Document,
    EndRule,
    Global,
    ObjectType,
    Variable,
)

BUILT_INS = ("_x", "_y", "_dx", "_dy", "_playerId", "_renderTileId", "_steps")
Named = TypeVar("Named", bound=ObjectType | Variable | Action)


@dataclass(frozen=True)
class Rules:
    document: Document

    @property
    def name(self) -> str:
        return str(self.document.environment.name)

    @cached_property
    def players(self) -> int:
        player = self.document.environment.player
        return 1 if player is None else player.count

    @cached_property
    def avatar(self) -> str | None:
        player = self.document.environment.player
        return str(player.avatar) if player and player.avatar else None

    @cached_property
    def types(self) -> dict[str, ObjectType]:
        """In the order of the Vector channels."""
        declared = by_name(self.document.objects)
        return {name: declared[name] for name in sorted(declared.keys() - {"_empty", "_boundary"})}

    @cached_property
    def type_of_character(self) -> dict[str, str]:
        return {str(one.character or "?"): str(one.name) for one in self.document.objects}

    @cached_property
    def variables_of(self) -> dict[str, dict[str, Variable]]:
        return {name: by_name(one.variables) for name, one in self.types.items()}

    @cached_property
    def variable_names(self) -> list[str]:
        """Of the objects, in the order of the Vector channels."""
        orders = (hash_order(own, string_hash) for own in self.variables_of.values())
        return list(dict.fromkeys(name for order in orders for name in order))

    @cached_property
    def globals(self) -> dict[str, Global]:
        return by_name(self.document.environment.variables)

    @cached_property
    def actions(self) -> dict[str, Action]:
        """An action that is declared twice has the behaviours of both."""
        actions: dict[str, Action] = {}
        for one in self.document.actions:
            earlier = actions[one.name].behaviours if one.name in actions else ()
            actions[str(one.name)] = replace(one, behaviours=earlier + one.behaviours)
        return actions

    @cached_property
    def behaviours(self) -> list[Behaviour]:
        """Of all the actions, in the order that the kernel numbers them."""
        return [one for action in self.actions.values() for one in action.behaviours]

    @cached_property
    def sides(self) -> list[Destination]:
        """The Src and the Dst of each behaviour."""
        return [side for one in self.behaviours for side in (one.src, one.dst)]

    @cached_property
    def external_actions(self) -> list[str]:
        return [str(one.name) for one in self.document.actions if not one.internal]

    @cached_property
    def action_ids(self) -> int:
        """Room for every id that a player can play, even if the ids have gaps."""
        ids = (number for name in self.external_actions for number in self.actions[name].inputs)
        return max(1 + max(ids, default=0), self.griddly_action_ids)

    @cached_property
    def griddly_action_ids(self) -> int:
        """Griddly sizes its spaces by the number of inputs, whatever their ids."""
        counts = (len(self.actions[name].inputs) for name in self.external_actions)
        return 1 + max(counts, default=0)

    @cached_property
    def metadata_names(self) -> list[str]:
        inputs = [one for action in self.actions.values() for one in action.inputs.values()]
        calls = [command for command in self.commands() if isinstance(command, Exec)]
        given = [*(one.metadata.keys() for one in inputs), *(one.metadata.keys() for one in calls)]
        return sorted({str(name) for names in given for name in names})

    @cached_property
    def end_rules(self) -> list[tuple[int, EndRule]]:
        """In the order they are tested, each with the result for the players it holds for."""
        ends = self.document.environment.termination
        groups = [(1, ends.win), (-1, ends.lose), (0, ends.end)] if ends else []
        return [(result, rule) for result, rules in groups for rule in rules]

    @cached_property
    def win_rules(self) -> list[EndRule]:
        return [rule for result, rule in self.end_rules if result == 1]

    def action_parts(self, width: int, height: int) -> list[int]:
        choices = [len(self.external_actions)] if len(self.external_actions) > 1 else []
        return [*([] if self.avatar else [width, height]), *choices, self.action_ids]

    def number_in(self, operand: str) -> int | None:
        """None for a variable, even if its name starts with a digit."""
        is_name = operand in self.globals or operand in self.variable_names
        return None if is_name else leading_integer(operand)

    def commands(self) -> Iterator[Command]:
        return flattened(command for side in self.sides for command in side.commands)


def by_name(declarations: Iterable[Named]) -> dict[str, Named]:
    """The first declaration of a name wins."""
    found: dict[str, Named] = {}
    for one in declarations:
        found.setdefault(str(one.name), one)
    return found


def height_of(z: int) -> int:
    """Griddly's Z is unsigned, so a negative one is above all others."""
    return z % 2**32


def flattened(commands: Iterable[Command]) -> Iterator[Command]:
    for command in commands:
        yield command
        if isinstance(command, If):
            yield from flattened(command.on_true + command.on_false)


def comparisons(condition: Condition | None) -> Iterator[Comparison]:
    if isinstance(condition, Comparison):
        yield condition
    elif isinstance(condition, Combination):
        for part in condition.parts:
            yield from comparisons(part)


def leading_integer(text: str) -> int | None:
    """Griddly takes an operand that starts with digits for that number."""
    found = re.match(r"[-+]?[0-9]{1,20}", text)
    return int(found[0]) if found and int(found[0]) in INT32 else None


def split_operand(text: str) -> tuple[str, str]:
    """The qualifier, such as `src`, or an empty one; and the rest."""
    qualifier, dot, name = text.partition(".")
    return (qualifier, name) if dot else ("", text)
