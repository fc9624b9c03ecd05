"""Behaviours that can never run, and lost timers. Only `gridarena check` looks for these."""

import operator
from collections.abc import Iterator

from griddly_lite._language.behaviour_checker import WRITING_COMMANDS
from griddly_lite._language.commands import Combination, Comparison, Condition, Exec, Simple
from griddly_lite._language.problems import Place, Problems, quoted
from griddly_lite._language.reach import Reach, Start, names_of_commands
from griddly_lite._language.rules import BUILT_INS, Rules, split_operand
from griddly_lite._language.spec import PSEUDO_TYPES, Action, Behaviour

_COMPARE = {
    "eq": operator.eq,
    "neq": operator.ne,
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
}
_NEVER = "this behaviour can never run"
_MAKE_ROOM = {"remove", "mov", "cascade", "change_to", "exec"}


def check_dead_rules(reach: Reach, problems: Problems) -> None:
    written, delayed = written_names(reach.rules), _delayed_actions(reach.rules)
    for action in reach.rules.actions.values():
        if not any(start.action == action.name for start in reach.starts):
            _report_unstarted(action, problems)
            continue
        guards = _guards_by_pair(reach, action)
        for number, behaviour in enumerate(action.behaviours):
            pairs = [one for one in reach.pairs(action, number) if reach.directions(action, *one)]
            if not pairs:
                problems.warn(behaviour.place, *_why_unreached(reach, action, number))
            elif behaviour.src.precondition is None:
                _check_displaced(behaviour, pairs, guards, problems)
            else:
                _check_precondition(reach.rules, behaviour, written, problems)
            _check_blocked(reach, action, behaviour, pairs, problems)
        if action.name in delayed:
            _check_covered_timer(reach, action, problems)
    _check_inheritances(reach, problems)


def written_names(rules: Rules) -> set[str]:
    commands = (one for one in rules.commands() if isinstance(one, Simple))
    return {split_operand(one.arguments[0])[1] for one in commands if one.name in WRITING_COMMANDS}


def stackings(reach: Reach) -> Iterator[tuple[str, str, Place]]:
    """Types that a behaviour moves into one cell: the upper, the lower, and where it does so."""
    for action in reach.rules.actions.values():
        for number, one in enumerate(action.behaviours):
            clears = (names_of_commands(one.dst) & _MAKE_ROOM - {"exec"}) or (
                "remove" in names_of_commands(one.src)
            )
            if "mov" in names_of_commands(one.src) and not clears:
                for source, met in reach.pairs(action, number):
                    is_above = source != met and reach.can_be_on_top(met, source)
                    if is_above and reach.directions(action, source, met):
                        yield source, met, one.place
                    elif source != met and reach.can_be_on_top(source, met):
                        yield met, source, one.place


def _report_unstarted(action: Action, problems: Problems) -> None:
    message = f"the action {quoted(action.name)} can never run, because nothing starts it"
    advice = "Start it with exec or InitialActions, give it a Trigger, or let players choose it."
    problems.warn(action.name.place, message, advice)


def _why_unreached(reach: Reach, action: Action, number: int) -> tuple[str, str]:
    behaviour, name = action.behaviours[number], quoted(action.name)
    for side in (behaviour.src, behaviour.dst):
        if not {*reach.types, *PSEUDO_TYPES} & set(side.types):
            message = f"{_NEVER}, because no {' or '.join(side.types)} can exist"
            return message, "Give that type a MapCharacter, or create one with spawn or change_to."
    sources = " or ".join(behaviour.src.types)
    if not any(Start(action.name, one, False) in reach.starts for one in behaviour.src.types):
        advice = "Have that type perform it with exec, cascade or InitialActions."
        if action.name in reach.rules.external_actions:
            advice = f"A player drives only the {reach.rules.avatar}. {advice}"
        return f"{_NEVER}, because no {sources} ever performs {name}", advice
    return (
        f"{_NEVER}, because {name} has no direction here, so the {sources} meets itself",
        f"Start it with an ActionId or with Randomize, or write {sources} under Dst.",
    )


def _guards_by_pair(reach: Reach, action: Action) -> dict[tuple[str, str], Behaviour]:
    return {
        pair: behaviour
        for number, behaviour in enumerate(action.behaviours)
        if behaviour.src.precondition is not None
        for pair in reach.pairs(action, number)
    }


def _check_displaced(
    behaviour: Behaviour,
    pairs: list[tuple[str, str]],
    guards: dict[tuple[str, str], Behaviour],
    problems: Problems,
) -> None:
    if displaced := [pair for pair in pairs if pair in guards]:
        when = "" if displaced == pairs else " when {} meets {}".format(*displaced[0])
        message = (
            f"{_NEVER}{when}, because it has no Preconditions and the one on line "
            f"{guards[displaced[0]].place.line + 1}, for the same objects, has"
        )
        advice = 'Give this one the opposite Preconditions, or join the two with "if".'
        problems.warn(behaviour.place, message, advice)


