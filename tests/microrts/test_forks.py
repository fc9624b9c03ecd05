"""One game's snapshot, in other batches."""

import hashlib

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import gridarena
from gridarena import Error
from gridarena._core.snapshot import SnapshotFormat
from scenarios import DOWN, drawn, grid_actions, make_vec, produce, trajectory

SMALL = {"map": "basesWorkers8x8"}
POOR = drawn("B...\n....\n....\n...b", "stock 0")
RICH = drawn("BBBB\n....\n....\n...b", "stock 50")
TASKS = [f"MicroRTS-{task}-v0" for task in ("UAS", "OneUnit", "Global", "Local")]


def played(steps, num_envs=2, **options):
    envs = make_vec(num_envs, **options)
    trajectory(envs, steps)
    return envs


def outcomes(envs, steps):
    """Of random play, for each slot."""
    rows = []
    for _ in range(steps):
        *arrays, info = envs.step(envs.sample_actions())
        arrays += info.values()
        rows.append([[hash(a[slot].tobytes()) for a in arrays] for slot in range(envs.num_envs)])
    return np.array(rows).swapaxes(0, 1)


@pytest.mark.parametrize(
    "options",
    [
        {"opponent": "marshal", "partial_obs": True, "observation": "table", "seat": "random"},
        {"opponent": "lightRushAI", "observation": "units", "wait_ticks": 10, "skip_ticks": True},
        {"opponent": "randomBiasedAI", "observation": "rich", "unit_types": 3, "seat": 1},
    ],
)
def test_a_fork_goes_on_exactly_as_its_source_into_later_episodes(options):
    options |= {"map": ["basesWorkers8x8", "random8x8"], "max_steps": 400}
    source = played(249, **options)
    observations, *_, info = source.step(source.sample_actions())
    forks = gym.make_vec("MicroRTS-v0", 5, threads=2, **options)
    shown, shown_info = forks.set_state(source.get_state(game=1))
    np.testing.assert_array_equal(shown[4], observations[1])
    for key, values in info.items():
        np.testing.assert_array_equal(shown_info[key][4], values[1])
    source.copy_game(1, [0])
    expected = outcomes(source, 250)
    assert (expected == expected[1]).all()
    assert (outcomes(forks, 250) == expected[1]).all()


@pytest.mark.parametrize("env_id", TASKS)
def test_a_task_forks_too(env_id):
    source, forks = (gym.make_vec(env_id, slots, opponent="randomAI") for slots in (2, 3))
    source.reset(seed=0)
    for steps in (1, 40):  # After one step, unit action simulation is in the middle of a tick.
        outcomes(source, steps)
        forks.set_state(source.get_state(game=1))
        source.copy_game(1)
        assert forks.game_states[2] == source.game_states[0]
        expected = outcomes(source, 30)
        assert (expected == expected[1]).all()
        assert (outcomes(forks, 30) == expected[1]).all()
    forks.set_state(source.get_state(game=0), seed=0)
    assert len({rows.tobytes() for rows in outcomes(forks, 60)}) == 3


def test_seeds_make_playouts_differ_and_repeat():
    state = played(100, opponent="randomBiasedAI", **SMALL).get_state(game=0)
    ends = []
    for slots, seed in [(8, 5), (4, 9)]:
        forks = gym.make_vec("MicroRTS-v0", slots, opponent="randomBiasedAI", **SMALL)
        forks.set_state(state, seed=seed)
        for _ in range(200):  # Only the opponent's stream can tell these games apart.
            forks.step(np.zeros((slots, 64, 7), int))
        ends.append(list(forks.game_states))
    assert len(set(ends[0])) == 8
    assert ends[0][4:] == ends[1]


def test_a_game_fits_any_observation_opponent_and_list_of_maps():
    source = played(300, opponent="lightRushAI", seat=1, **SMALL)
    starts = []

    def policy(observations, info):
        starts.append(info["episode_start"].tolist())
        return np.zeros((1, 32), int)

    opponents = ["self", "marshal", policy]
    maps = ["pillars8x8", "basesWorkers8x8"]
    forks = make_vec(4, opponent=opponents, map=maps, observation="units", max_steps=None)
    trajectory(forks, 2)
    _, info = forks.set_state(source.get_state(game=0))
    assert (info["seat"].tolist(), info["map"].tolist()) == ([0, 1, 1, 1], [1] * 4)
    assert not info["episode_start"].any()
    assert list(forks.game_states)[1:] == [source.game_states[0]] * 3
    trajectory(forks, 2)
    assert starts == [[True], [False], [True], [False]]


@pytest.mark.parametrize("seat", [0, 1])
def test_a_self_play_game_goes_to_the_batchs_own_seat(seat):
    source, fork = played(50, opponent="self", **SMALL), make_vec(seat=seat, **SMALL)
    fork.set_state(source.get_state(game=0))
    assert fork.game_states[0] == source.game_states[seat]


def test_other_games_are_left_alone():
    envs, twin = (played(80, 3, opponent="randomBiasedAI", **SMALL) for _ in range(2))
    envs.set_state(played(10, **SMALL).get_state(game=0), games=[1], seed=3)
    assert (outcomes(envs, 80) == outcomes(twin, 80)).all(axis=(1, 2)).tolist() == [1, 0, 1]


def test_the_new_batchs_time_limit_holds():
    envs = make_vec(max_steps=20, **SMALL)
    envs.set_state(played(19, **SMALL).get_state(game=0))
    assert envs.step(envs.sample_actions())[3].all()
    longer = make_vec(**SMALL)
    longer.set_state(envs.get_state(game=0))
    longer.step(longer.sample_actions())
    assert longer.game_states[0].tick == 21
    envs.set_state(longer.get_state(game=0))
    assert envs.step(envs.sample_actions())[4]["episode_start"].all()


