"""Games between two bots, with every answer that each gave."""

from pathlib import Path
from typing import Any

from gridarena._base.errors import InputError, flag, whole_number
from gridarena._base.files import decode, gunzip, parse_json, read_bytes
from gym_microrts._game.catalogue import parse_any_map, resolve_maps
from gym_microrts._game.position import Order
from gym_microrts._game.rules import Rules
from gym_microrts._game.unit_types import STANDARD
from gym_microrts._play.bots import BUILT_IN
from gym_microrts._play.match import Match
from gym_microrts._recordings.compare import (
    MAX_BYTES,
    DifferenceError,
    expect_equal,
    expect_position,
    expect_same_lists,
)
from gym_microrts._sim.replay_fields import checked_order

_MAX_TICKS = 1_000_000


def replay_gzipped_bot_game(path: Path) -> str:
    content = gunzip(read_bytes(path, MAX_BYTES), MAX_BYTES, path)
    return replay_bot_game(parse_json(decode(content, path), path), str(path))


def replay_bot_game(game: Any, source: str) -> str:
    """A bot that is random or not built in cannot be compared; its recorded orders are played."""
    try:
        layout = parse_any_map(game["map_xml"], f"{source}: map_xml")
        first_bot, second_bot = bots = [str(name) for name in game["bots"]]
        answers = {
            time: [[Order(*order) for order in orders] for orders in (first, second)]
            for time, first, second in game["actions"]
        }
        limit = whole_number(f"{source}: max_steps", game["max_steps"], 1, _MAX_TICKS)
        fog = flag(f"{source}: partial_obs", game.get("partial_obs", False))
        winner, ticks, final = game["winner"], game["ticks"], game["final"]
        stock, units = tuple(final["stock"]), [tuple(unit) for unit in final["units"]]
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{source}: this is not a whole recording of a bot game ({error!r}). It needs map_xml, "
            "bots, max_steps, actions, winner, ticks and final."
        ) from None

    compared = [name in BUILT_IN and not BUILT_IN[name].is_random for name in bots]
    playing = [name if ours else "passiveAI" for name, ours in zip(bots, compared, strict=True)]
    match = Match(Rules(STANDARD, resolve_maps(layout, STANDARD), fog), playing)
    for time in range(limit):
        place = f"{source}: tick {time}"
        recorded = answers.pop(time, [[], []])
        for player, orders in enumerate(recorded):
            if compared[player]:
                ours = match.ask(player)
                expect_same_lists(
                    place, f"order {{}} of {bots[player]} (player {player})", ours, orders
                )
                recorded[player] = ours
            elif orders:
                _check_foreign_orders(place, match, player, orders)
        for orders in filter(None, recorded):
            match.issue(orders)
        match.tick()
        if match.is_over:
            break

    place = f"{source}: at the end"
    expect_equal(place, "the tick", match.time, ticks)
    expect_equal(place, "the number of ticks with orders still to come", 0, len(answers))
    expect_equal(place, "the winner", match.winner, winner)
    expect_position(place, match.position(), stock, units)
    replayed = [name for name, ours in zip(bots, compared, strict=True) if not ours]
    note = f" (the orders of {' and '.join(replayed)} replayed, not compared)" if replayed else ""
    return f"{first_bot} against {second_bot}, {match.time} ticks equal{note}"


def _check_foreign_orders(place: str, match: Match, player: int, orders: list[Order]) -> None:
    cells = {(unit.x, unit.y) for unit in match.position().units if unit.owner == player}
    for order in orders:
        if checked_order(place, order, STANDARD)[:2] not in cells:
            raise DifferenceError(
                f"{place}: player {player} orders a unit at ({order.x}, {order.y}), and has none "
                "there in the engine."
            )
