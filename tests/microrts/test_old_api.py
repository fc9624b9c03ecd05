import subprocess
import threading
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from pettingzoo.test import api_test
from stable_baselines3.common.vec_env import VecMonitor, VecVideoRecorder

from gridarena import Error
from gym_microrts import generate_map, microrts_ai, microrts_maps, play_match
from gym_microrts._game.release import RELEASE
from gym_microrts.envs.vec_env import (
    MicroRTSBotVecEnv,
    MicroRTSGridModeSharedMemVecEnv,
    MicroRTSGridModeVecEnv,
)
from gym_microrts.petting_zoo_api import PettingZooMicroRTSGridModeSharedMemVecEnv
from processes import run_python
from scenarios import drawn, make_vec

TINY = ["maps/4x4/baseTwoWorkers4x4.xml"]
GRID_CLASSES = [MicroRTSGridModeVecEnv, MicroRTSGridModeSharedMemVecEnv]


def no_orders(envs):
    return np.zeros((envs.num_envs, envs.height * envs.width * 7), np.int32)


def test_the_attributes_that_scripts_use():
    envs = MicroRTSGridModeVecEnv(2, 1, ai2s=[microrts_ai.lightRushAI])
    assert (envs.num_envs, envs.height, envs.width, envs.num_planes) == (
        3,
        10,
        10,
        [5, 5, 3, 8, 6, 2],
    )
    assert envs.observation_space == gym.spaces.Box(0, 1, (10, 10, 29), np.int32)
    assert envs.action_plane_space.nvec.tolist() == envs.action_space_dims == [6, 4, 4, 4, 4, 7, 49]
    assert envs.map_paths == ["maps/10x10/basesTwoWorkers10x10.xml"] * 3
    assert (str(envs.rfs[0]), envs.ai2s[0].__name__) == ("WinLossRewardFunction", "lightRushAI")
    assert envs.utt["unitTypes"][3]["producedBy"] == ["Base"]
    assert Path(envs.microrts_path, "maps").is_dir()
    masks, java_masks = envs.get_action_mask(), np.array(envs.vec_client.getMasks(0))
    np.testing.assert_array_equal(java_masks[..., 1:].reshape(3, 100, 78), masks)
    np.testing.assert_array_equal(java_masks[..., 0].reshape(3, 100), envs.source_unit_mask)
    assert envs.render("rgb_array").shape == (640, 640, 3)
    assert envs.render() is None
    envs.close()


@pytest.mark.parametrize("env_class", GRID_CLASSES)
@pytest.mark.parametrize("fog", [False, True])
def test_the_games_are_those_of_the_new_api_in_arrays_that_callers_may_write_to(env_class, fog):
    old = env_class(2, 1, fog, 70, ai2s=[microrts_ai.randomBiasedAI], map_paths=TINY, seed=4)
    options = {"partial_obs": fog, "max_steps": 70, "reward_weight": old.reward_weight}
    opponents = ["self", "randomBiasedAI"]
    new = make_vec(
        3, 4, map="baseTwoWorkers4x4", opponent=opponents, autoreset_mode="SameStep", **options
    )
    previous = old.reset()
    for step in range(200):
        if step % 3:  # Stepping does not depend on having read the mask.
            masks = old.get_action_mask()
            np.testing.assert_array_equal(masks, new.action_masks())
            masks[...] = 7
        actions = new.sample_actions()
        observations, rewards, dones, infos = old.step(
            actions.astype(np.float32 if step % 2 else int)
        )
        expected, expected_rewards, terminated, truncated, info = new.step(actions)
        np.testing.assert_array_equal(observations, expected)
        np.testing.assert_array_equal(dones, terminated | truncated)
        np.testing.assert_allclose(rewards, expected_rewards)
        for slot in np.flatnonzero(dones):
            np.testing.assert_array_equal(
                infos[slot]["terminal_observation"], info["final_obs"][slot]
            )
            assert infos[slot]["TimeLimit.truncated"] == truncated[slot]
        assert observations.dtype == np.int32
        assert (observations is previous) == (env_class is MicroRTSGridModeSharedMemVecEnv)
        observations[...] = 7


def test_a_reset_restarts_the_step_count():
    envs = MicroRTSGridModeVecEnv(2, 0, max_steps=3)
    envs.step(no_orders(envs))
    envs.reset()
    assert [envs.step(no_orders(envs))[2][0] for _ in range(3)] == [False, False, True]