@pytest.mark.parametrize("by_reset", [False, True])
def test_a_batch_grows_for_a_richer_game_and_loses_nothing(by_reset, tmp_path):
    envs = played(5, map=POOR, record=tmp_path)
    if by_reset:
        _, info = envs.reset(options={"map": RICH, "reset_mask": np.array([True, False])})
    else:
        _, info = envs.set_state(make_vec(map=RICH).get_state(game=0), games=[0])
    assert info["map"].tolist() == [-1, 0]
    orders = [produce(x, 0, DOWN, "Worker") for x in range(4)]
    envs.step(grid_actions(envs, orders))
    twin = gym.make_vec("MicroRTS-v0", 2, map=POOR)
    twin.set_state(envs.get_state())
    for one in (envs, twin):
        for _ in range(49):
            one.step(grid_actions(one))
        assert [(state.tick, len(state.units)) for state in one.game_states] == [(50, 9), (55, 2)]
    envs.close()
    (replay,) = tmp_path.glob("game1-*")
    assert len(list(gridarena.transitions(replay))) == 55


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"map": "basesWorkers10x10"}, "board size was '10x10' and is '8x8'"),
        ({"unit_types": 2}, "unit_types differs"),
        ({"conflict_strategy": 3}, "conflict_strategy was 3"),
        ({"partial_obs": True}, "partial_obs was True"),
    ],
)
def test_a_game_of_other_rules_is_refused_and_changes_nothing(options, message):
    envs = played(20, **SMALL)
    before = envs.get_state()
    with pytest.raises(Error, match=message):
        envs.set_state(make_vec(**SMALL | options).get_state(game=0))
    assert envs.get_state() == before


def test_a_task_on_a_fixed_map_refuses_another():
    envs = gym.make_vec("MicroRTS-Local-v0", map="basesWorkers8x8")
    other = gym.make_vec("MicroRTS-Local-v0", map="pillars8x8")
    other.reset()
    with pytest.raises(Error, match="map differs"):
        envs.set_state(other.get_state(game=0))
    with pytest.raises(Error, match="one fixed map"):
        envs.reset(options={"map": "pillars8x8"})


@pytest.mark.parametrize(
    ("env_id", "options"),
    [
        ("MicroRTS-v0", {"opponent": "marshal", "partial_obs": True, "wait_ticks": 5}),
        ("MicroRTS-v0", {"opponent": "workerRushAI", "observation": "table"}),
        ("MicroRTS-UAS-v0", {"opponent": "workerRushAI"}),
    ],
)
def test_a_game_with_any_number_changed_is_refused_whole_or_plays(env_id, options):
    envs = gym.make_vec(env_id, 2, map="basesWorkers4x4", **options)
    envs.reset(seed=0)
    outcomes(envs, 21)
    batch = getattr(envs._batch, "_games", envs._batch)
    envelope: SnapshotFormat = batch._snapshots.one_game
    numbers = np.frombuffer(envelope.unpack(batch.get_game(0)), "<i4")
    start, refused = envs.get_state(), 0
    for at, value in enumerate(np.random.default_rng(0).choice([-1, 1, 2**31 - 1], len(numbers))):
        changed = numbers.copy()
        changed[at] = value
        envs.set_state(start)
        before = envs.get_state()
        try:
            batch.load_game(envelope.pack(changed.tobytes()), np.array([1]))
        except gridarena.InputError:
            refused += 1
            assert envs.get_state() == before
        for _ in range(3):
            envs.step(envs.sample_actions())
    assert 0 < refused < len(numbers)


STORED = {
    "microrts-v2": ("MicroRTS-v0", None),
    "microrts-game-v1": ("MicroRTS-v0", 0),
    "microrts-task-game-v1": ("MicroRTS-UAS-v0", 0),
}


def stored_envs(env_id):
    fog = {"partial_obs": True, "wait_ticks": 5} if env_id == "MicroRTS-v0" else {}
    return gym.make_vec(env_id, opponent="marshal", **SMALL, **fog)


@pytest.mark.parametrize("name", STORED)
def test_the_stored_snapshots_open_whole(name, samples):
    env_id, game = STORED[name]
    envs, state = stored_envs(env_id), (samples / f"{name}.state").read_bytes()
    first = envs.set_state(state)
    units = "".join(f"{unit}\n" for unit in envs.game_states[0].units)
    assert units == (samples / f"{name}.state.txt").read_text()
    assert envs.get_state(game=game) == state
    assert data_equivalence(first, stored_envs(env_id).set_state(state), exact=True)


@pytest.mark.parametrize(
    ("name", "options", "digest"),
    [
        ("microrts-task-v1", {"id": "MicroRTS-Mining4x4-v0"}, "c6ec36dd4cd4"),
        (
            "microrts-marshal-v1",
            {"id": "MicroRTS-v0", "opponent": "marshal", "partial_obs": True, **SMALL},
            "ca6f07cf53ba",
        ),
    ],
)
def test_a_snapshot_of_the_first_release_goes_on_as_it_did_there(name, options, digest, samples):
    """The digests are from running this on gridarena 0.1.0."""
    envs, seen = gym.make_vec(**options), hashlib.sha256()
    envs.set_state((samples / f"{name}.state").read_bytes())
    for _ in range(300):
        *arrays, info = envs.step(envs.sample_actions())
        seen.update(b"".join(array.tobytes() for array in (*arrays, info["action_mask"])))
    assert seen.hexdigest()[:12] == digest
