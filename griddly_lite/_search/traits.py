"""What the search reads from a game's rules. It knows no game, only the language."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from griddly_lite._compiler.tables import compile_rules
from griddly_lite._kernel.codes import LARGEST
from griddly_lite._language.behaviour_checker import WRITING_COMMANDS
from griddly_lite._language.commands import Comparison, Exec, If, Simple
from griddly_lite._language.game import Game
from griddly_lite._language.levels import Level
from griddly_lite._language.reach import names_of_commands
from griddly_lite._language.rules import Rules, comparisons, flattened, split_operand

_HARMLESS = {"reward", "print", "nop", "exec", "cascade", "spawn"}
_CONSUMING = {"remove", "change_to"}


@dataclass(frozen=True)
class Traits:
    tables: dict[str, object]
    """Fields of a `Run`."""
    without_roamers: dict[str, object]
    """Other values for some, with which novelty and distance ignore what moves by itself."""
    horizon: int
    """From this tick on, the time makes no difference."""
    needs_waiting: bool
    """Whether the time can matter in another way than by ending the game without a win."""
    has_order: bool
    """Whether the order of objects or of delayed actions can matter."""


@lru_cache(maxsize=16)
def traits_of(game: Game) -> Traits:
    rules, symbols = game.rules, compile_rules(game).symbols
    calls = [one for one in rules.commands() if isinstance(one, Exec)]
    ordered = {str(one.search.target) for one in calls if one.search}
    for action in rules.actions.values():
        ordered |= {kind for one in action.behaviours for kind in one.src.types if action.trigger}
    movers = [side for side in rules.sides if names_of_commands(side) & {"mov", "rot"}]
    moving = {kind for side in movers for kind in side.types} & rules.types.keys()
    passive = {one for one in moving if one == rules.avatar or not rules.types[one].initial_actions}

    def guidance(types: set[str]) -> dict[str, object]:
        pairs = {(symbols.types[a], symbols.types[b]) for a, b in _meetings(rules, types)}
        return {
            "moves": symbols.is_one_of(types),
            "meetings": list(itertools.chain(*sorted(pairs))),
        }

    ends = [one for _, rule in rules.end_rules for one in comparisons(rule.condition)]
    wins = [one for rule in rules.win_rules for one in comparisons(rule.condition)]
    in_rules = _horizon(rules, list(_tests(rules)), list(_operands(rules)))
    delays = [one.delay for kind in rules.types.values() for one in kind.initial_actions]
    tables = {
        "changing": sorted(symbols.types[one] for one in _changing(rules)),
        "ordered": symbols.is_one_of(ordered),
        "keeps_score": any("_score" in (one.left, one.right) for one in ends),
    }
    return Traits(
        tables | guidance(moving),
        guidance(passive),
        max(in_rules, _horizon(rules, ends, [])),
        bool(in_rules or _horizon(rules, wins, [])),
        bool(ordered or any(delays) or any(one.delay for one in calls)),
    )


def is_competitive(rules: Rules, level: Level) -> bool:
    """Whether there are several players, and the rules that give a win ask only about one."""
    personal = {"_score", *(name for name, one in rules.globals.items() if one.per_player)}
    personal |= {
        f"{one.type}:count" for one in level.pieces if one.owner or one.type == rules.avatar
    }
    deciding = rules.win_rules or [rule for result, rule in rules.end_rules if result == -1]
    asked = {one.left for rule in deciding for one in comparisons(rule.condition)}
    return rules.players > 1 and bool(asked) and asked <= personal


def _changing(rules: Rules) -> set[str]:
    found = {
        kind for side in rules.sides if names_of_commands(side) - _HARMLESS for kind in side.types
    }
    found |= {kind for kind, own in rules.variables_of.items() if own}
    for one in rules.commands():
        if isinstance(one, Simple) and one.name in ("spawn", "change_to"):
            found.add(one.arguments[0])
        elif isinstance(one, Simple) and one.name in WRITING_COMMANDS:
            qualifier, name = split_operand(one.arguments[0])
            if qualifier and name.startswith("_"):  # a built-in of whatever is there by then
                return set(rules.types)
    return found & rules.types.keys()


def _meetings(rules: Rules, moving: set[str]) -> Iterator[tuple[str, str]]:
    """Moving objects with what they use up or are paid for; and the avatar with those objects."""
    for one in rules.behaviours:
        commands = [
            c for c in flattened(one.src.commands + one.dst.commands) if isinstance(c, Simple)
        ]
        rewards = [rules.number_in(c.arguments[0]) or 0 for c in commands if c.name == "reward"]
        harms = any(
            rules.avatar in side.types and "remove" in names_of_commands(side)
            for side in (one.src, one.dst)
        )
        if (
            harms
            or sum(rewards) < 0
            or not (rewards or names_of_commands(one.src, one.dst) & _CONSUMING)
        ):
            continue
        for source in moving & rules.types.keys() & set(one.src.types):
            for met in rules.types.keys() & set(one.dst.types):
                yield source, met
                if rules.avatar in rules.types and source != rules.avatar:
                    yield rules.avatar, source


def _tests(rules: Rules) -> Iterator[Comparison]:
    conditions = [one.condition for one in rules.commands() if isinstance(one, If)]
    for condition in [*conditions, *(one.src.precondition for one in rules.behaviours)]:
        yield from comparisons(condition)


def _operands(rules: Rules) -> Iterator[str]:
    for one in rules.commands():
        if isinstance(one, Simple) and one.name != "print":
            yield from one.arguments
        elif isinstance(one, Exec):
            yield from (one.input_id or "", one.delay or "", *one.metadata.values())


def _horizon(rules: Rules, tests: list[Comparison], operands: list[str]) -> int:
    """Beyond the largest number that `_steps` is compared with, all ticks are alike."""
    horizon = LARGEST if any(split_operand(one)[1] == "_steps" for one in operands) else 0
    for test in tests:
        for ours, theirs in ((test.left, test.right), (test.right, test.left)):
            if split_operand(ours)[1] == "_steps":
                number = rules.number_in(theirs)
                horizon = max(horizon, LARGEST if number is None else min(number + 1, LARGEST))
    return horizon
