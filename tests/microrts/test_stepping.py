"""What one step does: the screen, the rewards, the ends, and the options that change them."""

import numpy as np
import pytest

from gym_microrts._game.position import IDLE, MOVE, PRODUCE, WAIT
from scenarios import (
    DOWN,
    LEFT,
    RIGHT,
    attack,
    deliver,
    drawn,
    grid_actions,
    harvest,
    make_vec,
    move,
    position,
    produce,
)


def step(envs, *orders_by_slot):
    return envs.step(grid_actions(envs, *orders_by_slot))


def actions_under_way(envs):
    return [unit.action for unit in position(envs).units]


def test_in_self_play_player_0_gets_a_contested_cell():
    envs = make_vec(2, map=drawn("W.w"), opponent="self")
    step(envs, [move(0, 0, RIGHT)], [move(2, 0, LEFT)])
    assert actions_under_way(envs) == [MOVE, IDLE]


@pytest.mark.parametrize(("seat", "order"), [(0, move(0, 0, RIGHT)), (1, move(2, 0, LEFT))])
def test_against_a_bot_both_choose_from_the_same_state(seat, order):
    envs = make_vec(map=drawn("L.l"), opponent="lightRushAI", seat=seat)
    step(envs, [order])
    assert actions_under_way(envs) == [WAIT, WAIT]


def test_orders_are_screened_in_cell_order_and_a_dropped_one_costs_one_tick():
    envs = make_vec(map=drawn("W.Wb", "unit 2,0", "unit 0,0"))
    step(envs, [move(0, 0, RIGHT), move(2, 0, LEFT)])
    assert actions_under_way(envs)[:2] == [IDLE, MOVE]


def test_an_illegal_step_off_the_edge_claims_a_cell_on_the_other_side():
    envs = make_vec(map=drawn("..W\n.W.\nW.b"))
    step(envs, [move(2, 0, RIGHT), move(1, 1, LEFT)])
    assert actions_under_way(envs)[:2] == [WAIT, IDLE]


def test_an_unaffordable_produce_drops_every_later_order():
    envs = make_vec(map=drawn("W.W.b"))
    step(envs, [produce(0, 0, RIGHT, "Base"), move(2, 0, RIGHT)])
    assert actions_under_way(envs)[:2] == [WAIT, IDLE]


def test_a_produce_is_dropped_when_the_stock_is_committed():
    envs = make_vec(map=drawn("B.B.b", "stock 1"))
    step(envs, [produce(0, 0, RIGHT, "Worker"), produce(2, 0, RIGHT, "Worker")])
    assert actions_under_way(envs)[:2] == [PRODUCE, IDLE]


def test_rewards_count_orders_when_they_are_issued():
    picture = "$WBW.\n..W.K\n.Lw..\nB...b"
    envs = make_vec(map=drawn(picture, "stock 20", "unit 3,0 load=1"))
    orders = [
        harvest(1, 0, LEFT),
        deliver(3, 0, LEFT),
        produce(0, 3, RIGHT, "Worker"),
        produce(2, 1, LEFT, "Barracks"),
        produce(4, 1, DOWN, "Heavy"),
        attack(1, 2, 2, 2),
        produce(2, 0, DOWN, "Worker"),  # illegal
    ]
    _, reward, *_, info = step(envs, orders)
    assert info["raw_rewards"].tolist() == [[0, 2, 1, 1, 1, 1]]
    assert reward[0] == pytest.approx(2 + 1 + 0.2 + 1 + 4)
    _, reward, *_, info = step(envs)
    assert (reward[0], info["raw_rewards"].any()) == (0, False)


def test_an_order_cancelled_on_its_own_tick_still_earns_its_reward():
    envs = make_vec(map=drawn("B.l"), opponent="lightRushAI")
    *_, info = step(envs, [produce(0, 0, RIGHT, "Worker")])
    assert (actions_under_way(envs)[0], info["raw_rewards"][0, 2]) == (WAIT, 1)


