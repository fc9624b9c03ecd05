from collections import Counter

import numpy as np
import pytest

from gridarena import Error
from gym_microrts import MatchResult, play_match
from gym_microrts._game.position import PRODUCE, WAIT
from gym_microrts._play.bots import BUILT_IN
from scenarios import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    Scenario,
    attack,
    deliver,
    drawn,
    harvest,
    move,
    produce,
    wait,
)


def against_passive(bot, picture, *lines, **options):
    return Scenario(picture, *lines, bots=(bot, "passiveAI"), **options)


def opening(bot, picture, *lines, **options):
    return against_passive(bot, picture, *lines, **options).ask(0)


def test_the_passive_bot_parks_its_idle_units_for_ten_ticks():
    assert opening("passiveAI", "WBb") == [wait(0, 0, 10), wait(1, 0, 10)]


def test_the_biased_draw_weighs_attacks_and_harvests_five_times():
    game = against_passive("randomBiasedAI", "$Ww\n...", "stock 5")
    draws = Counter(game.ask(0)[0] for _ in range(6500))
    weights = {
        harvest(1, 0, LEFT): 5,
        attack(1, 0, 2, 0): 5,
        move(1, 0, DOWN): 1,
        produce(1, 0, DOWN, "Barracks"): 1,
        wait(1, 0, 10): 1,
    }
    assert draws.keys() == weights.keys()
    for order, weight in weights.items():
        assert draws[order] == pytest.approx(500 * weight, rel=0.15)


def test_a_random_bot_waits_instead_of_claiming_a_cell_or_the_stock_twice():
    game = against_passive("randomBiasedAI", "L.L#B.#B.b", "stock 1")
    answers = [game.ask(0) for _ in range(300)]
    for pair in (slice(0, 2), slice(2, 4)):
        assert {sum(order.kind != WAIT for order in orders[pair]) for orders in answers} == {0, 1}


def test_random_ai_draws_for_one_unit_and_lists_it_first():
    game = against_passive("randomAI", "L.L.L.b")
    answers = [game.ask(0) for _ in range(100)]
    assert {orders[0].x for orders in answers} == {0, 2, 4}
    assert all(len(orders) == 3 and orders[1].kind == orders[2].kind == WAIT for orders in answers)


def test_a_worker_rush_trains_toward_the_pile_gathers_with_one_and_fights_with_the_rest():
    orders = opening("workerRushAI", "$W....\n..B.W.\n.....b")
    assert orders == [produce(2, 1, UP, "Worker"), harvest(1, 0, LEFT), move(4, 1, DOWN)]


@pytest.mark.parametrize("soldier", ["Light", "Heavy", "Ranged"])
def test_a_rush_trains_its_soldier_toward_the_enemy(soldier):
    orders = opening(f"{soldier.lower()}RushAI", ".K.\n...\n..b")
    assert orders == [produce(1, 0, RIGHT, soldier)]


def test_a_soldier_rush_trains_a_worker_only_when_it_has_none():
    assert opening("lightRushAI", "B.b") == [produce(0, 0, RIGHT, "Worker")]
    assert wait(0, 0, 10) in opening("lightRushAI", "B.bW", "stock 4")


def test_a_building_short_of_stock_waits_while_the_earlier_one_produces():
    orders = opening("lightRushAI", "K.K.b", "stock 3")
    assert orders == [produce(0, 0, RIGHT, "Light"), wait(2, 0, 10)]


def test_a_site_is_the_first_open_cell_of_a_ring_from_its_top_left():
    game = against_passive("lightRushAI", "....\n.W.B\n...b")
    game.play(211)
    assert game.at(0, 0).type == "Barracks"
    assert opening("lightRushAI", "###\n.W.\nB.b") == [
        produce(1, 1, RIGHT, "Barracks"),
        wait(0, 2, 10),
    ]


def test_base_and_barracks_get_different_sites_and_need_stock_for_both():
    assert opening("lightRushAI", "W.W.b", "stock 15") == [
        produce(0, 0, RIGHT, "Base"),
        produce(2, 0, RIGHT, "Barracks"),
    ]
    assert [order.kind for order in opening("lightRushAI", "W.W.b", "stock 14")].count(PRODUCE) == 1


def test_a_loaded_worker_goes_to_the_nearest_base():
    assert deliver(3, 0, RIGHT) in opening("lightRushAI", "B.$WBb", "stock 0", "unit 3,0 load=1")


@pytest.mark.parametrize("picture", ["$W.b", "BW.b"])
def test_a_worker_with_no_base_or_no_pile_fights(picture):
    assert move(1, 0, RIGHT) in opening("workerRushAI", picture, "stock 0")


