import numpy as np
import pytest

from gym_microrts._game.position import ATTACK, HARVEST, MOVE, PRODUCE
from scenarios import DOWN, LEFT, RIGHT, UP, drawn, make_vec, position


def make(picture, *lines, slots=1, **options):
    return make_vec(slots, map=drawn(picture, *lines), observation="units", **options)


def named(envs, row):
    return dict(zip(envs.feature_names, row.tolist(), strict=True))


def choose(envs, *choices_by_slot):
    actions = np.zeros((envs.num_envs, *envs.single_action_space.shape), int)
    for row, choices in zip(actions, choices_by_slot, strict=False):
        row[: len(choices)] = choices
    return envs.step(actions)


def test_the_spaces_are_the_same_at_any_map_size_and_every_feature_has_its_own_name():
    small, large = (make_vec(map=f"basesWorkers{n}x{n}", observation="units") for n in (4, 32))
    assert small.single_observation_space == large.single_observation_space
    assert small.single_action_space == large.single_action_space
    assert len(set(small.feature_names)) == small.single_observation_space.shape[1]


def test_features_mean_what_their_names_say():
    picture = """
        $.W..h..
        .B#.....
        K...r..b
        ........"""
    envs = make(picture, "stock 7 3", "unit 2,0", "unit 7,2 hp=6", slots=2, opponent="self")
    # The Base trains downward. Player 1's directions are turned: its Heavy's "right" is left.
    observations, *_ = choose(envs, [0, 15 + DOWN], [0, 1 + RIGHT])
    expected = {
        **{"seat": 0, "width": 4, "height": 2, "resources_left": 5, "material_balance": 5},
        **{
            "own_stock": 7,
            "own_funds": 6,
            "enemy_funds": 3,
            "own_material": 10,
            "enemy_base_hp": 6,
        },
        **{"own_count_barracks": 1, "enemy_count_heavy": 1, "own_making_worker": 1},
        **{"own_base_alarm": 12, "own_base_siege": 6, "own_zone_1": 1, "enemy_zone_10": 3},
        **{"is_worker": 1, "is_base": 0, "hp": 1, "loaded": 0, "x": 4, "y": 0, "pile_first": 1},
        **{"pile_dx": -2, "own_base_dy": 1, "enemy_base_dx": 5, "own_barracks_dy": 2},
        **{"to_pile_steps": 2, "to_pile_left": -1, "to_pile_right": 1, "to_pile_down": 0},
        **{"to_enemy_steps": 3, "to_enemy_nearness": 3, "to_enemy_building_steps": 7},
        **{"stay_threats_as": 1, "stay_threats_near": 1, "stay_lethal": 1, "left_lethal": 0},
        **{"right_threats_before": 1, "right_threats_after": 1, "right_targets": 1},
        **{"enemy0_is_ranged": 1, "enemy0_dx": 2, "enemy0_dy": 2, "enemy0_blow_kills": 1},
        **{"enemy1_is_heavy": 1, "enemy1_moving": 1, "enemy1_heading_dx": -1, "enemy1_hp": 4},
        **{
            "enemy1_ticks_left": 11,
            "enemy1_in_range": 0,
            "enemy2_nearness": 9,
            "enemy3_nearness": 0,
        },
        **{"ally0_is_base": 1, "ally0_producing": 1, "ally1_is_barracks": 1, "ally2_hp": 0},
        **{"cell+0-1_wall": 1, "cell+0+1_wall": 1, "cell-2+0_pile": 1, "cell-1+1_own": 1},
        **{"cell+2+2_enemy": 1, "cell+2+0_claimed": 1, "cell-1+2_claimed": 1, "cell+1+0_wall": 0},
    }
    features = named(envs, observations[0, 0])
    assert {name: features[name] for name in expected} == expected


def test_features_of_a_fight():
    envs = make("WwW\n.Lb", "stock 0", slots=2, opponent="self")
    observations, *_ = choose(envs, [0, 31, 0], [31])
    features = named(envs, observations[0, 0])
    names = ["in_range", "blow_lands", "blow_kills", "doomed", "aims_here", "attacking"]
    assert [features[f"enemy0_{name}"] for name in names] == [1] * 6
    assert features["incoming_damage"] == 1


def test_on_a_symmetric_map_both_seats_see_and_play_alike():
    envs = make(
        "$W..\n.B#.\n....\n....\n.#b.\n..w$", "unit 1,0", "unit 2,5", slots=2, opponent="self"
    )
    shared = [name != "seat" for name in envs.feature_names]
    for choices in ([1 + RIGHT, 15 + DOWN], *[[]] * 10, [1 + RIGHT]):
        observations, *_, info = choose(envs, choices, choices)
        np.testing.assert_array_equal(observations[0][:, shared], observations[1][:, shared])
        np.testing.assert_array_equal(info["action_mask"][0], info["action_mask"][1])


@pytest.mark.parametrize(
    ("choice", "action", "arguments"),
    [
        (1 + DOWN, MOVE, (DOWN, 0)),
        (5, HARVEST, (LEFT, 0)),
        (7 + 4 + UP, PRODUCE, (UP, 2)),
        (31, ATTACK, (2, 1)),
    ],
)
def test_a_choice_becomes_its_action(choice, action, arguments):
    envs = make("...\n$Ww\n...", "unit 1,1")
    choose(envs, [choice])
    assert position(envs).units[0][7:9] == (action, arguments)


def test_rows_are_the_units_with_a_choice_and_info_gives_their_cells():
    _, info = make("W.W#Bb", "unit 2,0").reset()
    assert info["unit_cells"][0, :3].tolist() == [2, 0, -1]
    assert info["action_mask"][0, :3, 0].tolist() == [1, 1, 0]


def test_with_no_actor_the_first_row_still_shows_the_game():
    envs = make("Bb", "stock 9")
    observations, info = envs.reset()
    features = named(envs, observations[0, 0])
    assert (features["own_stock"], features["is_base"], info["action_mask"].any()) == (9, 1, False)
    assert not observations[0, 1:].any()


@pytest.mark.parametrize("frame_skip", [0, 1, 3])
def test_units_beyond_the_rows_get_their_turn_on_later_ticks(frame_skip):
    envs = make("WWWWW\n....b", max_acting_units=2, frame_skip=frame_skip)
    asked = {cell for _ in range(20) for cell in choose(envs)[-1]["unit_cells"][0].tolist()}
    assert asked == {0, 1, 2, 3, 4}


def test_fog_hides_enemies_from_the_features():
    envs = make("W......b", partial_obs=True)
    features = named(envs, envs.reset()[0][0, 0])
    assert (
        features["enemy_count_base"]
        == features["enemy0_nearness"]
        == features["enemy_base_dx"]
        == 0
    )
