"""Replays an episode that was recorded from Griddly, and stops at the first difference."""

import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gridarena._base.errors import Error, InputError
from gridarena._base.files import ARCHIVE_ERRORS, read_bytes
from gridarena._core.batch import Array
from griddly_lite._compiler.plan import make_plan
from griddly_lite._compiler.views import ObserverOptions, compile_view
from griddly_lite._language.game import read_game, report
from griddly_lite._legacy.state import describe_state
from griddly_lite._runtime.games import Games
from griddly_lite._sim.options import choose_level

_MAX_BYTES = 1 << 30


class ReplayError(Error):
    """The engine and the recording differ."""


def replay_recording(path: Path) -> str:
    try:
        with np.load(io.BytesIO(read_bytes(path, _MAX_BYTES)), allow_pickle=False) as archive:
            if sum(member.file_size for member in archive.zip.infolist()) > _MAX_BYTES:
                raise InputError(f"{path}: larger than {_MAX_BYTES >> 20} MiB when unpacked.")
            return _replay(dict(archive), str(path))
    except Error:
        raise
    except (*ARCHIVE_ERRORS, AttributeError, LookupError, TypeError) as error:
        raise InputError(f"{path}: this is not a whole recording of Griddly ({error!r}).") from None


def _replay(recording: Mapping[str, Array], name: str) -> str:
    game = read_game(str(recording["yaml"]), f"{name}[yaml]")
    chosen = choose_level(game, int(recording["level"]))
    report(game.problems_with([chosen]), strict=False, warn=False)
    size = chosen.level.width, chosen.level.height
    plan = make_plan(
        game, ObserverOptions(game.rules, "Vector", True, tracking_hides_globals=True), size, {}
    )
    overview = compile_view(
        ObserverOptions(game.rules, "Vector", False), plan.tables.symbols, *size
    )
    engine = Games(plan, 1, 1, [chosen.level])
    engine.seed([int(recording["seed"])])
    engine.restart()

    def expect(frame: int, what: str, ours: Any, theirs: Any) -> None:
        if (difference := _difference(np.asarray(ours), np.asarray(theirs))) is not None:
            raise ReplayError(f"{name}: frame {frame}: {what}: {difference}")

    steps = len(recording["actions"])
    for frame in range(steps + 1):
        if frame:
            engine.step(_checked_actions(recording["actions"][frame - 1], engine))
            expect(frame, "rewards", engine.rewards, recording["rewards"][frame - 1])
            expect(frame, "the end", engine.terminated[0], recording["dones"][frame - 1])
        expect(frame, "observations", engine.observations, recording["obs"][frame])
        expect(
            frame, "the global view", engine.observe(overview, 0), recording["global_obs"][frame]
        )
        valid = recording["valid"][frame].reshape(engine.players, -1).copy()
        valid[~valid.any(axis=1), 0] = 1  # where nothing is valid, we allow doing nothing
        expect(frame, "valid actions", engine.joint_masks, valid.reshape(engine.joint_masks.shape))
    expect(steps, "results", engine.results, recording["results"])
    _compare_final_state(engine, json.loads(str(recording["final_state"])), name)
    return f"{steps} steps of {game.rules.name}, level {recording['level']}, replay exactly"


def _checked_actions(actions: Array, engine: Games) -> Array:
    parts = engine.plan.action_parts
    rows = actions.astype(np.int64).reshape(engine.players, -1, len(parts))
    if not ((rows[..., :-1] >= 0) & (rows[..., :-1] < parts[:-1])).all():
        raise ValueError("an action is out of range")
    return rows.reshape(1, -1)


def _difference(ours: Array, theirs: Array) -> str | None:
    if ours.shape != theirs.shape:
        return f"the shape is {ours.shape} here and {theirs.shape} in the recording."
    if np.array_equal(ours, theirs):
        return None
    index = tuple(np.argwhere(ours != theirs)[0].tolist())
    return f"at {list(index)} there is {ours[index]} here and {theirs[index]} in the recording."


def _compare_final_state(engine: Games, theirs: dict[str, Any], name: str) -> None:
    ours = describe_state(engine.save(), engine.plan.tables.symbols)
    del ours["GlobalVariables"]["_steps"]
    ours["Objects"] = [one for one in ours["Objects"] if one["Location"] != [-1, -1]]
    for key, recorded in theirs.items():
        if ours[key] != recorded:
            raise ReplayError(f"{name}: {key} of the final state differ from the recording's.")
