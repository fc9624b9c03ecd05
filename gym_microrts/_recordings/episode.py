"""Steps of Gym-µRTS's self-play environment: masks, actions, observations, rewards and ends."""

import io
import zipfile
from pathlib import Path

import numpy as np

from gridarena._base.errors import InputError, errors_in
from gridarena._base.files import ARCHIVE_ERRORS, read_bytes
from gridarena._core.batch import Array
from gym_microrts._game.catalogue import parse_any_map
from gym_microrts._recordings.compare import MAX_BYTES, expect_equal
from gym_microrts._sim.batch import MicroRTSBatch
from gym_microrts._sim.options import SELF, resolve_options

_KEYS = ("map_xml", "partial_obs", "max_steps", "masks", "actions", "obs", "raw_rewards", "dones")


def replay_episodes(path: Path) -> str:
    data = _load(path)
    options = {
        "map": parse_any_map(str(data["map_xml"]), f"{path}: map_xml"),
        "opponent": SELF,
        "partial_obs": data["partial_obs"].tolist(),
        "max_steps": data["max_steps"].tolist(),
    }
    batch = MicroRTSBatch(resolve_options(2, 1, options))
    # Under fog the original's own observations are stale, so a recording also has corrected ones.
    observations = data["obs_fixed" if options["partial_obs"] else "obs"]
    steps = len(data["actions"])
    lengths = [len(data[key]) for key in ("masks", "raw_rewards", "dones")]
    if {*lengths, len(observations) - 1} != {steps}:
        raise InputError(f"{path}: the arrays cover different numbers of steps. It is damaged.")
    try:
        batch.reset(seeds=[0])
        _expect_array(f"{path}: reset", "the observation", batch.observations, observations[0])
        for step in range(steps):
            place = f"{path}: step {step}"
            _expect_array(place, "the mask", batch.infos["action_mask"], data["masks"][step])
            with errors_in(place):
                batch.step(data["actions"][step])
            _expect_array(
                place, "the reward", batch.infos["raw_rewards"], data["raw_rewards"][step]
            )
            ended = batch.terminated | batch.truncated
            _expect_array(place, "the end flag", ended, data["dones"][step])
            if ended.any():
                batch.reset()
            _expect_array(place, "the observation", batch.observations, observations[step + 1])
    finally:
        batch.close()
    return f"{steps} self-play steps equal"


def _load(path: Path) -> dict[str, Array]:
    content = io.BytesIO(read_bytes(path, MAX_BYTES))
    try:
        with zipfile.ZipFile(content) as archive:
            if sum(member.file_size for member in archive.infolist()) > 8 * MAX_BYTES:
                raise ValueError("it unpacks to more than 8 GiB")
        with np.lib.npyio.NpzFile(content, allow_pickle=False) as arrays:
            data = {key: np.asarray(arrays[key]) for key in arrays.files}
    except ARCHIVE_ERRORS as error:
        raise InputError(
            f"{path}: this is not a whole .npz file of plain arrays: {error}."
        ) from None
    under_fog = "partial_obs" in data and data["partial_obs"].tolist() is True
    for index, key in enumerate([*_KEYS, *["obs_fixed"] * under_fog]):
        if key not in data or (data[key].ndim == 0) != (index < 3):
            raise InputError(f"{path}: the array {key!r} is missing or has the wrong shape.")
    return data


def _expect_array(place: str, what: str, ours: Array, recorded: Array) -> None:
    if not np.array_equal(ours, recorded):
        expect_equal(place, f"the shape of {what}", ours.shape, recorded.shape)
        index = tuple(np.argwhere(ours != recorded)[0].tolist())
        what = f"{what} of player {index[0]}" + (f" at {list(index[1:])}" if index[1:] else "")
        expect_equal(place, what, ours[index].item(), recorded[index].item())
