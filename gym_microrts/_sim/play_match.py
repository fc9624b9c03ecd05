"""One game between any two bots or policies."""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gridarena._base.errors import whole_number
from gridarena._core.batch import Policy, name_of
from gridarena._core.recorder import driver_of
from gym_microrts._game.catalogue import MapLike
from gym_microrts._play.bots import BotLike, checked_bot, plain_player
from gym_microrts._play.jar_bot import Bot
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.options import resolve_options


@dataclass(frozen=True)
class MatchResult:
    winner: int
    """0 or 1; −1 if time ran out or both sides fell together."""
    ticks: int


def play_match(
    bot0: str | Bot | Policy,
    bot1: str | Bot | Policy,
    map: MapLike | Sequence[MapLike] = "basesWorkers16x16",
    *,
    max_steps: int | None = 2000,
    seed: int | None = None,
    partial_obs: bool = False,
    unit_types: int | str | os.PathLike[str] = 1,
    conflict_strategy: int | None = None,
    record: str | os.PathLike[str] | None = None,
) -> MatchResult:
    """Play one game. The options mean the same as those of `MicroRTS-v0`."""
    players = plain_player(bot0), plain_player(bot1)
    given = {"map": map, "max_steps": max_steps, "partial_obs": partial_obs}
    given |= {"unit_types": unit_types, "conflict_strategy": conflict_strategy}
    batch, home = batch_for(players, given, skip_ticks=all(_may_skip(one) for one in players))
    with closing(driver_of(batch, record, [name_of(home)])) as driver:
        driver.reset(seeds=[seed if seed is None else whole_number("seed", seed, 0)])
        idle = np.zeros((1, *batch.action_space.shape), np.int8)  # type: ignore[misc]
        while not (batch.terminated[0] or batch.truncated[0]):
            driver.step(home(batch.observations, dict(batch.infos)) if callable(home) else idle)
        seat = batch.options.seat
        winners = {1: seat, -1: 1 - seat, 0: -1}
        return MatchResult(winners[int(batch.infos["result"][0])], batch.position(0).time)


def batch_for(
    players: Sequence[BotLike | Policy], given: Mapping[str, Any], skip_ticks: bool
) -> tuple[MicroRTSBatch, BotLike | Policy]:
    """One game between two players, and the one that has its slot."""
    options = resolve_options(1, 1, given)
    for player in players:
        if not callable(player):
            checked_bot(player, options.rules)
    # A policy takes the batch's slot if there is one; otherwise player 0's bot is its pilot.
    seat = int(callable(players[1]) and not callable(players[0]))
    home = players[seat]
    options = replace(
        options,
        encoding=options.encoding_for(home) if callable(home) else options.encoding,
        pilots=() if callable(home) else (home,),
        opponents=(players[1 - seat],),
        seat=seat,
        skip_ticks=skip_ticks,
    )
    return MicroRTSBatch(options), home


def _may_skip(player: object) -> bool:
    """A plain function is asked on every tick."""
    trained_with = getattr(player, "env_kwargs", None)
    skipped = isinstance(trained_with, Mapping) and trained_with.get("skip_ticks")
    return not callable(player) or bool(skipped)
