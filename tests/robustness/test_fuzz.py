"""The first seeds of each of the fuzzer's targets."""

import gymnasium as gym
import numpy as np
import pytest

import gridarena
from fuzz import TARGETS, envelope_of, run_case

CASES = {"league": 10, "microrts_actions": 15, "grid_actions": 40, "checkpoint": 60}


@pytest.mark.parametrize("name", TARGETS)
def test_a_case_works_or_gives_one_of_our_errors(name, tmp_path):
    outcomes = {run_case(name, seed, tmp_path) for seed in range(CASES.get(name, 100))}
    assert outcomes == ({"worked"} if name.endswith("_actions") else {"worked", "refused"})


def test_a_snapshot_in_which_a_bot_has_a_job_for_a_neutral_unit_is_refused():
    envs = gym.make_vec("MicroRTS-v0", 1, map="basesWorkers8x8", opponent="workerRushAI")
    envs.reset(seed=0)
    envs.step(envs.sample_actions())
    state, game = envs.get_state(), envs.game_states[0]
    envelope = envelope_of(state)
    payload = bytearray(envelope.unpack(state))
    numbers = np.frombuffer(payload, "<i4", offset=len(payload) % 4)
    ids = {unit.type: unit.id for unit in game.enemy_units}
    resource = game.unit_at(7, 7).id
    # A job is seven numbers. A harvest has its worker first, and its resource and its Base last.
    jobs = np.lib.stride_tricks.sliding_window_view(numbers, 7)[:, [0, 5, 6]]
    (job,) = np.flatnonzero((jobs == [ids["Worker"], resource, ids["Base"]]).all(axis=1))
    numbers[job] = resource
    with pytest.raises(gridarena.InputError, match="damaged"):
        envs.set_state(envelope.pack(bytes(payload)))
