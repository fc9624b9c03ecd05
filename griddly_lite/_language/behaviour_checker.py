"""Checks the names that a behaviour uses."""

from collections.abc import Callable, Collection, Iterable

from griddly_lite._language.commands import (
    Broken,
    Combination,
    Command,
    Condition,
    Exec,
    If,
    Simple,
)
from griddly_lite._language.problems import Place, Problem, Problems, Word, quoted, suggestion
from griddly_lite._language.rules import (
    BUILT_INS,
    Rules,
    flattened,
    leading_integer,
    split_operand,
)
from griddly_lite._language.spec import PSEUDO_TYPES, Action, Behaviour

WRITING_COMMANDS = ("set", "add", "sub", "incr", "decr")
_KEEP_THE_GRID = (*WRITING_COMMANDS, "reward", "rot", "set_tile", "print", "nop")


def check_name(
    name: Word, known: Collection[str], what: str, report: Callable[[Place, str, str], None]
) -> bool:
    if name not in known:
        report(name.place, f"unknown {what} {quoted(name)}", suggestion(name, known, what + "s"))
    return name in known


def fatal_with(types: Iterable[str], problems: Problems) -> Callable[[Place, str, str], None]:
    """Reports a warning that is an error in a level with one of these types."""
    names = frozenset(map(str, types))
    return lambda place, what, advice: problems.add(Problem(place, what, advice, False, names))


def check_call(
    name: Word,
    input_id: int | None,
    randomize: bool,
    rules: Rules,
    problems: Problems,
    performers: Iterable[str] = (),
) -> None:
    """An `exec` or an initial action."""
    report = fatal_with(performers, problems)
    if not check_name(name, rules.actions, "action", report) or rules.actions[name].map_to_grid:
        return
    inputs = rules.actions[name].inputs
    if randomize and not inputs:
        report(name.place, f"{quoted(name)} has no inputs to choose from", "Give it Inputs.")
    elif input_id and input_id > 0 and not randomize and input_id not in inputs:
        advice = suggestion("", map(str, inputs), "inputs")
        report(name.place, f"{quoted(name)} has no input {input_id}", advice)


