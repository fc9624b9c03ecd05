import copy
import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import numpy as np
import pytest
from tiny_games import LEFT, RIGHT, WALK, Tiny, game_text, hero_does, internal

from griddly_lite import GriddlyLoader, GymWrapper, GymWrapperFactory, gd
from griddly_lite._language.originals import GAME_PATHS, RELEASE
from griddly_lite.RenderTools import RenderToFile
from griddly_lite.util.action_space import MultiAgentActionSpace
from griddly_lite.util.environment_generator_generator import EnvironmentGeneratorGenerator
from griddly_lite.util.rllib.environment.level_generator import LevelGenerator
from griddly_lite.util.wrappers import ValidActionSpaceWrapper
from processes import run_python

VECTORS = dict.fromkeys(["player_observer_type", "global_observer_type"], gd.ObserverType.VECTOR)


def test_attributes():
    env = GymWrapper("skirmish")
    assert (env.player_count, env.level_count, env.has_avatar, env.avatar_object) == (
        2,
        5,
        False,
        "",
    )
    assert (env.action_names, env.action_space_parts) == (["move", "work"], [6, 5, 2, 5])
    assert env.object_names == ["keep", "miner", "ore", "soldier", "wall"]
    assert env.action_input_mappings["move"]["InputMappings"]["1"]["VectorToDest"] == [-1, 0]
    assert env.game.get_global_variable(["stock"]) == {"stock": {0: 2, 1: 2, 2: 2}}
    assert env.game.get_global_variable_names() == ["_steps", "stock"]
    assert env.reset()[1] in env.observation_space[1]
    assert len(env.step(env.action_space.sample())[1]) == 2
    assert GriddlyLoader().load("skirmish").get_player_count() == 2


def test_max_steps_is_a_loss_one_step_late():
    env = GymWrapper("maze", max_steps=2)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)
    env.reset()
    assert [env.step(0)[2:] for _ in range(3)] == [(False, {})] * 2 + [
        (True, {"PlayerResults": {"1": "Lose"}})
    ]
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)


def test_a_new_level_persists_and_the_spaces_follow_it():
    env = GymWrapper("crates")
    both = env.reset(level_string="A c o", global_observations=True)
    assert both["global"].shape == env.reset().shape == env.observation_space.shape == (5, 3, 1)
    assert (env.level_id, env.step(RIGHT)[1:3]) == ("custom", (1, True))
    assert env.reset(level_id=1).shape == (5, 7, 6)


def test_forms_of_an_action():
    env = GymWrapper("archery")
    start = env.reset()
    for nothing in (99, -1, [0, 0], [[0, 0], [1, 0]], np.zeros(2)):
        assert np.array_equal(env.step(nothing)[0], start)
    with pytest.raises(IndexError):
        env.step([2, 1])
    assert not np.array_equal(env.step(LEFT)[0], start)


def test_clones_states_and_pickles_continue_exactly():
    env = GymWrapper("sentries", level=4)
    env.reset(seed=5)
    env.step(RIGHT)
    state = json.loads(json.dumps(env.get_state()))
    others = [
        env.clone(),
        env.load_state(state),
        copy.deepcopy(env),
        pickle.loads(pickle.dumps(env)),
    ]
    expected = [env.step(0) for _ in range(4)]
    for other in others:
        assert other.get_state()["Hash"] == state["Hash"] != env.get_state()["Hash"]
        np.testing.assert_equal([other.step(0) for _ in range(4)], expected)


def test_an_edited_state_is_taken_at_its_word():
    game = Tiny(WALK, "A[L] . . .")
    state = game.env.get_state()
    state["Objects"][0]["Location"] = [2, 0]
    game.env = game.env.load_state(state)
    game.play(RIGHT)
    assert game.board == ". . . A[L]"
    state["Objects"][0]["Location"] = [9, 0]
    for bad in (state, {}):
        with pytest.raises(ValueError, match="state"):
            game.env.load_state(bad)


def test_a_state_dict_of_format_1_still_loads(samples):
    env = GymWrapper(samples / "grid-v1.yaml")
    env = env.load_state(json.loads((samples / "grid-v1.old-api.json").read_text()))
    for _ in range(6):
        env.step(0)
    assert (
        env.game.engine.position().as_level(env.game.rules)
        == (samples / "grid-v1.state.txt").read_text()
    )


