"""What an environment tells beside its observation: info, game states and the action layout."""

from collections import Counter

import gymnasium as gym
import numpy as np
import pytest

from gridarena import Error
from gym_microrts import UnitState, actions, load_map
from gym_microrts.actions import DOWN, LEFT, RIGHT, UP, Order
from scenarios import attack, drawn, grid_actions, make_vec, move, produce, trajectory

MAPS = ["basesWorkers8x8", "pillars8x8", "basesWorkers4x4"]


def test_info_names_the_map_and_the_start_of_each_episode():
    envs = gym.make_vec("MicroRTS-v0", 6, map=MAPS, opponent="self", max_steps=2)
    _, info = envs.reset(seed=0)
    drawn_maps = set()
    for step in range(30):
        assert info["episode_start"].tolist() == [step % 3 == 0] * 6
        for index, state in zip(info["map"], envs.game_states, strict=True):
            layout = load_map(MAPS[index])
            assert (state.width, state.walls) == (layout.width, layout.walls)
        drawn_maps.update(info["map"].tolist())
        info = envs.step(envs.sample_actions())[4]
    assert drawn_maps == {0, 1, 2}


def test_a_trial_of_unit_action_simulation_is_no_start():
    envs = gym.make_vec("MicroRTS-UAS-v0")
    assert envs.reset(seed=0)[1]["episode_start"].all()
    info = envs.step(envs.sample_actions())[4]
    assert (info["elapsed_ticks"][0], info["episode_start"][0]) == (0, False)


@pytest.mark.parametrize(
    ("given", "index", "width"),
    [(2, 2, 4), (np.int64(0), 0, 8), ("pillars8x8", 1, 8), ("random7x6", -1, 7)],
)
def test_a_reset_plays_one_episode_on_the_map_asked_for(given, index, width):
    envs = gym.make_vec("MicroRTS-v0", 8, map=MAPS, max_steps=1)
    _, info = envs.reset(seed=0, options={"map": given})
    assert info["map"].tolist() == [index] * 8
    assert {state.width for state in envs.game_states} == {width}
    trajectory(envs, 1)
    later = set(envs.step(envs.sample_actions())[4]["map"].tolist())
    assert len(later) > 1
    assert -1 not in later


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (3, "from 0 to 2"),
        (True, "from 0 to 2"),
        ("basesWorkers16x16", "board is 8×8"),
        ("pilars8x8", "Did you mean 'pillars8x8'"),
        (MAPS, "one map"),
    ],
)
def test_a_bad_map_for_a_reset_changes_nothing(given, message):
    envs = make_vec(map=MAPS)
    trajectory(envs, 3)
    before = envs.get_state()
    with pytest.raises(Error, match=message):
        envs.reset(seed=1, options={"map": given})
    assert envs.get_state() == before


@pytest.mark.parametrize(
    ("orders", "rejected"),
    [
        ([move(0, 0, DOWN), move(2, 0, DOWN)], 0),
        ([move(0, 0, RIGHT), move(2, 0, LEFT)], 1),
        ([move(0, 0, UP), move(2, 0, DOWN)], 1),
        ([attack(0, 0, 1, 1), produce(2, 0, DOWN, "Light")], 2),
    ],
)
def test_illegal_and_dropped_orders_are_counted_for_their_slot_and_step(orders, rejected):
    envs = make_vec(2, map=drawn("W.W\n...\nw.."), opponent="self")
    assert envs.step(grid_actions(envs, orders))[4]["rejected_orders"].tolist() == [rejected, 0]
    assert envs.step(grid_actions(envs))[4]["rejected_orders"].tolist() == [0, 0]


@pytest.mark.parametrize("task", ["UAS", "OneUnit"])
@pytest.mark.parametrize(
    ("cell", "direction", "rejected"), [(0, DOWN, 0), (0, UP, 1), (1, DOWN, 1)]
)
def test_a_task_counts_the_orders_that_it_ignores(task, cell, direction, rejected):
    envs = gym.make_vec(f"MicroRTS-{task}-v0", map=drawn("W..\n...\n..w"))
    envs.reset(seed=0)
    info = envs.step([[cell, actions.MOVE, direction, 0, 0, 0, 0, 0]])[4]
    assert info["rejected_orders"].tolist() == [rejected]


