"""Checks that the declarations of a game fit together.

What Griddly refuses is an error. What it accepts, or trips over only during play, is a warning.
"""

from collections.abc import Collection, Iterable

from griddly_lite._language import spec
from griddly_lite._language.behaviour_checker import (
    BehaviourChecker,
    check_call,
    check_name,
    fatal_with,
)
from griddly_lite._language.commands import Broken, Combination, Condition
from griddly_lite._language.observer_checker import check_observers
from griddly_lite._language.problems import Problems, Word, quoted, suggestion
from griddly_lite._language.rules import BUILT_INS, Rules, leading_integer

MAX_PLAYERS = 256
_MAX_PAIRS = 1 << 23
_MAX_INPUT_IDS = 4_000_000
_MAX_INITIAL_ACTIONS = 4096  # The kernel's shuffle overflows from about 46,000.


def check_rules(rules: Rules, problems: Problems) -> None:
    if not rules.document.environment.levels:
        advice = "Add one. Without any, every environment must be given a level string."
        problems.warn(rules.document.environment.place, "the game has no Levels", advice)
    _check_players(rules, problems)
    _check_objects(rules, problems)
    _check_actions(rules, problems)
    check_observers(rules, problems)
    for result, rule in rules.end_rules:
        _check_end_condition(rule.condition, rules, problems)
        if not result and (rule.reward or rule.opposing_reward):
            problems.warn(rule.place, "End ignores rewards", "Use Win or Lose to pay them.")


def _check_unique(names: Iterable[Word], what: str, problems: Problems) -> None:
    seen: dict[str, Word] = {}
    for name in names:
        if name in seen:
            advice = f"Rename one. The other is on line {seen[name].place.line + 1}."
            problems.warn(name.place, f"the {what} {quoted(name)} is declared twice", advice)
        seen.setdefault(name, name)


def _check_variables(variables: Collection[spec.Variable], problems: Problems) -> None:
    _check_unique((one.name for one in variables), "variable", problems)
    for one in variables:
        if one.name in BUILT_INS:
            problems.warn(one.name.place, f"{quoted(one.name)} is built in", "Rename it.")


def _check_players(rules: Rules, problems: Problems) -> None:
    _check_variables(rules.document.environment.variables, problems)
    player = rules.document.environment.player
    if player is not None and player.avatar:
        check_name(player.avatar, rules.types, "object", problems.warn)


def _check_objects(rules: Rules, problems: Problems) -> None:
    objects = rules.document.objects
    if not rules.types:
        problems.error(rules.document.place, "the game has no objects", "Declare one in Objects.")
    _check_unique((one.name for one in objects), "object", problems)
    _check_unique((one.character for one in objects if one.character), "map character", problems)
    for one in objects:
        if one.name in spec.PSEUDO_TYPES:
            problems.warn(one.name.place, f"{quoted(one.name)} is built in", "Rename it.")
        if one.character and one.character in ". \t":
            advice = "Dots and spaces have a meaning of their own. Choose another."
            problems.warn(one.character.place, "levels cannot use this character", advice)
        if one.z < 0:
            message = "a negative Z is above all others, as in Griddly"
            problems.warn(one.name.place, message, "Number the layers from 0.")
        _check_variables(one.variables, problems)
        if len(one.initial_actions) > _MAX_INITIAL_ACTIONS:
            message = f"an object may have up to {_MAX_INITIAL_ACTIONS:,} InitialActions"
            problems.error(one.name.place, message, "Let one action start others with exec.")
        for call in one.initial_actions:
            check_call(call.action, call.input_id, call.randomize, rules, problems, [one.name])


def _check_actions(rules: Rules, problems: Problems) -> None:
    document = rules.document
    _check_unique((one.name for one in document.actions), "action", problems)
    if not rules.external_actions:
        advice = "Declare one that is not Internal and has no Trigger."
        problems.error(document.place, "the players have no action", advice)
    if len(rules.actions) * len(rules.types) ** 2 > _MAX_PAIRS:
        message = f"actions × objects × objects is over {_MAX_PAIRS:,}"
        problems.error(document.place, message, "Tell objects apart by variables instead.")
    if sum(max(one.inputs, default=0) for one in rules.actions.values()) > _MAX_INPUT_IDS:
        message = f"the actions' largest input ids add up to over {_MAX_INPUT_IDS:,}"
        problems.error(document.place, message, "Number the inputs 1, 2, 3 and so on.")
    for action in document.actions:
        if not action.behaviours:
            message = f"the action {quoted(action.name)} does nothing"
            problems.warn(action.name.place, message, "Give it Behaviours.")
        if action.trigger:
            _check_trigger(action, action.trigger, problems)
        _check_inputs(action, problems)
        for behaviour in action.behaviours:
            BehaviourChecker(action, behaviour, rules, problems).check()


def _check_trigger(action: spec.Action, trigger: spec.Trigger, problems: Problems) -> None:
    if action.mapping:
        message = "an action with a Trigger ignores its InputMapping"
        problems.warn(action.mapping.place, message, "Remove one of the two.")
    if trigger.range < 0:
        problems.warn(trigger.place, "a negative Range reaches everywhere", "Make it 0 or more.")
    if trigger.kind == "NONE":
        sources = [kind for one in action.behaviours for kind in one.src.types]
        advice = "Use RANGE_BOX_AREA or RANGE_BOX_BOUNDARY."
        fatal_with(sources, problems)(
            trigger.place, "a trigger of the Type NONE cannot fire", advice
        )


def _check_inputs(action: spec.Action, problems: Problems) -> None:
    given = action.mapping.inputs if action.mapping and action.mapping.inputs else {}
    advice = "Number the inputs 1, 2, 3 and so on."
    for number in given:
        if not spec.is_input_id(number):
            problems.error(number.place, "an input's id is a number up to 999999", advice)
        elif int(number) == 0 or (int(number) > len(given) and not action.internal):
            message = f"the id {number} is outside 1 to {len(given)}, which Griddly's spaces hold"
            problems.warn(number.place, message, advice)


def _check_end_condition(condition: Condition, rules: Rules, problems: Problems) -> None:
    if isinstance(condition, Broken):
        problems.error(condition.place, condition.message, condition.advice)
    elif isinstance(condition, Combination):
        for part in condition.parts:
            _check_end_condition(part, rules, problems)
    else:
        for operand in (condition.left, condition.right):
            _check_end_operand(operand, rules, problems)


def _check_end_operand(operand: Word, rules: Rules, problems: Problems) -> None:
    counts = [f"{name}:count" for name in rules.types]
    known = [*rules.globals, "_steps", "_score", *counts]
    if operand in known:
        return
    if operand.endswith(":count"):
        kind = operand.removesuffix(":count")
        message = f"there is no object {quoted(kind)}, so this count is always 0"
        problems.warn(operand.place, message, suggestion(kind, rules.types, "objects"))
    elif (number := leading_integer(operand)) is None:
        check_name(operand, known, "operand", problems.error)
    elif not operand.lstrip("+-").isdigit():
        problems.warn(operand.place, f"this is read as {number}", "Write a whole number.")