class BehaviourChecker:
    def __init__(
        self, action: Action, behaviour: Behaviour, rules: Rules, problems: Problems
    ) -> None:
        self._action, self._behaviour = action, behaviour
        self._rules, self._problems = rules, problems
        self._self_types: Collection[str] = ()
        self._running = ""
        """Whose commands are being checked: "src", "dst", or nobody's in a precondition."""
        self._grid_changes: set[tuple[str, str]] = set()
        """Who has run which of the commands that move, make or remove objects."""

    def check(self) -> None:
        source, destination = self._behaviour.src, self._behaviour.dst
        known = [*self._rules.types, *PSEUDO_TYPES]
        for name in source.types + destination.types:
            if isinstance(name, Word) and name not in known:
                action = quoted(self._action.name)
                message = f"action {action} refers to an unknown object {quoted(name)}"
                self._problems.error(name.place, message, suggestion(name, known, "objects"))
        for types in (source.types, destination.types):
            for number, name in enumerate(types):
                if isinstance(name, Word) and types.index(name) < number:
                    message = f"{quoted(name)} is listed twice, so the behaviour runs twice"
                    self._problems.warn(name.place, message, "Remove one.")
        self._self_types = [name for name in source.types if name in known]
        if source.precondition is not None:
            self._condition(source.precondition)
        for self._running, side in (("dst", destination), ("src", source)):
            self._self_types = [name for name in side.types if name in known]
            for command in flattened(side.commands):
                self._command(command)

    def _refuse(self, place: Place, message: str, advice: str) -> None:
        fatal_with(self._self_types, self._problems)(place, message, advice)

    def _condition(self, condition: Condition) -> None:
        if isinstance(condition, Broken):
            report = self._problems.warn if condition.only_if_run else self._refuse
            report(condition.place, condition.message, condition.advice)
        elif isinstance(condition, Combination):
            for part in condition.parts:
                self._condition(part)
        else:
            self._operand(condition.left)
            self._operand(condition.right)

    def _command(self, command: Command) -> None:
        if isinstance(command, Broken):
            self._condition(command)
        elif isinstance(command, If):
            self._condition(command.condition)
        elif isinstance(command, Exec):
            self._exec(command)
            self._grid_changes.add((self._running, "exec"))
        else:
            self._simple(command)
            if command.name not in _KEEP_THE_GRID:
                self._grid_changes.add((self._running, command.name))

    def _simple(self, command: Simple) -> None:
        name, first = command.name, command.arguments[0]
        if name in ("spawn", "change_to"):
            check_name(first, self._rules.types, "object", self._problems.warn)
        elif name == "cascade":
            check_name(first, ["_dest"], "argument", self._problems.warn)
        elif name == "rot":
            check_name(first, ["_dir"], "argument", self._refuse)
            self._check_orientations()
        elif name == "mov" and len(command.arguments) == 1:
            is_operand = self._rules.number_in(first) is not None or all(
                first in self._names_on(kind) for kind in self._self_types
            )
            report = self._problems.warn if is_operand else self._refuse
            check_name(first, ["_dest", "_src"], "argument", report)
        elif name == "remove" and first.lower() in ("false", "no"):
            self._problems.warn(first.place, "this removes the object anyway", "Leave it out.")
        elif name not in ("remove", "print", "nop"):
            for operand in command.arguments:
                self._operand(operand)
        if name in WRITING_COMMANDS:
            self._target(first)

    def _check_orientations(self) -> None:
        for one in self._action.inputs.values():
            if any(one.orientation) and 1 not in map(abs, one.orientation):
                message = f"rot cannot face along the OrientationVector {list(one.orientation)}"
                self._problems.warn(one.place, message, "Its x or y must be 1 or -1.")

    def _exec(self, command: Exec) -> None:
        for operand in (command.input_id, command.delay, *command.metadata.values()):
            if operand is not None:
                self._operand(operand)
        search = command.search
        input_id = None if search else leading_integer(command.input_id or "")
        randomize = command.randomize and not search
        check_call(command.action, input_id, randomize, self._rules, self._problems)
        for name in (*search.impassable, search.target) if search else ():
            if name is not None:
                check_name(name, self._rules.types, "object", self._problems.warn)

    def _target(self, operand: Word) -> None:
        qualifier, name = split_operand(operand)
        if name in ("_x", "_y") and qualifier != "meta":
            self._refuse(operand.place, f"{name} cannot be written", 'Use "mov: [x, y]".')
        elif qualifier == "meta" or name == "_steps" or self._rules.number_in(operand) is not None:
            message = f"{quoted(operand)} cannot be written"
            self._problems.warn(operand.place, message, "Name a variable first.")

    def _operand(self, operand: Word) -> None:
        qualifier, name = split_operand(operand)
        number = self._rules.number_in(operand)
        if qualifier == "meta":
            word = Word(name, operand.place)
            check_name(word, self._rules.metadata_names, "metadata name", self._problems.warn)
        elif qualifier in ("src", "dst"):
            self._qualified(operand, qualifier, name)
        elif qualifier or (number is None and operand.lstrip("+-").isdigit()):
            advice = "Operands are 32-bit whole numbers, variables, and src., dst. or meta. names."
            self._refuse(operand.place, f"{quoted(operand)} is not an operand", advice)
        elif number is None:
            lacking = [kind for kind in self._self_types if name not in self._names_on(kind)]
            if lacking:
                self._unknown_variable(operand, name, lacking, fatal_with(lacking, self._problems))
        elif not operand.lstrip("+-").isdigit():
            self._problems.warn(operand.place, f"this is read as {number}", "Write a whole number.")

    def _qualified(self, operand: Word, qualifier: str, name: str) -> None:
        """`src.name` or `dst.name`, which are looked up again at every use."""
        side = self._behaviour.src if qualifier == "src" else self._behaviour.dst
        having = [kind for kind in self._types_met(qualifier) if name in self._names_on(kind)]
        without = [kind for kind in side.types if name not in self._names_on(kind)]
        if without and not (self._running and having):
            self._unknown_variable(operand, name, without, self._problems.warn)
        elif not having:
            message = f"the destination has been removed by now, and {quoted(name)} with it"
            self._problems.warn(operand.place, message, "Read it in Dst, before the remove.")

    def _types_met(self, qualifier: str) -> Collection[str]:
        """What `src.` or `dst.` can be after the commands so far."""
        types, behaviour = self._rules.types, self._behaviour
        anything = [*types, *PSEUDO_TYPES]
        if qualifier == "src":
            is_cell = not self._rules.avatar and not self._action.internal
            elsewhere = {("dst", name) for name in ("remove", "spawn", "change_to")}
            return anything if is_cell and self._grid_changes - elsewhere else behaviour.src.types
        if not self._grid_changes:
            return behaviour.dst.types
        is_sure = any(getattr(one, "name", "") == "remove" for one in behaviour.dst.commands)
        if self._grid_changes == {("dst", "remove")} and is_sure and not self._action.trigger:
            layers = {types[kind].z for kind in behaviour.dst.types if kind in types}
            return ["_empty", *(kind for kind in types if layers - {types[kind].z})]
        return anything

    def _names_on(self, kind: str) -> list[str]:
        return [*self._rules.variables_of.get(kind, ()), *self._rules.globals, *BUILT_INS]

    def _unknown_variable(
        self,
        operand: Word,
        name: str,
        types: Collection[str],
        report: Callable[[Place, str, str], None],
    ) -> None:
        known = [one for kind in types for one in self._names_on(kind)]
        message = f"unknown variable {quoted(name)} for {', '.join(types)}"
        advice = "To add one, declare it under the Variables of the Environment or of the object."
        report(operand.place, message, f"{suggestion(name, known, 'variables')} {advice}")