def test_the_reward_parts_have_names():
    envs = make_vec(map=drawn("Ww"))
    parts = envs.step(grid_actions(envs, [attack(0, 0, 1, 0)]))[4]["raw_rewards"][0]
    assert [name for name, part in zip(envs.reward_parts, parts, strict=True) if part] == ["attack"]


def test_a_game_state_reads_like_the_board():
    envs = make_vec(map=[drawn("B#$\n.Ww", "stock 5 7"), "basesWorkers4x4"])
    envs.reset(options={"map": 0})
    envs.step(grid_actions(envs, [produce(0, 0, DOWN, "Worker"), attack(1, 1, 2, 1)]))
    state = envs.game_states[0]
    assert (state.player, state.tick, state.stock, state.walls) == (0, 1, (5, 7), {(1, 0)})
    assert (state.width, state.height, state.board_size) == (3, 2, (4, 4))
    assert state.own_units == (
        UnitState(0, "Base", 0, 0, 0, 10, 0, "produce", (0, 1), "Worker", 49),
        UnitState(2, "Worker", 0, 1, 1, 1, 0, "attack", (2, 1), None, 4),
    )
    assert state.unit_at(2, 0) == UnitState(1, "Resource", -1, 2, 0, 1, 20, None, None, None, 0)
    assert [(unit.cell, unit.action) for unit in state.enemy_units] == [((2, 1), "wait")]
    assert state.unit_table.by_name["Light"].cost == 2


def test_under_fog_a_game_state_is_the_players_view_and_the_global_state_is_everything():
    options = {"map": "basesWorkers16x16", "opponent": "self", "observation": "rich"}
    foggy, clear = make_vec(2, partial_obs=True, **options), make_vec(2, **options)
    for _ in range(100):
        chosen = foggy.sample_actions()
        observations, whole = foggy.step(chosen)[0], clear.step(chosen)[0]
    for state, seen in zip(foggy.game_states, observations, strict=True):
        visible = seen[:, :, foggy.feature_names.index("visible")]
        assert [[state.sees(x, y) for x in range(16)] for y in range(16)] == visible.tolist()
        all_units = clear.game_states[0].units
        assert {u[1:] for u in state.units} == {u[1:] for u in all_units if visible[u.y, u.x]}
        assert len(state.units) < len(all_units)
    np.testing.assert_array_equal(foggy._batch.global_state(0), whole[0])
    assert foggy._batch.global_state_space == clear.single_observation_space


def test_under_fog_nothing_tells_what_the_enemy_made_unseen():
    """The enemy makes one Worker before or after ours, and perhaps another far away."""
    layout = drawn("B" + "." * 7 + "b" + "." * 14 + "b\n" + "." * 24, "stock 9")
    seen = []
    for start, extra in [(0, []), (0, [produce(23, 0, DOWN, "Worker")]), (20, [])]:
        envs = make_vec(2, map=layout, opponent="self", partial_obs=True, observation="table")
        plan = {
            (10, 0): [produce(0, 0, DOWN, "Worker")],
            (start, 1): [produce(8, 0, LEFT, "Worker"), *extra],
            (70, 1): [move(7, 0, LEFT)],
            (80, 1): [move(6, 0, LEFT)],
        }
        for tick in range(90):
            states = envs.game_states
            chosen = [actions.encode_grid(plan.get((tick, p), []), states[p]) for p in (0, 1)]
            table = envs.step(np.stack(chosen))[0][0]
        state = envs.game_states[0]
        assert [unit.id for unit in state.units] == table[:3, 1].tolist()
        seen.append([(unit.id, unit.owner, unit.type) for unit in state.units])
    assert seen == [[(0, 0, "Base"), (3, 0, "Worker"), (4, 1, "Worker")]] * 3


