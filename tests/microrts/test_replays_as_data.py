"""A µRTS replay gives the transitions that the environment gave while it was recorded."""

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridarena
from gym_microrts import actions, play_match
from scenarios import drawn, make_vec

BRAWL = drawn("$WB.R.\nK.LH#w\n.#hl.k\nW.r.b$", "stock 12 9", "piles 3")
INFOS = ("raw_rewards", "result", "elapsed_ticks", "seat", "rejected_orders", "action_mask")

views = st.fixed_dictionaries(
    {
        "observation": st.sampled_from(["planes", "rich", "table", "units"]),
        "strict_masks": st.booleans(),
        "skip_ticks": st.booleans(),
        "wait_ticks": st.sampled_from([1, 7]),
        "frame_skip": st.sampled_from([0, 2]),
        "material_weight": st.sampled_from([0.0, 0.1]),
    }
)
games = st.fixed_dictionaries(
    {
        "map": st.sampled_from([BRAWL, "basesWorkers4x4", "random7x6"]),
        "opponent": st.sampled_from(["self", "randomBiasedAI", "workerRushAI", "marshal"]),
        "partial_obs": st.booleans(),
        "unit_types": st.integers(1, 3),
        "conflict_strategy": st.integers(1, 3),
    }
)


def effective(action, mask):
    """Without the components that have no effect."""
    rows = action.reshape(len(mask), -1) * mask.any(axis=1, keepdims=True)
    for row in rows if rows.shape[1] > 1 else ():
        row[[i not in actions.COMPONENTS_READ[row[0]] for i in range(7)]] = 0
    return rows.ravel()


@given(games, views, st.integers(0, 1000), st.booleans(), st.booleans())
@settings(max_examples=30)
def test_transitions_equal_what_the_environment_gave(
    tmp_path_factory, game, view, seed, masked, whole
):
    """Unless it is whole, the replay begins at a snapshot, and may stop before the end."""
    folder, rng = tmp_path_factory.mktemp("replays"), np.random.default_rng(seed)
    slots = 2 if game["opponent"] == "self" else 1
    seat = {"seat": "random"} if slots == 1 else {}
    options = {"max_steps": 150, **game, **view, **seat}
    envs = gym.make_vec("MicroRTS-v0", slots, record=folder, **options)
    observations, info = envs.reset(seed=seed)
    if not whole:
        earlier = make_vec(slots, seed, **options)
        for _ in range(25):
            state = earlier.get_state(game=0)
            if np.any(earlier.step(earlier.sample_actions())[2:4]):
                break
        observations, info = envs.set_state(state)
    steps, ended = [], False
    while not ended:
        chosen = envs.sample_actions()
        if not masked:
            junk = rng.integers(envs.single_action_space.nvec, size=chosen.shape)
            chosen = np.where(rng.random((slots, 1)) < 0.2, junk, chosen)
        outcome = envs.step(chosen)
        steps.append((observations, info["action_mask"], chosen, *outcome))
        observations, _, terminated, truncated, info = outcome
        ended = terminated[0] or truncated[0] or (not whole and len(steps) == 40)
    envs.close()
    (replay,) = folder.iterdir()
    for slot, player in enumerate(info["seat"].tolist()):
        replayed = gridarena.transitions(replay, player, **view)
        for step, got in zip(steps, replayed, strict=True):
            seen, mask, action, following, *ends = (array[slot] for array in step[:-1])
            np.testing.assert_array_equal(got.observation, seen)
            np.testing.assert_array_equal(got.action_mask, mask)
            np.testing.assert_array_equal(got.next_observation, following)
            assert [got.reward, got.terminated, got.truncated] == ends
            for key in INFOS:
                np.testing.assert_array_equal(got.info[key], step[-1][key][slot])
            # Illegal attacks on cells or enemies that do not exist are all one order.
            if masked or not got.info["rejected_orders"]:
                np.testing.assert_array_equal(got.action, effective(action, mask))


@pytest.mark.parametrize("observation", ["planes", "units"])
def test_a_bots_game_gives_legal_actions_that_win_again(tmp_path, observation):
    result = play_match("passiveAI", "lightRushAI", "basesWorkers8x8", seed=0, record=tmp_path)
    (replay,) = tmp_path.iterdir()
    steps = list(gridarena.transitions(replay, player=1, observation=observation))
    assert (len(steps), steps[-1].terminated, steps[-1].info["result"]) == (result.ticks, True, 1)
    kinds = set()
    for step in steps:
        rows = step.action.reshape(len(step.action_mask), -1)
        asked = step.action_mask.any(axis=1)
        assert not rows[~asked].any()
        if observation == "planes":
            assert actions.GRID.allowed(rows, step.action_mask)[asked].all()
            kinds.update(rows[:, 0].tolist())
        else:
            assert np.take_along_axis(step.action_mask, rows, axis=1)[asked].all()
            kinds.update(actions.UNIT_CHOICES[choice].kind for choice in rows[:, 0])
    assert kinds == set(range(6))
    if observation == "planes":
        env = gym.make("MicroRTS-v0", map="basesWorkers8x8", seat=1)
        env.reset(seed=0)
        assert [env.step(step.action)[1] for step in steps] == [step.reward for step in steps]


def test_a_replay_of_the_first_release_becomes_transitions(samples):
    steps = list(gridarena.transitions(samples / "microrts-v1.replay"))
    assert len(steps) == sum(step.info["elapsed_ticks"] for step in steps) > 0
    assert any(step.action.any() for step in steps)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"map": "pillars8x8"}, "decides the option map"),
        ({"player": 2}, "player must be"),
        ({"frame_skip": 6}, "would pass over the orders"),
    ],
)
def test_what_the_replay_settles_is_refused(samples, options, message):
    with pytest.raises(gridarena.Error, match=message):
        list(gridarena.transitions(samples / "microrts-v1.replay", **options))
