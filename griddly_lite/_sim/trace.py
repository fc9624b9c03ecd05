"""What each action of a step met, and why its behaviours ran or did not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import Error
from griddly_lite._compiler.plan import Plan
from griddly_lite._kernel.codes import Happening
from griddly_lite._kernel.memory import struct_in
from griddly_lite._kernel.program import Event
from griddly_lite._language.commands import Comparison
from griddly_lite._language.spec import Behaviour

Outcome = Literal["ran", "blocked", "stopped", "unlucky", "no behaviour", "not obeyed", "failed"]

_EXPLANATIONS = {
    "no behaviour": "no behaviour is for these two",
    "not obeyed": "the player cannot command this object",
    "unlucky": "its Probability came out against it",
    "failed": "it did not finish",
}


class BehaviourCount(NamedTuple):
    action: str
    number: int
    """Among the action's behaviours, from 0."""
    line: int
    met: int
    """How often its source performed the action on its destination."""
    stopped: int
    """How often its precondition then failed."""
    ran: int


@dataclass(frozen=True)
class FailedTest:
    text: str
    """Such as `gt: [keys, 0]`."""
    line: int
    left: int
    right: int
    """The values that were compared."""

    def __str__(self) -> str:
        return f"{self.text} at line {self.line} compared {self.left} with {self.right}"


@dataclass(frozen=True)
class TracedBehaviour:
    line: int
    stopped: bool
    """Whether its precondition failed."""
    stopped_by: tuple[FailedTest, ...]


@dataclass
class TracedAction:
    """Lines are those of the game's file, from 1."""

    action: str
    player: int
    """From 1, if a player chose it; 0 if a rule started it."""
    depth: int
    """How many running actions it is inside."""
    delay: int
    source: str
    source_cell: tuple[int, int]
    destination: str
    destination_cell: tuple[int, int]
    outcome: Outcome = "failed"
    behaviours: list[TracedBehaviour] = field(default_factory=list)
    """Those that the action has for this source and destination."""
    blocked_at: int | None = None
    """The line of the command that ended it early, such as a `mov` whose way was taken."""
    rewards: dict[int, int] = field(default_factory=dict)
    """By player, from its own commands."""

    def __str__(self) -> str:
        chooser = f"player {self.player}: " if self.player else ""
        delay = f" after {self.delay} steps" if self.delay else ""
        source, destination = (
            f"{name} at {x}, {y}"
            for name, (x, y) in [
                (self.source, self.source_cell),
                (self.destination, self.destination_cell),
            ]
        )
        lines = [f"{chooser}{self.action}{delay}, by {source}, meets {destination}"]
        for one in self.behaviours:
            if one.stopped:
                causes = "; ".join(map(str, one.stopped_by)) or "its precondition is never true"
                lines.append(f"  the behaviour at line {one.line} was stopped: {causes}")
            elif self.outcome in ("ran", "blocked"):
                lines.append(f"  the behaviour at line {one.line} ran")
        if self.blocked_at is not None:
            lines.append(f"  the command at line {self.blocked_at} was blocked, which ended it")
        if self.outcome in _EXPLANATIONS:
            lines.append(f"  {_EXPLANATIONS[self.outcome]}")
        lines += [f"  player {player} gets {amount:+}" for player, amount in self.rewards.items()]
        return "\n".join("    " * self.depth + line for line in lines)


class Trace(list[TracedAction]):
    """The actions of one step of one game, in the order that they began. It prints as text."""

    def __str__(self) -> str:
        return "\n".join(map(str, self)) or "no action ran"


def behaviour_counts(plan: Plan, tallies: NDArray[np.int64]) -> list[BehaviourCount]:
    names = plan.tables.symbols.behaviours
    return [
        BehaviourCount(action, number, behaviour.place.line + 1, *counts)
        for (action, number), behaviour, counts in zip(
            names, _behaviours(plan), tallies.tolist(), strict=True
        )
    ]


def read_trace(plan: Plan, log: NDArray[np.int32], game: int) -> Trace:
    """`log` has a row for each event of a step of the whole batch."""
    symbols, behaviours = plan.tables.symbols, _behaviours(plan)
    types, actions = list(symbols.types), list(symbols.actions)
    trace = Trace()
    running: list[tuple[TracedAction, Event]] = []
    failed: list[FailedTest] = []
    for event in _events_of(game, log, plan.limits.history):
        happening, value = event.happening, event.value
        if happening == Happening.BEGAN:
            source = types[event.source_type], (event.source_x, event.source_y)
            met = types[event.destination_type], (event.destination_x, event.destination_y)
            one = TracedAction(
                actions[value], event.player, len(running), event.delay, *source, *met
            )
            running.append((one, event))
            trace += [one] if event.has_source else []
            continue
        one, began = running[-1]
        if happening == Happening.TEST_FAILED:
            failed.append(_failed_test(plan, event))
        elif happening in (Happening.KEPT, Happening.STOPPED):
            line, stopped = behaviours[value].place.line + 1, happening == Happening.STOPPED
            one.behaviours.append(TracedBehaviour(line, stopped, tuple(failed) if stopped else ()))
            failed.clear()
        elif happening == Happening.REWARDED and event.player and not began.muted:
            one.rewards[event.player] = one.rewards.get(event.player, 0) + value
        elif happening == Happening.ABORTED:
            one.outcome, one.blocked_at = "blocked", symbols.sites[value][0].line + 1
        elif happening in (Happening.DISOBEYED, Happening.UNLUCKY):
            one.outcome = "unlucky" if happening == Happening.UNLUCKY else "not obeyed"
        elif happening == Happening.FINISHED:
            running.pop()
            if one.outcome == "failed":
                one.outcome = _outcome_of(one.behaviours)
    return trace


def _outcome_of(behaviours: Sequence[TracedBehaviour]) -> Outcome:
    if not behaviours:
        return "no behaviour"
    return "stopped" if all(one.stopped for one in behaviours) else "ran"


def _events_of(game: int, log: NDArray[np.int32], room: int) -> Iterator[Event]:
    happenings, values = (log[:, Event.FIELDS[name][0]] for name in ("happening", "value"))
    marks = np.flatnonzero(happenings == Happening.TURNED_TO_GAME)
    later = marks[values[marks] > game]
    if len(log) == room and not len(later):
        raise Error(
            f"The step had over {room:,} events, so the trace of game {game} is incomplete. "
            f'Trace fewer games, or pass limits={{"history": {4 * room}}}.'
        )
    for start in marks[values[marks] == game].tolist():
        for row in range(start + 1, later[0] if len(later) else len(log)):
            yield struct_in(Event, log, row)


def _behaviours(plan: Plan) -> list[Behaviour]:
    return [one for action in plan.game.rules.actions.values() for one in action.behaviours]


def _failed_test(plan: Plan, event: Event) -> FailedTest:
    test = plan.tables.conditions[event.value]
    if isinstance(test, Comparison):
        text, place = f"{test.name}: [{test.left}, {test.right}]", test.name.place
    else:
        text, place = test.message, test.place
    return FailedTest(text, place.line + 1, event.left, event.right)