def test_history_lists_inner_instances_first():
    game = Tiny(
        hero_does("reward: 1, exec: {Action: pay}"), actions=internal("pay", "hero", "reward: 2")
    )
    game.env.enable_history()
    game.play(RIGHT)
    inner, outer = game.info["History"]
    assert (inner["ActionName"], inner["PlayerId"], inner["Rewards"]) == ("pay", 0, {1: 2})
    assert (outer["Rewards"], outer["DestinationObjectName"], outer["DestinationLocation"]) == (
        {1: 3},
        "_empty",
        [1, 0],
    )


def test_each_player_can_have_its_own_observer_and_pictures_need_no_vulkan(tmp_path):
    kinds = gd.ObserverType
    env = GymWrapper(
        "airlock", player_observer_type=[kinds.ASCII, kinds.BLOCK_2D], global_observer_type="Vector"
    )
    assert [one.shape for one in env.reset()] == [(4, 7, 5), (3, 168, 120)]
    assert env.render("rgb_array", "global").shape == (50, 70, 3)
    RenderToFile().render(env.render("human", 1), tmp_path / "frame.png")
    assert (tmp_path / "frame.png").read_bytes().startswith(b"\x89PNG")
    assert env.get_tile_size(2) == [24, 24]
    env.close()


def test_the_valid_action_wrapper():
    env = ValidActionSpaceWrapper(GymWrapper("skirmish"))
    env.reset()
    assert np.argwhere(env.get_unit_location_mask(1)).tolist() == [[1, 1], [2, 1]]
    assert env.get_unit_location_mask(1, "reduced")[1].tolist() == [0, 1, 0, 0, 0]
    assert env.get_unit_action_mask((2, 1), ["move"])["move"].tolist() == [1, 0, 1, 1, 1]
    assert {tuple(env.action_space.sample(1)) for _ in range(99)} == {
        (2, 1, 0, n) for n in (2, 3, 4)
    }


def test_the_factory_registers_an_id():
    GymWrapperFactory().build_gym_from_yaml_string("Tiny", game_text(), max_steps=0)
    env = gym.make("GDY-Tiny-v0", **VECTORS)
    env.reset()
    assert env.step(RIGHT)[2] is True


def test_griddlys_games_load_by_their_old_paths_and_ids(installed):
    with pytest.raises(ValueError, match="gridarena install griddly"):
        gym.make("GDY-Sokoban-v0")
    installed(RELEASE)
    assert len(GAME_PATHS) == 32
    for name, path in GAME_PATHS.items():
        by_id, by_path = gym.make(f"GDY-{name}-v0", strict=True, **VECTORS), GymWrapper(path)
        assert by_path.game.rules.name.replace(" ", "-") == name
        np.testing.assert_equal(by_id.reset(), by_path.reset())


@pytest.mark.slow
def test_old_gyms_registry_and_wrappers_take_the_env(peers_python, tmp_path):
    for package in peers_python.parent.parent.glob("[Ll]ib/**/site-packages/gym*"):
        if package.name in ("gym", "gym_notices"):
            shutil.copytree(package, tmp_path / package.name)
    output = run_python(f"""
        import pickle, sys
        sys.path.append({str(tmp_path)!r})
        import gym, gymnasium, griddly_lite
        griddly_lite.GymWrapperFactory().build_gym_from_yaml("Mine", "archery", "Vector", "Vector")
        env = gym.wrappers.FlattenObservation(gym.make("GDY-Mine-v0"))
        print(env.reset().ndim, env.step(env.action_space.sample())[0] in env.observation_space)
        space = pickle.loads(pickle.dumps(env.action_space))
        print(*(isinstance(space, one.spaces.MultiDiscrete) for one in (gym, gymnasium)))
    """)
    assert output == "1 True\nTrue True\n"


