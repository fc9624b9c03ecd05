"""Measures a player of a grid game: on many levels at once, and in every seat."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import gymnasium as gym

import griddly_lite
from gridarena._core.batch import name_of
from gridarena._core.recorder import Recording
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.levels import size_for, trained_size
from gridarena_agents._config.training import SELF
from gridarena_agents._policies.first_episodes import as_game, first_episodes
from gridarena_agents._policies.level_sets import LevelSet, require_readable
from gridarena_agents._policies.policy import TrainedPolicy
from gridarena_agents._policies.scores import Game, Score, score_of

_FEW_LEVELS = 10
_GAMES_AT_ONCE = 512


class _Table(NamedTuple):
    """What the games of one batch have in common."""

    size: tuple[int, int]
    seat: int
    label: str


class _Played(NamedTuple):
    level: int
    """Its place in the set."""
    by_seat: dict[int, Game]
    """The seats that the player had."""


@dataclass(frozen=True)
class GridGames:
    player: Any
    options: Mapping[str, Any]
    """Of the environment, apart from the levels, the opponent and the seat."""
    games: int
    seat: int | None
    """None for all of them in turn."""
    variables: Sequence[str]
    seed: int
    record: Path | None

    @cached_property
    def _seats(self) -> int:
        return griddly_lite.load_game(self.options["game"]).players

    def rows(self, levels: LevelSet, name: str, opponent: Any) -> list[Score]:
        """One for each level if they are few, and a total if there are several."""
        names = [
            one.level if isinstance(one.level, int) else one.name for one in levels.levels.values()
        ]
        played = list(self._play(levels, name, opponent))
        about: Score = {"opponent": name} if self._seats > 1 else {}
        about |= {"held_out": True} if levels.held_out else {}
        rows = [
            about | {"level": level, **self._score([one for one in played if one.level == place])}
            for place, level in enumerate(names if len(names) <= _FEW_LEVELS else ())
        ]
        if len(names) > 1:
            rows.append(about | {"level": "all", "levels": len(names), **self._score(played)})
        rows[-1] |= {"notes": levels.notes} if levels.notes else {}
        return rows

    def _score(self, played: Sequence[_Played]) -> Score:
        """A game with the player in every seat counts once, with its first seat's result."""
        score = score_of([_as_one(list(one.by_seat.values())) for one in played])
        if self._seats > 1:
            by_seat = {
                seat: [one.by_seat[seat] for one in played if seat in one.by_seat]
                for seat in range(self._seats)
            }
            score["seats"] = [{"seat": n, **score_of(own)} for n, own in by_seat.items() if own]
        return score

    def _play(self, levels: LevelSet, name: str, opponent: Any) -> Iterator[_Played]:
        listed, first = list(levels.levels.values()), 0
        agents = [one for one in (self.player, opponent) if isinstance(one, TrainedPolicy)]
        tables = self._dealt(levels, name, [trained_size(one.env_kwargs) for one in agents])
        for size in {table.size for table in tables}:
            for agent in agents:
                require_readable(agent.network, agent.env_kwargs, size)
        for table, places in tables.items():
            for start in range(0, len(places), _GAMES_AT_ONCE):
                some = places[start : start + _GAMES_AT_ONCE]
                games = self._batch([listed[n].level for n in some], table, opponent, first)
                for place, by_seat in zip(some, games, strict=True):
                    # Through a window, two levels may look the same.
                    marked = {
                        seat: replace(game, fingerprint=f"{place} {seat} {game.fingerprint}")
                        for seat, game in by_seat.items()
                    }
                    yield _Played(place, marked)
                first += len(some)

    def _dealt(
        self, levels: LevelSet, opponent: str, sizes: Sequence[tuple[int, int]]
    ) -> dict[_Table, list[int]]:
        """The level of each game. All levels get equally many games, and the seats take turns."""
        count, tables = len(levels.levels), defaultdict(list)
        rounds = self.games if count <= _FEW_LEVELS else -(-self.games // count)
        for place, (layout, named) in enumerate(levels.levels.items()):
            # A level's result does not depend on the sizes of the others.
            size = self.options.get("max_level_size") or size_for([layout], *sizes)
            is_numbered = count <= _FEW_LEVELS and isinstance(named.level, int)
            label = "held-out-" * levels.held_out + (
                f"level{named.level}" if is_numbered else "level"
            )
            for turn in range(place, place + rounds):
                seat = turn % self._seats if self.seat is None else self.seat
                if opponent == SELF:
                    tables[_Table(size, 0, label)].append(place)
                else:
                    tables[_Table(size, seat, f"{label}-{name_of(opponent)}-seat{seat}")].append(
                        place
                    )
        return tables

    def _batch(
        self, levels: list[int | str], table: _Table, opponent: Any, earlier: int
    ) -> list[dict[int, Game]]:
        slots = self._seats if opponent == SELF else 1
        player = self.player() if isinstance(self.player, type) else self.player
        recording = self.record and Recording(
            self.record, [name_of(player)] * slots, f"{table.label}-", earlier, True
        )
        options = {**self.options, "level": [*dict.fromkeys(levels)], "max_level_size": table.size}
        options |= {"opponent": opponent, "seat": table.seat, "copy": False, "record": recording}
        with closing(gym.make_vec(GridConfig.env_id, len(levels) * slots, **options)) as envs:
            agent = player.agent if isinstance(player, TrainedPolicy) else player
            seed = self.seed + earlier
            episodes = first_episodes(envs, agent, seed, levels=levels, variables=self.variables)
        games: list[dict[int, Game]] = [{} for _ in levels]
        for episode, fingerprint in sorted(episodes, key=lambda one: one[0].slot):
            games[episode.slot // slots][episode.seat or 0] = as_game(episode, fingerprint)
        return games


def _as_one(seats: Sequence[Game]) -> Game:
    def means(rows: list[Mapping[str, float]]) -> dict[str, float]:
        return {name: fmean(row[name] for row in rows) for name in rows[0]}

    return replace(
        seats[0],
        fingerprint=" ".join(one.fingerprint for one in seats),
        totals=means([one.totals for one in seats]),
        variables=means([one.variables for one in seats]),
    )