def _check_precondition(
    rules: Rules, behaviour: Behaviour, written: set[str], problems: Problems
) -> None:
    """Of the comparisons that must all hold, looks at those of one operand with numbers."""
    by_operand: dict[str, list[tuple[Comparison, int]]] = {}
    for one in _required(behaviour.src.precondition):
        if (number := rules.number_in(one.right)) is not None:
            by_operand.setdefault(one.left, []).append((one, number))
    for operand, tests in by_operand.items():
        fixed = _fixed_values(rules, behaviour, operand, written)
        values = fixed or {number + step for _, number in tests for step in (-1, 0, 1)}
        if any(all(_COMPARE[one.name](value, n) for one, n in tests) for value in values):
            continue
        place, name = tests[0][0].left.place, quoted(operand)
        if fixed:
            message = f"{_NEVER}, because {name} is {min(fixed)} and no command changes it"
            problems.warn(place, message, "Change it with set, add, sub, incr or decr.")
        else:
            message = f"{_NEVER}, because no value of {name} meets all of its Preconditions"
            problems.warn(place, message, 'A list of them means "and". For either, use "or:".')


def _required(condition: Condition | None) -> Iterator[Comparison]:
    if isinstance(condition, Comparison):
        yield condition
    elif isinstance(condition, Combination) and condition.needs_all:
        for part in condition.parts:
            yield from _required(part)


def _fixed_values(rules: Rules, behaviour: Behaviour, operand: str, written: set[str]) -> set[int]:
    """Those that a variable starts with, if nothing writes it."""
    qualifier, name = split_operand(operand)
    if qualifier == "meta" or name in written or name in BUILT_INS:
        return set()
    holders = (behaviour.dst if qualifier == "dst" else behaviour.src).types
    found = (rules.variables_of.get(one, {}).get(name, rules.globals.get(name)) for one in holders)
    return {one.initial_value for one in found if one}


def _check_blocked(
    reach: Reach,
    action: Action,
    behaviour: Behaviour,
    pairs: list[tuple[str, str]],
    problems: Problems,
) -> None:
    first = next(iter(behaviour.src.commands), None)
    if not (pairs and isinstance(first, Simple) and first.name == "mov"):
        return
    types = reach.rules.types
    is_blocked = first.arguments == ("_dest",) and all(
        source in types and met in types and types[source].z == types[met].z
        for source, met in pairs
    )
    if not is_blocked:
        return
    for other in action.behaviours:
        sides = [other.dst] if other is behaviour else [other.dst, other.src]
        joins = any(source in other.src.types and met in other.dst.types for source, met in pairs)
        if joins and names_of_commands(*sides) & _MAKE_ROOM:
            return
    later = ", so the commands after it never run" if len(behaviour.src.commands) > 1 else ""
    message = f"this mov always fails, because the {pairs[0][1]} is still in the way{later}"
    advice = 'Clear the cell under Dst, with "remove: true" or "cascade: _dest", or change a Z.'
    problems.warn(first.name.place, message, advice)


def _met_by(action: Action, source: str) -> set[str]:
    return {met for one in action.behaviours if source in one.src.types for met in one.dst.types}


def _check_inheritances(reach: Reach, problems: Problems) -> None:
    """An action that is written for an object alone, such as a timer, started from a move."""
    for call, source, parent in reach.inheritances.values():
        met = _met_by(reach.rules.actions[call], source)
        if (
            call != parent
            and source in met
            and all(reach.can_be_on_top(source, one) for one in met)
        ):
            message = (
                f"{quoted(call)} keeps the direction of {quoted(parent)}, so the {source} meets "
                "the next cell instead of itself"
            )
            problems.warn(call.place, message, _how_to_stand_still(reach.rules.actions[call]))


def _how_to_stand_still(action: Action) -> str:
    for number, one in action.inputs.items():
        if not any(one.vector):
            return f'Add "ActionId: {number}" here, which is an input with no direction.'
    return (
        f'Add "ActionId: 1" here, and "Inputs: {{1: {{VectorToDest: [0, 0]}}}}" to the '
        f"InputMapping of {quoted(action.name)}."
    )


def _delayed_actions(rules: Rules) -> set[str]:
    calls = [one for one in rules.commands() if isinstance(one, Exec)]
    initial = [one for kind in rules.types.values() for one in kind.initial_actions]
    return {one.action for group in (calls, initial) for one in group if one.delay}


def _check_covered_timer(reach: Reach, action: Action, problems: Problems) -> None:
    """A timer that finds no behaviour does nothing, and nothing starts it again."""
    for behaviour in action.behaviours:
        for upper, lower, place in stackings(reach):
            is_timer = lower in behaviour.src.types and reach.directions(action, lower, lower)
            is_handled = {upper, "_empty"} & _met_by(action, lower)
            if is_timer and lower in behaviour.dst.types and not is_handled:
                message = (
                    f"this timer is lost when a {upper} is on the {lower} (line "
                    f"{place.line + 1}), because an action meets the top object of a cell"
                )
                problems.warn(behaviour.dst.place, message, f"List {upper} under Dst too.")