def test_games_that_end_take_the_next_map_of_one_shared_cycle(tmp_path):
    paths = [tmp_path / f"{x}.map" for x in range(4)]
    for x, path in enumerate(paths):
        path.write_text("microrts-map 1\n" + "." * x + "$" + "." * (3 - x) + "Bb")
    bots = [microrts_ai.passiveAI]
    envs = MicroRTSGridModeVecEnv(
        2, 1, max_steps=1, ai2s=bots, map_paths=paths[:1], cycle_maps=paths[1:]
    )

    def maps(observations):
        return observations[:, 0, :, 14].argmax(axis=1).tolist()

    assert maps(envs.reset()) == [0, 0, 0]
    assert [maps(envs.step(no_orders(envs))[0]) for _ in range(2)] == [[1, 1, 2], [3, 3, 1]]
    assert maps(envs.reset()) == [3, 3, 1]


def test_a_map_object_can_be_in_the_cycle_as_in_the_first_maps():
    first, second = drawn("$.Bb"), drawn(".$Bb")
    envs = MicroRTSGridModeVecEnv(2, 0, max_steps=1, map_paths=[first], cycle_maps=[second])
    assert envs.step(no_orders(envs))[0][0, 0, :, 14].tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize("fog", [False, True])
def test_the_older_planes_have_no_terrain_and_give_player_1_the_piles(fog):
    now, then = (MicroRTSGridModeVecEnv(2, 0, fog, planes=planes).reset() for planes in (29, 27))
    assert then.shape[-1] == 27 + 2 * fog
    np.testing.assert_array_equal(then[0, ..., :27], now[0, ..., :27])
    assert (now[1, 9, 9, 10:13].tolist(), then[1, 9, 9, 10:13].tolist()) == ([1, 0, 0], [0, 1, 0])
    if fog:
        np.testing.assert_array_equal(then[..., 27:], np.eye(2)[now[..., 29]])


@pytest.mark.parametrize("fog", [False, True])
def test_bots_play_each_other_each_on_its_own_view(fog):
    ais = {"ai1s": [microrts_ai.workerRushAI] * 2, "ai2s": [microrts_ai.lightRushAI] * 2}
    envs = MicroRTSBotVecEnv(**ais, partial_obs=fog, map_paths="maps/16x16/basesWorkers16x16A.xml")
    np.testing.assert_array_equal(envs.reset(), np.ones((2, 2)))
    steps = [envs.step([[[0] * 8] * 2]) for _ in range(470)]
    totals = sum(infos[1]["raw_rewards"] for *_, infos in steps)
    assert (steps[-1][2].tolist(), totals[0], totals[2] > 0) == ([not fog] * 2, not fog, True)


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        ({"num_selfplay_envs": 3}, ValueError, "make it even"),
        ({"num_bot_envs": 1}, AssertionError, "ai2s has 0 bots"),
        ({"map_paths": TINY * 3}, AssertionError, "map_paths has 3"),
        ({"map_paths": [*TINY, "maps/8x8/basesWorkers8x8.xml"]}, ValueError, "one size"),
        ({"map_paths": ["maps/NoWhereToRun9x8.xml"]}, ValueError, "gridarena install microrts"),
        ({"num_bot_envs": 1, "ai2s": [lambda utt: 5]}, ValueError, "from_jar"),
    ],
)
def test_arguments_are_checked_at_construction(arguments, kind, message):
    with pytest.raises(kind, match=message) as raised:
        MicroRTSGridModeVecEnv(**{"num_selfplay_envs": 2, "num_bot_envs": 0, **arguments})
    assert isinstance(raised.value, Error)


@pytest.mark.parametrize("env_class", GRID_CLASSES)
@pytest.mark.parametrize(
    "actions",
    [
        np.zeros((2, 16, 6), int),
        np.zeros((2, 7, 16), int),
        np.zeros((2, 7, 4, 4), int),
        np.full(224, 0.5),
        np.full(224, 2**32),
    ],
)
def test_bad_actions_are_refused(env_class, actions):
    with pytest.raises(Error):
        env_class(2, 0, map_paths=TINY).step(actions)