def test_reward_weights_can_change_between_steps():
    envs = make_vec(map=drawn("$W$Wb"))
    envs.reward_weight = [0, 3, 0, 0, 0, 0]
    assert step(envs, [harvest(1, 0, LEFT)])[1] == 3
    envs.reward_weight[1] = -2
    assert step(envs, [harvest(3, 0, LEFT)])[1] == -2


@pytest.mark.parametrize(
    ("answer", "results", "rewards"),
    [([], [1, -1], [1, -1]), ([attack(1, 0, 0, 0)], [0, 0], [-1, -1])],
)
def test_the_result_of_a_win_and_of_a_draw(answer, results, rewards):
    envs = make_vec(2, map=drawn("Ww"), opponent="self", max_steps=5)
    step(envs, [attack(0, 0, 1, 0)], answer)
    for _ in range(4):
        _, _, terminated, truncated, info = step(envs)
    assert terminated.all()
    assert not truncated.any()
    assert (info["result"].tolist(), info["raw_rewards"][:, 0].tolist()) == (results, rewards)


def test_the_time_limit_is_an_exact_truncation_with_no_reward():
    envs = make_vec(max_steps=3)
    outcomes = [step(envs)[1:4] for _ in range(7)]
    assert [bool(truncated[0]) for _, _, truncated in outcomes] == [0, 0, 1, 0, 0, 0, 1]
    assert not np.any([outcome[:2] for outcome in outcomes])


def test_a_map_with_one_player_ends_on_the_first_tick():
    _, _, terminated, _, info = step(make_vec(map=drawn("B.")))
    assert (terminated[0], info["result"][0]) == (True, 1)


def test_the_material_reward_is_the_change_in_balance():
    options = {"opponent": "self", "reward_weight": [0] * 6, "material_weight": 0.5}
    envs = make_vec(2, map=drawn("Hlb"), **options)
    rewards = [step(envs, [attack(0, 0, 1, 0)])[1].tolist() for _ in range(5)]
    assert rewards == [[0, 0]] * 4 + [[1.5, -1.5]]


def test_strict_masks_leave_out_claimed_cells_and_committed_stock():
    def masks(strict):
        envs = make_vec(map=drawn("B.W#B.b", "stock 1"), strict_masks=strict)
        mask = step(envs, [produce(0, 0, RIGHT, "Worker")])[-1]["action_mask"][0]
        return mask[2, MOVE], mask[4, PRODUCE]

    assert (masks(False), masks(True)) == ((1, 1), (0, 0))


def test_skipping_runs_on_to_the_next_decision_and_reports_the_ticks():
    envs = make_vec(map=drawn("$W.b", "stock 0"), skip_ticks=True, max_steps=25)
    _, reward, *_, info = step(envs, [harvest(1, 0, LEFT)])
    assert (reward[0], info["elapsed_ticks"][0], position(envs).time) == (1, 20, 20)
    *_, truncated, info = step(envs, [move(1, 0, RIGHT)])
    assert (truncated[0], info["elapsed_ticks"][0]) == (True, 5)


def test_skipping_returns_even_if_nothing_can_ever_be_decided():
    envs = make_vec(map=drawn("Bb"), skip_ticks=True, max_steps=None)
    assert step(envs)[-1]["elapsed_ticks"][0] == 1000


def test_skipping_plays_the_same_game():
    options = {"map": "basesWorkers8x8", "opponent": "workerRushAI", "strict_masks": True}
    skipping, plain = make_vec(skip_ticks=True, **options), make_vec(**options)
    ended = False
    while not ended:
        actions = skipping.sample_actions()
        _, reward, terminated, truncated, info = skipping.step(actions)
        waits = [0 * actions] * (info["elapsed_ticks"][0] - 1)
        assert reward[0] == pytest.approx(sum(plain.step(one)[1][0] for one in [actions, *waits]))
        assert position(skipping) == position(plain)
        ended = terminated[0] or truncated[0]


