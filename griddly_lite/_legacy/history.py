"""`info["History"]`, from the kernel's log of events."""

from collections.abc import Iterable
from typing import Any

from griddly_lite._compiler.symbols import Symbols
from griddly_lite._kernel.codes import EMPTY, Happening
from griddly_lite._kernel.program import Event


def history_of(events: Iterable[Event], symbols: Symbols) -> list[dict[str, Any]]:
    """Each instance is listed when it finishes, with the rewards of those that it caused."""
    types, actions = list(symbols.types), list(symbols.actions)
    finished = []
    running: list[tuple[Event, dict[int, int]]] = []
    for event in events:
        if event.happening == Happening.BEGAN:
            running.append((event, {}))
        elif event.happening == Happening.REWARDED and event.player:
            _add(running[-1][1], {event.player: event.value})
        elif event.happening == Happening.FINISHED:
            began, rewards = running.pop()
            if running and running[-1][0].muted == began.muted:
                _add(running[-1][1], rewards)
            if began.has_source:
                finished.append(_record(began, rewards, types, actions))
    return finished


def _add(totals: dict[int, int], rewards: dict[int, int]) -> None:
    for player, amount in rewards.items():
        totals[player] = totals.get(player, 0) + amount


def _record(
    event: Event, rewards: dict[int, int], types: list[str], actions: list[str]
) -> dict[str, Any]:
    return {
        "PlayerId": event.player,
        "ActionName": actions[event.value],
        "Tick": event.tick,
        "Rewards": rewards,
        "Delay": event.delay,
        "SourceObjectName": types[event.source_type],
        "DestinationObjectName": types[event.destination_type],
        "SourceObjectPlayerId": event.source_owner * (event.source_type != EMPTY),
        "DestinationObjectPlayerId": event.destination_owner * (event.destination_type != EMPTY),
        "SourceLocation": [event.source_x % 2**32, event.source_y % 2**32],
        "DestinationLocation": [event.destination_x % 2**32, event.destination_y % 2**32],
    }