@pytest.mark.parametrize("monitored", [False, True])
def test_sb3s_monitor_and_video_recorder_work(tmp_path, monitored):
    envs = MicroRTSGridModeVecEnv(2, 0, max_steps=3, map_paths=TINY)
    envs = VecMonitor(envs) if monitored else envs
    envs = VecVideoRecorder(envs, str(tmp_path), lambda step: step == 0, video_length=3)
    envs.reset()
    infos = [envs.step(no_orders(envs))[3] for _ in range(3)]
    assert envs.get_action_mask().shape == (2, 16, 78)
    envs.close()
    assert ("episode" in infos[-1][0]) == monitored
    assert next(tmp_path.glob("*.mp4")).stat().st_size > 1000


def test_the_old_pettingzoo_class():
    bots = [microrts_ai.passiveAI]
    env = PettingZooMicroRTSGridModeSharedMemVecEnv(2, 1, max_steps=2, ai2s=bots, map_paths=TINY)
    env.reset()
    harvest = np.zeros((16, 7), int)
    harvest[1] = 2, 0, 3, 0, 0, 0, 0
    turns = []
    for agent in env.agent_iter():
        observation, reward, done, _ = env.last()
        assert env.observation_space(agent).contains(observation)
        turns.append((agent, reward, done))
        with pytest.raises(Error, match=agent):
            env.step(harvest + 0.5)
        env.step(None if done else harvest.flatten())
    agents = ["player_0", "player_1", "bot_0"]
    assert turns == list(
        zip(agents * 3, [0, 0, 0, 1, 0, 1, 0, 0, 0], [False] * 6 + [True] * 3, strict=True)
    )


def test_current_pettingzoo_tools_are_pointed_from_the_old_class_to_the_new():
    with pytest.raises(AttributeError, match=r"gridarena\.aec_env"):
        api_test(PettingZooMicroRTSGridModeSharedMemVecEnv(2, 0, map_paths=TINY))


def test_a_subclass_with_other_observations_gets_no_terminal_observation_of_the_old_kind():
    class Flat(MicroRTSGridModeVecEnv):
        def __init__(self):
            super().__init__(2, 0, max_steps=1, map_paths=TINY)
            self.observation_space = gym.spaces.flatten_space(self.observation_space)

    envs = Flat()
    _, _, dones, infos = envs.step(no_orders(envs))
    assert dones.all()
    assert list(infos[0]) == ["raw_rewards"]


def test_a_close_from_another_thread_waits_for_the_step_under_way():
    class Interrupted(MicroRTSGridModeVecEnv):
        def _pending_actions(self):
            closer.start()
            closer.join(0.1)
            return self.actions

    envs = Interrupted(2, 0, map_paths=TINY)
    closer = threading.Thread(target=envs.close)
    assert envs.step(no_orders(envs))[0].any()
    closer.join()


def test_the_stocks_are_each_envs_own_and_then_its_opponents(tmp_path):
    (tmp_path / "rich.map").write_text("microrts-map 1\nB.b\nstock 3 8")
    envs = MicroRTSGridModeVecEnv(2, 1, ai2s=["passiveAI"], map_paths=[tmp_path / "rich.map"])
    assert envs.get_stocks().tolist() == [[3, 8], [8, 3], [3, 8]]


def test_names_of_early_releases_say_what_replaces_them():
    with pytest.raises(ImportError, match="MicroRTS-UAS-v0"):
        from gym_microrts.envs.vec_env import MicroRTSVecEnv  # noqa: F401
    with pytest.raises(ImportError, match="MicroRTS-Local-v0"):
        from gym_microrts.envs import LocalAgentEnv  # noqa: F401
    with pytest.raises(TypeError, match=r"map_paths=\['a.xml'\]"):
        MicroRTSGridModeVecEnv(2, 0, map_path="a.xml")
    early = [name for name in gym.registry if name.startswith("Microrts")]
    assert "MicrortsMining-v1" in early
    for name in early:
        with pytest.raises(Error, match="early Gym-µRTS") as raised:
            gym.make(name)
        assert str(raised.value).split('"')[1] in gym.registry


