"""Measures a player: wins, draws and losses, in both seats where there are two."""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

import gymnasium as gym

import griddly_lite
import gym_microrts
from gridarena._base.errors import InputError, flag, unknown_name, whole_number
from gridarena._base.files import user_path
from gridarena._base.machine import usable_cores
from gridarena._core.batch import name_of
from gridarena._core.recorder import Recording
from gridarena_agents._config.grid import GridConfig, require_variables
from gridarena_agents._config.hints import EvaluationOptions, OneOrMany, PlayerLike
from gridarena_agents._config.microrts import MicroRTSConfig
from gridarena_agents._config.players import Player, find_player, name_of_player
from gridarena_agents._config.settings import from_caller, normalized
from gridarena_agents._config.training import IDLE, PAST, RANDOM, SELF
from gridarena_agents._learning.masking import MaskTransform
from gridarena_agents._parallel.threads import torch_threads
from gridarena_agents._policies.first_episodes import as_game, first_episodes
from gridarena_agents._policies.forfeits import Forfeits, can_forfeit_in_batch, sitting_out
from gridarena_agents._policies.grid_games import GridGames
from gridarena_agents._policies.level_sets import level_sets
from gridarena_agents._policies.players import make_player
from gridarena_agents._policies.policy import TrainedPolicy, masks_to_use, policy_of
from gridarena_agents._policies.roster import Roster
from gridarena_agents._policies.rules import (
    USUAL_RULES,
    agreed_rules,
    competition_rules,
    describe_competition,
    describe_rules,
    notes_on,
    trained_options,
)
from gridarena_agents._policies.scores import Game, Score, score_of
from gym_microrts import competition as contest

_USUAL_GAMES, _GAMES_A_CELL = 200, 20
_GAMES_AT_ONCE = 256
_MATCH_OPTIONS = ("map", "max_steps", *USUAL_RULES)


def evaluate(
    player: PlayerLike,
    opponents: OneOrMany[PlayerLike] = (),
    *,
    games: int | None = None,
    competition: bool = False,
    overrun_loses: bool = False,
    seed: int = 0,
    threads: int | None = None,
    device: str = "cpu",
    deterministic: bool = False,
    masked: bool = True,
    masks: str | type[MaskTransform] | None = None,
    record: str | os.PathLike[str] | None = None,
    **env_options: Unpack[EvaluationOptions],
) -> list[Score]:
    """Play `games` games against each opponent, and return the rows of `gridarena eval --json`.

    The player and the opponents are anything that `load_player` takes, and the keywords are the
    flags of `gridarena eval`. A run plays the opponents, maps and rules of its training, unless you
    give others. There are 200 games by default, shared among the seats; a task is played in the
    first seat only.

    With `competition`, the rules are the µRTS competition's, and there is a row for each map and
    opponent, of 20 games by default. Its `score` counts a draw as half. The maps are the open ones
    and the opponents those that papers report on, unless you give others. A player that crashes
    loses; with `overrun_loses`, so does one that takes too long.

    In a grid game, a player that was not trained needs `game`. Up to ten levels each get `games`
    games and a row. More levels share the games, with at least one each. Several levels also get a
    total row, whose `level` is `"all"`.
    """
    usual = _GAMES_A_CELL if flag("competition", competition) else _USUAL_GAMES
    games = whole_number("games", usual if games is None else games, 1, 1_000_000)
    if flag("overrun_loses", overrun_loses) and not competition:
        raise InputError("--overrun-loses is a rule of the competition. Add --competition.")
    if threads is not None:
        whole_number("threads", threads, 1, 1024)
    whole_number("seed", seed, 0, 2**62)
    options = from_caller(env_options)
    listed = opponents if isinstance(opponents, list | tuple) else [opponents]
    names = [*dict.fromkeys(map(name_of_player, listed))]
    subject = find_player(name_of_player(player))
    if subject.kind == "agent":
        made: Any = policy_of(subject, device, deterministic, seed, masks_to_use(masked, masks))
        env_id = made.env_id
    else:
        made = make_player(subject, seed)
        env_id = GridConfig.env_id if "game" in options else MicroRTSConfig.env_id
    is_grid = env_id == GridConfig.env_id
    if "opponent" in options or ("seat" in options and not is_grid):
        raise InputError(
            "evaluate has no option opponent, and in µRTS no option seat, since it plays both "
            "seats. Name the opponents with opponents=[...]."
        )
    if PAST in names or (SELF in names and not is_grid):
        raise InputError("To let a run play against itself, give its path as the opponent.")
    folder = None if record is None else user_path(record)
    if competition and env_id != MicroRTSConfig.env_id:
        raise InputError(f"--competition is for the whole game of µRTS, not for {env_id}.")
    session = _Session(subject, made, env_id, games, seed, device, deterministic, folder, threads)
    is_small = isinstance(made, TrainedPolicy) and made.network.per_actor
    with torch_threads(threads or (1 if is_small else usable_cores())):
        if competition:
            return replace(session, forfeits=True, timed=overrun_loses).by_map(names, options)
        if is_grid:
            return session.on_levels(names, options)
        if env_id == MicroRTSConfig.env_id:
            return session.in_both_seats(names, options)
        return session.on_task(names, options)