@pytest.mark.parametrize("target", [4, 6])
def test_under_fog_an_encoded_attack_hits_its_target_among_equally_near_enemies(target):
    """The older enemy comes from the left, and is seen after the younger."""
    options = {"map": drawn("b....W...b"), "opponent": "self", "partial_obs": True}
    source, envs = make_vec(2, **options), make_vec(2, actions="units", **options)
    plan = {
        0: [produce(0, 0, RIGHT, "Worker")],
        1: [produce(9, 0, LEFT, "Worker")],
        60: [move(1, 0, RIGHT), move(8, 0, LEFT)],
        70: [move(2, 0, RIGHT), move(7, 0, LEFT)],
        80: [move(3, 0, RIGHT)],
    }
    for tick in range(90):
        source.step(grid_actions(source, [], plan.get(tick, [])))
    _, info = envs.set_state(source.get_state(game=0))
    state = envs.game_states[0]
    assert [unit.x for unit in state.enemy_units] == [6, 4]
    action = actions.encode_units([attack(5, 0, target, 0)], state, info["unit_cells"][0])
    envs.step([action, 0 * action])
    assert envs.game_states[0].unit_at(5, 0).target == (target, 0)


def test_a_policy_gets_the_states_of_its_own_slots_and_cannot_read_stale_ones():
    infos = []

    def policy(observations, info):
        infos.append(info)
        assert info["game_states"][-1].player == 0
        return np.zeros((2, 64, 7), int)

    envs = make_vec(3, map=MAPS, opponent=[policy, "passiveAI"], seat=1, observation="table")
    expected = envs.game_states[2].units
    trajectory(envs, 1)
    assert len(infos[0]["game_states"]) == 2
    assert infos[0]["board_width"].tolist() == [8, 8]
    assert infos[0]["game_states"][1].units == expected
    with pytest.raises(Error, match="earlier step"):
        infos[0]["game_states"][0]


@pytest.mark.parametrize("frame_skip", [0, 1])
@pytest.mark.parametrize(("units", "rows"), [(8, 4), (9, 4), (5, 4), (9, 1)])
def test_more_units_than_rows_take_equal_turns_oldest_first(units, rows, frame_skip):
    layout = drawn("L" * units + "\n" + "." * units + "\n" + "." * (units - 1) + "b")
    envs = make_vec(map=layout, actions="units", max_acting_units=rows, frame_skip=frame_skip)
    asked = Counter()
    for _ in range(units):
        cells = envs.step(np.zeros((1, rows), int))[4]["unit_cells"][0].tolist()
        assert cells == sorted(set(cells))
        asked.update(cells)
    assert asked == dict.fromkeys(range(units), rows)


@pytest.mark.parametrize("kind", ["grid", "units"])
@pytest.mark.parametrize("seat", [0, 1])
def test_encoded_orders_are_the_ones_that_the_engine_carries_out(kind, seat):
    """Each legal order of a crowded position is tried alone."""
    picture = "$W.R.w\nB.Lh..\n.K.r.$\n...kwb"
    layout = drawn(picture, "stock 20", "unit 4,3 load=1")
    envs = make_vec(map=layout, seat=seat, actions=kind)
    _, info = envs.reset(seed=0)
    state = envs.game_states[0]
    legal = [o for u in state.own_units for o in envs._batch.legal_actions(0, u.x, u.y)]
    assert len({order.kind for order in legal}) == 4
    for order in legal:
        envs.reset(seed=0)
        if kind == "grid":
            action = actions.encode_grid([order], state)
            allowed = actions.GRID.allowed(action, info["action_mask"][0])
            assert allowed[order.y * 6 + order.x]
        else:
            action = actions.encode_units([order], state, info["unit_cells"][0])
            assert actions.UNIT_CHOICES[action.max()].kind == order.kind
        envs.step(action.reshape(1, -1))
        (busy,) = [unit for unit in envs._batch.position(0).units if unit.action > 0]
        assert (busy.x, busy.y, busy.action, *busy.arguments) == order


@pytest.mark.parametrize(
    ("order", "message"),
    [(Order(1, 0, 1), r"no unit at \(1, 0\)"), (Order(0, 0, 1, 4), "not an order"), (5, "not an")],
)
def test_a_bad_order_is_named(order, message):
    with pytest.raises(Error, match=message):
        actions.encode_grid([order], make_vec(map=drawn("Ww")).game_states[0])
