"""Calls that a user could make by mistake raise our error, and odd but fair ones work."""

import io
import json
import zipfile
from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest

import gridarena
from gridarena._cli import main
from griddly_lite import GriddlyLoader, GymWrapper, GymWrapperFactory
from griddly_lite._language.catalogue import find_game
from griddly_lite.RenderTools import RenderToFile
from griddly_lite.util.wrappers import ValidActionSpaceWrapper
from gym_microrts import load_map, microrts_ai
from gym_microrts.envs.vec_env import MicroRTSGridModeVecEnv
from processes import run_python

SMALL = load_map("basesWorkers4x4")


def started(env):
    env.reset()
    return env


def with_ticks(env, ticks, **grid):
    state = env.get_state()
    return env.load_state({**state, "GameTicks": ticks, "Grid": state["Grid"] | grid})


MISTAKES = {
    "before reset": lambda: gridarena.aec_env("MicroRTS-v0").last(),
    "unknown agent": lambda: started(gridarena.aec_env("MicroRTS-v0")).observe("me"),
    "unknown module": lambda: gridarena.parallel_env("typo:MicroRTS-v0"),
    "must be a dict": lambda: gym.make_vec("MicroRTS-v0").reset(options=["x"]),
    "or 2 seeds": lambda: gridarena.parallel_env("MicroRTS-v0", num_games=2).reset([1, 2, 3]),
    "gym.make_vec": lambda: gym.make("MicroRTS-UAS-v0", threads=2),
    "use generate_map": lambda: load_map("random16x16"),
    "two numbers": lambda: replace(SMALL, stock=5),
    "pairs of whole": lambda: replace(SMALL, walls={(0.5, 1)}),
    "must be a path": lambda: MicroRTSGridModeVecEnv(2, 0, map_paths=[["a"]]),
    "game's text": lambda: GriddlyLoader().load_string(None),
    "another environment's": lambda: GymWrapper("crates", game="crates"),
    "get_state": lambda: with_ticks(started(GymWrapper("crates")), float("inf")),
    "A location": lambda: GymWrapper("crates").game.get_available_action_ids(1, []),
    "cannot be an id": lambda: GymWrapperFactory().build_gym_from_yaml("my game", "crates"),
    "player_id": lambda: ValidActionSpaceWrapper(GymWrapper("crates")).action_space.sample(9),
    "height, width, 3": lambda: RenderToFile().render(np.zeros((3, 8, 8)), "a.png"),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_raises_our_error(message):
    with pytest.raises(gridarena.Error, match={"before reset": "Call reset"}.get(message, message)):
        MISTAKES[message]()


def test_the_old_api_stops_at_the_last_tick_that_can_be_counted():
    env = with_ticks(started(GymWrapper("crates")), 2**31 - 2, Width=30)
    assert env.step(0)[2]
    with pytest.raises(gridarena.Error, match="not running"):
        env.step(0)


def test_a_map_with_numpys_numbers_is_the_same_map():
    envs = started(gym.make_vec("MicroRTS-v0", map=replace(SMALL, stock=tuple(np.full(2, 5)))))
    twin = gym.make_vec("MicroRTS-v0", map=SMALL)
    twin.set_state(envs.get_state())
    assert twin.get_state() == envs.get_state()


def test_a_task_takes_a_bot_of_the_old_api():
    envs = [
        gym.make_vec("MicroRTS-UAS-v0", opponent=one)
        for one in (microrts_ai.lightRushAI, "lightRushAI")
    ]
    for one in envs:
        one.reset(seed=0)
    assert envs[0].get_state() == envs[1].get_state()


def test_a_batch_of_games_takes_a_seed_for_each_game():
    listed, counted = (gridarena.parallel_env("MicroRTS-v0", num_games=2) for _ in range(2))
    listed.reset([5, 6])
    counted.reset(5)
    assert listed.get_state() == counted.get_state()


def test_a_wrapped_vector_environment_goes_back_to_a_state():
    envs = gridarena.mask_in_observation(gym.make_vec("GridGame-v0", 2))
    first, _ = envs.reset(seed=0)
    state = envs.unwrapped.get_state()
    envs.step(envs.unwrapped.sample_actions())
    np.testing.assert_equal(envs.set_state(state)[0], first)


def test_a_game_prints_in_any_script_to_any_terminal(monkeypatch):
    text = find_game("crates").text.replace("[mov: _dest]", "[print: 勝利]")
    monkeypatch.setattr("sys.stdout", terminal := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    envs = started(gym.make_vec("GridGame-v0", 5, game=text))
    envs.step(np.arange(5))
    terminal.seek(0)
    assert ascii("勝利")[1:-1] in terminal.read()


def test_check_names_archives_that_cannot_be_unpacked(tmp_path, capsys):
    header = io.BytesIO()
    description = {"descr": "<i8", "fortran_order": False, "shape": (2**50,)}
    np.lib.format.write_array_header_1_0(header, description)
    with zipfile.ZipFile(tmp_path / "HUGE.NPZ", "w") as archive:
        archive.writestr("yaml.npy", header.getvalue())
    content = bytearray((tmp_path / "HUGE.NPZ").read_bytes())
    content[content.index(b"PK\x01\x02") + 6] = 99  # The version that is needed to unpack it.
    (tmp_path / "newer.npz").write_bytes(content)
    assert main(["check", str(tmp_path), "--json"]) == 1
    assert [one["ok"] for one in json.loads(capsys.readouterr().out)] == [False, False]


@pytest.mark.parametrize("flag", ["-Xmx16", "-Xmx16gb"])
def test_a_bad_flag_for_java_is_named_and_does_not_end_the_process(flag):
    script = """
        import gridarena, gym_microrts
        try:
            gym_microrts.play_match("passiveAI", "passiveAI")
        except gridarena.Error as error:
            print(error)
    """
    assert f"JAVA_TOOL_OPTIONS={flag!r}" in run_python(script, JAVA_TOOL_OPTIONS=flag)