def waited(picture, *lines, opponent="passiveAI", orders=()):
    envs = make_vec(map=drawn(picture, *lines), opponent=opponent, wait_ticks=30, skip_ticks=True)
    return step(envs, orders)[-1]["elapsed_ticks"][0]


def test_a_long_wait_lasts_until_its_time_is_up():
    assert waited("L.b") == 30
    assert waited("L" + "." * 12 + "l", opponent="lightRushAI") == 30


def test_a_long_wait_ends_when_a_near_enemy_sets_off():
    assert waited("L....l", opponent="lightRushAI") == 1


def test_a_long_wait_ends_when_the_units_options_change():
    envs = make_vec(map=drawn(".LW.#b", "stock 0"), wait_ticks=30)
    asked = [step(envs, [move(2, 0, RIGHT)])[-1]["action_mask"][0, 1, 0] for _ in range(10)]
    assert asked == [0] * 9 + [1]


def test_each_episode_draws_a_map_and_smaller_ones_are_padded_with_walls():
    envs = make_vec(map=[drawn("B.b"), drawn("B\nb")], max_steps=1)
    walls = {envs.reset()[0][0, ..., 28].tobytes() for _ in range(30)}
    assert walls == {bytes([0, 0, 0, 1, 1, 1]), bytes([0, 1, 1, 0, 1, 1])}


def test_a_random_seat_is_drawn_for_each_episode():
    envs = make_vec(map=drawn("B.b"), seat="random")
    seen = set()
    for _ in range(30):
        observations, info = envs.reset()
        seen.add((info["seat"][0], observations[0, 0, :, 11].argmax()))
    assert seen == {(0, 0), (1, 2)}


def test_opponents_are_dealt_round_the_games():
    envs = make_vec(7, opponent=["lightRushAI", "self", "randomAI"])
    assert envs.opponents == (
        "lightRushAI",
        "self",
        "self",
        "randomAI",
        "lightRushAI",
        "self",
        "self",
    )
    assert envs.reset()[1]["seat"].tolist() == [0, 0, 1, 0, 0, 0, 1]


def test_a_policy_as_opponent_gets_one_call_a_step_for_all_its_games():
    calls = []

    def strike(observations, info):
        calls.append(info["seat"].tolist())
        actions = np.zeros((len(observations), 2, 7), int)
        actions[:, 1, 0], actions[:, 1, 6] = 5, 23
        return actions

    envs = make_vec(3, map=drawn("Ww"), opponent=[strike, "passiveAI"])
    results = [step(envs)[-1]["result"].tolist() for _ in range(5)]
    assert calls == [[1, 1]] * 5
    assert results[-1] == [-1, 0, -1]


def test_sampled_actions_are_legal_and_cover_the_mask():
    envs = make_vec(map=drawn("$WB\nR.w\n.l.", "stock 10"))
    mask, offsets = envs.action_masks()[0], np.array([0, 6, 10, 14, 18, 22, 29])
    drawn_entries = np.zeros_like(mask)
    for _ in range(200):
        np.put_along_axis(drawn_entries, envs.sample_actions().reshape(9, 7) + offsets, 1, axis=1)
    has_choice = np.repeat(np.add.reduceat(mask, offsets, 1) > 0, np.diff([*offsets, 78]), 1)
    np.testing.assert_array_equal(drawn_entries * has_choice, mask)


@pytest.mark.parametrize(
    ("maps", "ticks"), [("basesWorkers4x4", 2000), (["pillars8x8", "random9x10"], 2372)]
)
def test_the_automatic_time_limit_grows_with_the_largest_map(maps, ticks):
    envs = make_vec(map=maps, max_steps="auto", frame_skip=1000)
    while not envs.step(grid_actions(envs))[3][0]:
        pass
    assert envs.game_states[0].tick == ticks