def test_every_listed_map_and_bot_exists(installed):
    installed(RELEASE)
    assert len(set(microrts_maps.ALL16x16_MAPS)) == 18
    bots = [*microrts_ai.ALL_AIS, *[microrts_ai.POLightRush] * 11]
    envs = MicroRTSGridModeVecEnv(0, 18, ai2s=bots, map_paths=microrts_maps.ALL16x16_MAPS)
    assert len({one.tobytes() for one in envs.step(no_orders(envs))[0]}) == 18


@pytest.mark.parametrize("env_class", GRID_CLASSES)
def test_the_recorded_episodes_replay_exactly(env_class, corpus, tmp_path):
    for path in sorted((corpus / "microrts" / "episodes").glob("*.npz")):
        data = dict(np.load(path))
        (tmp_path / "map.xml").write_text(str(data["map_xml"]))
        envs = env_class(
            2, 0, data["partial_obs"], int(data["max_steps"]), map_paths=[tmp_path / "map.xml"]
        )
        expected = data.get("obs_fixed", data["obs"])
        assert np.array_equal(envs.reset(), expected[0])
        for step, actions in enumerate(data["actions"]):
            assert np.array_equal(envs.get_action_mask(), data["masks"][step])
            observations, _, dones, infos = envs.step(actions)
            assert np.array_equal(observations, expected[step + 1])
            assert np.array_equal(
                [info["raw_rewards"] for info in infos], data["raw_rewards"][step]
            )
            assert np.array_equal(dones, data["dones"][step])


def as_xml(layout):
    terrain = "".join(
        "01"[(x, y) in layout.walls] for y in range(layout.height) for x in range(layout.width)
    )
    players = "".join(f'<p ID="{player}" resources="25"/>' for player in (0, 1))
    units = "".join(
        f'<u type="{u.type}" ID="{u.id}" player="{u.owner}" x="{u.x}" y="{u.y}" '
        f'resources="{u.load}" hitpoints="{u.hp}"/>'
        for u in layout.units
    )
    return (
        f'<rts.PhysicalGameState width="{layout.width}" height="{layout.height}"><terrain>{terrain}'
        f"</terrain><players>{players}</players><units>{units}</units></rts.PhysicalGameState>"
    )


def test_random_play_on_random_maps_equals_the_live_original(peers_python, tmp_path):
    paths = [tmp_path / f"{seed}.xml" for seed in range(7)]
    for seed, path in enumerate(paths):
        path.write_text(as_xml(generate_map(6 + seed % 4, 6 + seed % 7, seed=seed)))
    script = Path(__file__).with_name("record_original.py")
    subprocess.run([peers_python, script, *paths], check=True, capture_output=True)
    totals = 0
    for path in paths:
        data = dict(np.load(path.with_suffix(".npz")))
        envs = MicroRTSGridModeVecEnv(
            4, 1, max_steps=700, ai2s=[microrts_ai.passiveAI], map_paths=[path], planes=27
        )
        assert np.array_equal(envs.reset(), data["obs"][0])
        for step, actions in enumerate(data["actions"]):
            assert np.array_equal(envs.get_action_mask(), data["masks"][step]), (path, step)
            observations, _, dones, infos = envs.step(actions)
            assert np.array_equal(observations, data["obs"][step + 1]), (path, step)
            assert np.array_equal(
                [info["raw_rewards"] for info in infos], data["raw_rewards"][step]
            )
            assert np.array_equal(dones, data["dones"][step])
        totals += abs(data["raw_rewards"]).sum(axis=(0, 1))
    assert totals[1:].all(), "the games should cover every kind of order"


def test_jvm_args_apply_and_a_bad_one_does_not_end_the_process():
    output = run_python("""
        import gridarena, jpype
        from gym_microrts.envs.vec_env import MicroRTSGridModeVecEnv
        try:
            MicroRTSGridModeVecEnv(2, 0, jvm_args=["-Xmx1k"]).reset()
        except gridarena.Error as error:
            print(error)
        MicroRTSGridModeVecEnv(2, 0, jvm_args=["-XX:+UseG1GC", "-Dmine=yes"]).reset()
        print(jpype.java.lang.System.getProperty("mine"))
    """)
    assert "-Xmx1k" in output
    assert output.endswith("yes\n")


def test_the_old_bot_functions_also_work_in_the_new_api():
    assert play_match(microrts_ai.workerRushAI, microrts_ai.lightRushAI).ticks == 470
    assert make_vec(opponent=microrts_ai.randomAI).opponents == ("randomAI",)