def test_a_gatherer_with_nothing_to_gather_picks_its_way_last():
    assert opening("workerRushAI", "W.W\n#.#\n#b#", "stock 0") == [move(2, 0, LEFT), wait(0, 0, 10)]


@pytest.mark.parametrize(
    ("picture", "direction"),
    [
        ("...\n.L.\nb..", LEFT),
        ("...\n.L.\n..b", DOWN),
        ("..b\n.L.\n...", RIGHT),
        ("b..\n.L.\n...", LEFT),
    ],
)
def test_routes_prefer_left_then_down_then_right(picture, direction):
    assert opening("lightRushAI", picture) == [move(1, 1, direction)]


def test_routes_go_round_obstacles_and_a_unit_with_none_waits():
    assert opening("lightRushAI", "L#b\n...") == [move(0, 0, DOWN)]
    assert opening("lightRushAI", "L#b\n.#.") == [wait(0, 0, 10)]


def test_a_ranged_unit_shoots_from_afar_and_ties_go_to_the_older_enemy():
    assert opening("rangedRushAI", "b..R..b", "unit 6,0") == [attack(3, 0, 6, 0)]


def test_a_unit_keeps_its_place_in_the_table_unless_its_job_ends_while_it_is_busy():
    def sequence(nap):
        game = against_passive("lightRushAI", "Lw.b\n####\nLb..", "unit 1,0")
        game.ask(0)
        game.order(attack(0, 0, 1, 0), wait(0, 2, 5 + nap))
        game.tick(5)
        if nap:
            game.order(wait(0, 0, nap))
            game.ask(0)
            game.tick(nap)
        return [order.y for order in game.ask(0)]

    assert sequence(nap=0) == [0, 2]
    assert sequence(nap=3) == [2, 0]


@pytest.mark.parametrize("kind", ["Worker", "Light", "Heavy", "Ranged"])
def test_under_fog_only_the_po_variant_explores(kind):
    assert opening(f"{kind.lower()}RushAI", "L......b", fog=True) == [wait(0, 0, 10)]
    assert opening(f"PO{kind}Rush", "L......b", fog=True) == [move(0, 0, RIGHT)]


def test_an_explorer_prefers_the_upper_of_two_unseen_cells_and_is_stopped_by_a_wall():
    column = ".\n.\n.\nL\n.\n.\n.\nb"
    assert opening("POLightRush", column, fog=True) == [move(0, 3, UP)]
    assert opening("POLightRush", "#" + column[1:], fog=True) == [wait(0, 3, 10)]


@pytest.mark.parametrize("kind", ["Worker", "Light", "Heavy", "Ranged"])
def test_without_fog_a_po_variant_plays_like_the_plain_one(kind):
    plain = play_match(f"{kind.lower()}RushAI", "lightRushAI", "twoGates12x12")
    assert play_match(f"PO{kind}Rush", "lightRushAI", "twoGates12x12") == plain


def test_worker_rush_beats_light_rush_in_as_many_ticks_as_in_the_original():
    assert play_match("workerRushAI", "lightRushAI", "basesWorkers16x16") == MatchResult(0, 470)


def test_a_match_that_runs_out_of_time_has_no_winner():
    assert play_match("passiveAI", "passiveAI", max_steps=333) == MatchResult(-1, 333)


def test_a_seed_repeats_a_match_and_no_seed_does_not():
    def ticks(seed):
        return play_match("randomBiasedAI", "workerRushAI", "basesWorkers8x8", seed=seed).ticks

    assert [ticks(seed) for seed in range(9)] == [ticks(seed) for seed in range(9)]
    assert len({ticks(None) for _ in range(20)}) > 1


@pytest.mark.parametrize("bot", [name for name in BUILT_IN if "Rush" in name])
@pytest.mark.parametrize("table", [1, 2, 3])
def test_every_rush_beats_the_passive_bot(bot, table):
    result = play_match("passiveAI", bot, "pillars8x8", unit_types=table, max_steps=3000, seed=0)
    assert result.winner == 1


def test_an_unknown_bot_suggests_the_nearest_name():
    with pytest.raises(Error, match="Did you mean 'lightRushAI'"):
        play_match("lightrush", "passiveAI")


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("rival", ["passiveAI", lambda observations, info: np.zeros((1, 14), int)])
def test_a_python_function_can_play_a_match_in_either_seat(seat, rival):
    def strike(observations, info):
        actions = np.zeros((1, 2, 7), int)
        actions[..., 0], actions[..., 6] = 5, info["action_mask"][..., 29:].argmax(axis=2)
        return actions

    players = (strike, rival) if seat == 0 else (rival, strike)
    assert play_match(*players, drawn("Ww")) == MatchResult(seat, 5)
