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

Outcome = Literal["ran", "blocked", "stopped", "unlucky", "no behaviour", "not obeyed", "failed"]

_EXPLANATIONS = {
    "no behaviour": "no behaviour is for these two",
    "not obeyed": "the player cannot command this object",
    "unlucky": "its Probability came out against it",
    "failed": "it did not finish",
}


class BehaviourCount(NamedTuple):
    """How often one behaviour of a game has been tried and has run."""

    action: str
    """The name of the action that it belongs to."""
    number: int
    """Its place among that action's behaviours, from 0."""
    line: int
    """Its line in the game's file."""
    met: int
    """How often its source performed the action on its destination."""
    stopped: int
    """How often its precondition then failed."""
    ran: int
    """How often its commands ran."""


@dataclass(frozen=True)
class FailedTest:
    """A comparison that made a precondition fail."""

    text: str
    """The comparison, such as `gt: [keys, 0]`."""
    line: int
    """Its line in the game's file."""
    left: int
    """The value of its first operand."""
    right: int
    """The value of its second operand."""

    def __str__(self) -> str:
        return f"{self.text} at line {self.line} compared {self.left} with {self.right}"


@dataclass(frozen=True)
class TracedBehaviour:
    """A behaviour that an action tried."""

    line: int
    """Its line in the game's file."""
    stopped: bool
    """Whether its precondition failed."""
    stopped_by: tuple[FailedTest, ...]
    """The comparisons that failed, if it was stopped."""


@dataclass
class TracedAction:
    """One action in a `Trace`: who performed it on what, and what came of it."""

    action: str
    """The action's name."""
    player: int
    """The player that chose it, from 1; or 0 if a rule started it."""
    depth: int
    """How many other running actions it was started inside."""
    delay: int
    """The steps that it waited before it ran."""
    source: str
    """The type of the object that performed it."""
    source_cell: tuple[int, int]
    """The `(x, y)` of that object."""
    destination: str
    """The type of the object that it met."""
    destination_cell: tuple[int, int]
    """The `(x, y)` that it was aimed at."""
    outcome: Outcome = "failed"
    """What came of it. `"ran"`: its commands ran to their end. `"blocked"`: the command at
    `blocked_at` ended it. `"stopped"`: every precondition failed. `"unlucky"`: its Probability came
    out against it. `"no behaviour"`: none is for this source and destination. `"not obeyed"`: the
    object is not the player's. `"failed"`: it was running when a `GameRuleError` was raised."""
    behaviours: list[TracedBehaviour] = field(default_factory=list)
    """The action's behaviours for this source and destination."""
    blocked_at: int | None = None
    """The line of the command that ended it early, such as a `mov` whose way was taken."""
    rewards: dict[int, int] = field(default_factory=dict)
    """The rewards that its own commands gave, by player."""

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
    """A list of the actions of one step of one game, in the order that they began.

    Print it to read what happened.
    """

    def __str__(self) -> str:
        return "\n".join(map(str, self)) or "no action ran"


def behaviour_counts(plan: Plan, tallies: NDArray[np.int64]) -> list[BehaviourCount]:
    names = plan.tables.symbols.behaviours
    return [
        BehaviourCount(action, number, behaviour.place.line + 1, *counts)
        for (action, number), behaviour, counts in zip(
            names, plan.game.rules.behaviours, tallies.tolist(), strict=True
        )
    ]


def read_trace(plan: Plan, log: NDArray[np.int32], game: int) -> Trace:
    """`log` has a row for each event of a step of the whole batch."""
    symbols, behaviours = plan.tables.symbols, plan.game.rules.behaviours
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


def _failed_test(plan: Plan, event: Event) -> FailedTest:
    test = plan.tables.conditions[event.value]
    if isinstance(test, Comparison):
        text, place = f"{test.name}: [{test.left}, {test.right}]", test.name.place
    else:
        text, place = test.message, test.place
    return FailedTest(text, place.line + 1, event.left, event.right)