def test_a_clone_shares_nothing_and_steps_on_after_the_end():
    env = GymWrapper("crates")
    env.reset(level_string="A c o")
    twin, start = env.clone(), env.get_state()
    assert twin.step(RIGHT)[2]
    assert env.get_state() == start
    assert twin.clone().step(LEFT)[0].shape == twin.observation_space.shape == (5, 3, 1)
    assert env.game.get_available_actions(1) == {(0, 0): {"move"}}
    assert twin.game.get_available_actions(1) == {(1, 0): {"move"}}


def test_seeded_players_sample_different_actions_and_a_game_can_be_cloned():
    env = GymWrapper("airlock")
    env.reset(seed=1)
    assert any(len(set(env.action_space.sample())) > 1 for _ in range(9))
    twin = GymWrapper(gdy=env.gdy, game=env.game.clone())
    np.testing.assert_equal(twin.step([RIGHT, RIGHT]), env.step([RIGHT, RIGHT]))


def test_names_that_programs_for_griddly_use():
    env = GymWrapper("crates")
    assert (env._player_observer_type, env._is_clone) == ([gd.ObserverType.VECTOR], False)
    env.reset()
    observation, *_ = env.step(RIGHT)
    assert np.array_equal(env._player_last_observation, [observation])
    assert env.clone()._is_clone
    assert type(env.action_space.sample()) is int
    assert type(pickle.loads(pickle.dumps(env.action_space)).sample()) is int
    assert len(ValidActionSpaceWrapper(env).action_space) == 1
    duel = GymWrapper("skirmish")
    assert isinstance(duel.action_space, MultiAgentActionSpace)
    assert list(ValidActionSpaceWrapper(duel).action_space) == duel.action_space
    assert len(ValidActionSpaceWrapper(duel).action_space) == 2
    assert LevelGenerator({"width": 3})._config == {"width": 3}


def test_a_game_for_drawing_levels_places_each_type():
    env = EnvironmentGeneratorGenerator(yaml_file="crates").generate_env((2, 3))
    assert not env.reset().any()
    observation, *_ = env.step([2, 1, env.action_names.index("place_crate"), 1])
    assert observation.shape[1:] == (3, 2)
    assert np.argwhere(observation).tolist() == [[env.object_names.index("crate"), 2, 1]]


def test_a_game_for_drawing_levels_keeps_names_that_yaml_could_take_for_values():
    text = game_text().replace("box", "on").replace("coin", "off").replace("Name: mat", "Name: 010")
    env = EnvironmentGeneratorGenerator(yaml_file=text).generate_env((1, 1))
    assert env.object_names == GymWrapper(yaml_string=text).object_names
    assert env.action_names == ["place_hero", "place_on", "place_off", "place_010"]


@pytest.mark.filterwarnings("ignore::griddly_lite.GameFileWarning")
@pytest.mark.parametrize("avatar", ["nobody", "coin"])
def test_a_player_with_no_avatar_selects_units_by_cell(avatar):
    game = Tiny(level="A1 . A1 .", Player=f"{{AvatarObject: {avatar}}}")
    game.play(RIGHT)
    assert game.board == "A1 . A1 ."
    game.play([2, 0, RIGHT])
    assert game.board == "A1 . . A1"


def test_an_avatar_takes_the_x_of_an_action_with_a_cell_for_its_id():
    game = Tiny(level=". A .")
    game.play([RIGHT, 0, LEFT])
    assert game.board == ". . A"


def test_the_options_of_reset_are_obeyed_or_refused():
    env = GymWrapper(yaml_string=game_text())
    assert env.reset(options={"level_string": "A ."}).shape[1] == 2
    assert env.reset(options={"level": 0}).shape[1] == 3
    with pytest.raises(ValueError, match="Did you mean 'level'"):
        env.reset(options={"levl": 0})


def test_threads_that_share_a_game_take_turns():
    env = GymWrapper(yaml_string=game_text(hero_does("incr: g, incr: n"), "A" + " ." * 300))
    env.reset()

    def play(_):
        for _ in range(150):
            env.step(RIGHT)
            state = env.get_state()
            (total,), hero = state["GlobalVariables"]["g"], state["Objects"][0]
            assert total == hero["Variables"]["n"] == state["GameTicks"]

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(play, range(3)))
    assert env.get_state()["GameTicks"] == 450