@dataclass(frozen=True)
class _Session:
    subject: Player
    player: Any
    env_id: str
    games: int
    seed: int
    device: str
    deterministic: bool
    record: Path | None
    threads: int | None
    forfeits: bool = False
    """Whether a crash loses the game, instead of stopping the evaluation."""
    timed: bool = False

    @property
    def trained(self) -> dict[str, Any]:
        """The environment options of the subject's training."""
        return self.player.env_kwargs if isinstance(self.player, TrainedPolicy) else {}

    def on_levels(self, names: Sequence[str], given: Mapping[str, Any]) -> list[Score]:
        if not callable(self.player) and self.player not in (RANDOM, IDLE):
            raise InputError(f"{self.subject.name} is a µRTS bot, and cannot play a grid game.")
        run = normalized(self.player.settings) if isinstance(self.player, TrainedPolicy) else {}
        options = {"max_steps": GridConfig.max_steps, **self.trained, **given}
        for name in ("level", "eval_level", "opponent", "seat", "variable"):
            options.pop(name, None)
        options["max_level_size"] = given.get("max_level_size")
        game = griddly_lite.load_game(options["game"])
        if game.players == 1 and (names or "seat" in given):
            raise InputError(f"{game.name} has one player, so there are no opponents or seats.")
        own = [name for name in run.get("variable", ()) if name in game.variables]
        require_variables(options["game"], variables := given.get("variable", own))
        seat = given.get("seat", run.get("seat", RANDOM))
        if seat != RANDOM:
            whole_number('seat, unless it is "random",', seat, 0, game.players - 1)
        sets = level_sets(options["game"], given, run)
        seat = None if seat == RANDOM else seat
        options |= {"threads": self.threads} if self.threads else {}
        games = GridGames(self.player, options, self.games, seat, variables, self.seed, self.record)
        rivals = self._rivals(names, [RANDOM if game.is_competitive else SELF])
        opponents = {one.name: self._make(one) for one in rivals if game.players > 1} or {
            SELF: SELF
        }
        return [
            row
            for name, opponent in opponents.items()
            for levels in sets
            for row in games.rows(levels, name, opponent)
        ]

    def on_task(self, names: Sequence[str], given: Mapping[str, Any]) -> list[Score]:
        usual = gym.spec(self.env_id).kwargs.get("opponent", "passiveAI")
        scores = []
        for rival in self._rivals(names, [usual]):
            options = {**self.trained, **given, "opponent": self._make(rival)}
            games = self._in_batches(options, self.games, self.seed, name_of(rival.name))
            scores.append({"opponent": rival.name, **score_of(games)})
        return scores

    def in_both_seats(self, names: Sequence[str], given: Mapping[str, Any]) -> list[Score]:
        rivals = self._rivals(names, MicroRTSConfig.opponent)
        options_of = {one.name: trained_options(one) for one in (self.subject, *rivals)}
        agents = {name: options for name, options in options_of.items() if options is not None}
        # The opponents of a run's own training have met it under its rules already.
        rules = agreed_rules(given, agents if names else {self.subject.name: self.trained})
        # The training's time limit was chosen for its own maps.
        limit = {"max_steps": "auto"} if "map" in given else {}
        options = {**self.trained, **limit, **given, **rules}
        for rival in rivals:
            self._try_out(options, rival)
        return [self._row(options, rival, describe_rules(rules)) for rival in rivals]

    def by_map(self, names: Sequence[str], given: Mapping[str, Any]) -> list[Score]:
        rivals = self._rivals(names or contest.OPPONENTS, ())
        options = {**self.trained, **competition_rules(given)}
        # In a tournament every player may act on every tick.
        options.pop("frame_skip", None)
        maps = [*dict.fromkeys(contest.maps(given.get("map", ())))]
        cells = [
            (f"map {index}" if "\n" in str(name) else name, {**options, "map": name}, rival)
            for index, name in enumerate(maps)
            for rival in rivals
        ]
        for _, cell, rival in cells:
            self._try_out(cell, rival)
        rows = []
        for name, cell, rival in cells:
            session = replace(self, record=self.record and self.record / Path(name).name)
            row = session._row(cell, rival, describe_competition(self.timed))
            rows.append({"map": name, "score": row["win_rate"] + row["draw_rate"] / 2, **row})
        return rows

    def _try_out(self, options: Mapping[str, Any], rival: Player) -> None:
        """So that a mistake shows before any game is played. An agent that cannot start is one."""
        has_agent = "agent" in (self.subject.kind, rival.kind)
        is_code = {"python", "jar"} & {self.subject.kind, rival.kind}
        forfeits = self.forfeits and bool(is_code or not has_agent)
        session = replace(self, record=None, forfeits=forfeits, timed=False)
        session._in_seat({**options, "max_steps": 1}, rival, 0, 1, seed=0)

    def _row(self, options: Mapping[str, Any], rival: Player, rules: str) -> Score:
        counts = enumerate((self.games - self.games // 2, self.games // 2))
        by_seat = [
            self._in_seat(options, rival, seat, count, self.seed + seat * self.games)
            for seat, count in counts
            if count
        ]
        games = [game for games in by_seat for game in games]
        trained = {one.name: trained_options(one) for one in (self.subject, rival)}
        notes = notes_on(options, {name: one for name, one in trained.items() if one is not None})
        for name, result in (self.subject.name, -1), (rival.name, 1):
            if why := [one.forfeit for one in games if one.forfeit and one.result == result]:
                where = "a map" if "\n" in str(options["map"]) else options["map"]
                notes.append(f"{name} forfeited {len(why)} games on {where}. The first: {why[0]}")
        seats = [score_of(games) for games in by_seat]
        row = {"opponent": rival.name, **score_of(games), "seats": seats}
        forfeits = {"forfeits": sum(bool(one.forfeit) for one in games)} if self.forfeits else {}
        return row | forfeits | {"rules": rules, "notes": notes}

    def _rivals(self, names: Sequence[str], usual: Sequence[str]) -> list[Player]:
        if names or not isinstance(self.player, TrainedPolicy) or self.subject.file is None:
            return [_found(Roster(), name) for name in dict.fromkeys(names or usual)]
        own = self.trained.get("opponent", ())
        # A run stores the agents that it has met; a checkpoint without its run knows only the bots.
        roster = Roster.beside(self.subject.file)
        met = self.player.settings.get("opponent", own) if roster.folder else own
        met = [name for name in met if name not in (SELF, PAST)]
        return [_found(roster, name) for name in dict.fromkeys(met or usual)]

    def _make(self, rival: Player) -> Any:
        return make_player(
            rival,
            self.seed + 1,
            env_id=self.env_id if self.env_id == GridConfig.env_id else MicroRTSConfig.env_id,
            device=self.device,
            deterministic=self.deterministic,
        )

    def _in_seat(
        self, options: Mapping[str, Any], rival: Player, seat: int, games: int, seed: int
    ) -> list[Game]:
        opponent = self._make(rival)
        is_agent = isinstance(self.player, TrainedPolicy)
        in_batch = not self.timed and can_forfeit_in_batch(self.player, opponent)
        if in_batch if self.forfeits else is_agent:
            label = f"{name_of(rival.name)}-seat{seat}"
            opponent = sitting_out(opponent) if self.forfeits else opponent
            played = self._in_batches(
                {**options, "opponent": opponent, "seat": seat}, games, seed, label
            )
        else:
            for name in options:
                if name not in _MATCH_OPTIONS and not (is_agent and name in self.trained):
                    raise unknown_name("option for a bot", name, _MATCH_OPTIONS)
            seated = (opponent, self.player) if seat else (self.player, opponent)
            terms = {name: options[name] for name in _MATCH_OPTIONS if name in options}
            terms["on_error"] = "lose" if self.forfeits else "raise"
            terms["overrun_ms"] = contest.OVERRUN_MS if self.timed else None
            matches = [
                gym_microrts.play_match(*seated, seed=seed + game, record=self.record, **terms)
                for game in range(games)
            ]
            results = {seat: 1, 1 - seat: -1, -1: 0}
            played = [
                Game(
                    results[one.winner],
                    one.ending == "timeout",
                    one.digest,
                    forfeit=one.error * (one.ending in ("crash", "overrun")),
                )
                for one in matches
            ]
        return [replace(game, fingerprint=f"{seat}{game.fingerprint}") for game in played]

    def _in_batches(
        self, options: Mapping[str, Any], games: int, seed: int, label: str
    ) -> list[Game]:
        played = []
        for first in range(0, games, _GAMES_AT_ONCE):
            slots = min(_GAMES_AT_ONCE, games - first)
            recording = self.record and Recording(
                self.record, [name_of(self.player)], f"{label}-", first, True
            )
            player = self.player() if isinstance(self.player, type) else self.player
            arguments = {**options, "copy": False, "record": recording}
            arguments |= {"threads": self.threads} if self.threads else {}
            with closing(gym.make_vec(self.env_id, slots, **arguments)) as envs:
                agent = player.agent if isinstance(player, TrainedPolicy) else player
                judged = Forfeits(envs)
                episodes = first_episodes(judged if self.forfeits else envs, agent, seed + first)
            played += [
                replace(as_game(episode, mark), forfeit=judged.reasons.get(episode.slot, ""))
                for episode, mark in sorted(episodes, key=lambda one: one[0].slot)
            ]
        return played


def _found(roster: Roster, name: str) -> Player:
    return Player(SELF, "bot") if name == SELF else roster.find(name)
