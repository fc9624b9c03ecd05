import pytest

from gym_microrts._game.position import ATTACK, IDLE, MOVE, PRODUCE, WAIT
from scenarios import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    Scenario,
    attack,
    changed_table,
    deliver,
    harvest,
    move,
    produce,
    wait,
)


@pytest.mark.parametrize(
    ("unit", "table", "ticks"),
    [("W", 1, 10), ("L", 1, 8), ("H", 1, 12), ("R", 1, 10), ("H", 2, 10)],
)
def test_a_unit_stays_on_its_cell_until_its_move_completes(unit, table, ticks):
    game = Scenario(f"{unit}..b", table=table)
    game.order(move(0, 0, RIGHT))
    game.tick(ticks - 1)
    assert game.board == f"{unit}..b"
    game.tick()
    assert game.board == f".{unit}.b"
    assert game.doing(1, 0) == (IDLE, 0)


@pytest.mark.parametrize(
    ("maker", "product", "table", "ticks", "cost", "hp"),
    [
        ("B", "Worker", 1, 50, 1, 1),
        ("K", "Light", 1, 80, 2, 4),
        ("K", "Heavy", 1, 120, 2, 4),
        ("K", "Ranged", 1, 100, 2, 1),
        ("W", "Base", 1, 250, 10, 10),
        ("W", "Barracks", 1, 200, 5, 4),
        ("K", "Heavy", 2, 120, 3, 8),
        ("W", "Base", 2, 200, 10, 10),
        ("W", "Barracks", 2, 100, 5, 4),
        ("W", "Base", 3, 10, 10, 10),
    ],
)
def test_production_is_paid_for_when_it_completes(maker, product, table, ticks, cost, hp):
    game = Scenario(f"{maker}.b", "stock 10", "unit 0,0 id=40", "unit 2,0 id=7", table=table)
    game.order(produce(0, 0, RIGHT, product))
    game.tick(ticks - 1)
    assert (game.at(1, 0), game.stock) == (None, (10, 10))
    game.tick()
    assert game.position().units[-1][:8] == (41, product, 0, 1, 0, hp, 0, IDLE)
    assert game.stock == (10 - cost, 10)


def test_a_harvest_takes_twenty_ticks_and_a_return_as_long_as_a_move():
    game = Scenario("$WBb", "piles 2", table=changed_table(Worker={"move_time": 7}))
    game.order(harvest(1, 0, LEFT))
    game.tick(20)
    assert (game.at(0, 0).load, game.at(1, 0).load) == (1, 1)
    game.order(deliver(1, 0, RIGHT))
    game.tick(6)
    assert game.stock == (5, 5)
    game.tick()
    assert (game.stock, game.at(1, 0).load) == ((6, 5), 0)


def test_the_first_in_the_queue_gets_the_last_of_a_pile():
    game = Scenario("W$Wb", "piles 1")
    game.order(harvest(2, 0, LEFT), harvest(0, 0, RIGHT))
    game.tick(20)
    assert (game.board, game.at(0, 0).load, game.at(2, 0).load) == ("W.Wb", 0, 1)


def test_a_harvest_yields_a_full_load_from_a_smaller_pile():
    game = Scenario("$Wb", "piles 1", table=changed_table(Worker={"harvest_amount": 3}))
    game.order(harvest(1, 0, LEFT))
    game.tick(20)
    assert (game.board, game.at(1, 0).load) == (".Wb", 3)


def test_a_harvest_does_nothing_to_a_unit_that_has_taken_the_piles_place():
    game = Scenario("W$Wb", "piles 1")
    game.order(harvest(2, 0, LEFT))
    game.tick(15)
    game.order(harvest(0, 0, RIGHT))
    game.tick(5)
    game.order(move(2, 0, LEFT))
    game.tick(15)
    assert (game.board, game.at(0, 0).load, game.at(1, 0).load) == ("WW.b", 0, 1)


@pytest.mark.parametrize(("unit", "damage"), [("W", 1), ("L", 2), ("H", 4), ("R", 1)])
def test_an_attack_takes_five_ticks(unit, damage):
    game = Scenario(f"{unit}b")
    game.order(attack(0, 0, 1, 0))
    game.tick(4)
    assert game.at(1, 0).hp == 10
    game.tick()
    assert game.at(1, 0).hp == 10 - damage


@pytest.mark.parametrize(
    ("unit", "damages"), [("W", range(3)), ("L", range(1, 4)), ("H", range(7)), ("R", (1, 2))]
)
def test_table_three_draws_damage_from_its_range(unit, damages):
    def blows(seed):
        game = Scenario(f"{unit}b", "unit 1,0 hp=1000", table=3, seed=seed)
        for _ in range(80):
            before = game.at(1, 0).hp
            game.order(attack(0, 0, 1, 0))
            game.tick(5)
            yield before - game.at(1, 0).hp

    assert set(blows(0)) == set(damages)
    assert list(blows(0)) == list(blows(0)) != list(blows(1))


def test_a_shot_passes_walls_and_reaches_three_cells_in_a_straight_line():
    game = Scenario("R#.b\n...b\n..b.")
    for x, y, kind in [(3, 0, ATTACK), (2, 2, ATTACK), (3, 1, WAIT)]:
        game.order(attack(0, 0, x, y))
        assert game.doing(0, 0) == (kind, 5)
        game.tick(5)


@pytest.mark.parametrize(
    ("picture", "order", "stall"),
    [
        ("W#b", move(0, 0, RIGHT), 10),
        ("LWb", move(0, 0, RIGHT), 8),
        ("W.b", move(0, 0, UP), 10),
        ("B.b", move(0, 0, RIGHT), 10),
        ("W.b", harvest(0, 0, RIGHT), 20),
        ("L$b", harvest(0, 0, RIGHT), 10),
        ("W$b\nunit 0,0 load=1", harvest(0, 0, RIGHT), 20),
        ("WBb", deliver(0, 0, RIGHT), 10),
        ("Wb.\nunit 0,0 load=1", deliver(0, 0, RIGHT), 10),
        ("L.b", produce(0, 0, RIGHT, "Base"), 250),
        ("W.b", produce(0, 0, RIGHT, "Base"), 250),
        ("BWb", produce(0, 0, RIGHT, "Worker"), 50),
        ("WWb", attack(0, 0, 1, 0), 5),
        ("W$b", attack(0, 0, 1, 0), 5),
        ("W.b", attack(0, 0, 2, 0), 5),
        ("W.b", attack(0, 0, -3, 9), 5),
        ("Bb.", attack(0, 0, 1, 0), 10),
    ],
)
def test_an_illegal_action_stalls_the_unit_for_as_long_as_it_would_have_lasted(
    picture, order, stall
):
    game = Scenario(picture)
    game.order(order)
    assert game.doing(0, 0) == (WAIT, stall)


@pytest.mark.parametrize("ticks", [-1, 0, 1])
def test_the_shortest_waits_end_on_the_next_tick(ticks):
    game = Scenario("Wb")
    game.order(wait(0, 0, ticks))
    assert game.at(0, 0).action == WAIT
    game.tick()
    assert game.at(0, 0).action == IDLE


def test_a_claim_from_an_earlier_tick_wins():
    game = Scenario("W.l")
    game.order(move(0, 0, RIGHT))
    game.tick()
    game.order(move(2, 0, LEFT))
    assert (game.doing(0, 0), game.doing(2, 0)) == ((MOVE, 9), (WAIT, -1))


def test_claims_of_the_same_tick_cancel_each_other_for_the_shorter_duration():
    game = Scenario("W.l")
    game.order(move(0, 0, RIGHT))
    game.order(move(2, 0, LEFT))
    assert game.doing(0, 0) == game.doing(2, 0) == (WAIT, 8)


def test_the_third_claimant_gets_the_cell():
    game = Scenario("W.W\n.Wb")
    game.order(move(0, 0, RIGHT), move(2, 0, LEFT), move(1, 1, UP))
    game.tick(10)
    assert game.board == "WWW/..b"


def test_strategy_three_cancels_the_new_and_the_old_order_in_turn():
    game = Scenario("W.w\nW.w", strategy=3)
    game.order(move(0, 0, RIGHT), move(0, 1, RIGHT))
    game.order(move(2, 0, LEFT), move(2, 1, LEFT))
    game.tick(10)
    assert game.board == ".Ww/Ww."


def test_strategy_two_tosses_a_fair_coin():
    def outcome(seed):
        game = Scenario("W.w", strategy=2, seed=seed)
        game.order(move(0, 0, RIGHT))
        game.order(move(2, 0, LEFT))
        game.tick(10)
        return game.board

    outcomes = [outcome(seed) for seed in range(200)]
    assert set(outcomes) == {".Ww", "Ww."}
    assert 75 < outcomes.count(".Ww") < 125


def test_two_productions_clash_if_together_they_cost_more_than_the_stock():
    game = Scenario("K.K.k.", "stock 3")
    game.order(produce(0, 0, RIGHT, "Light"), produce(2, 0, RIGHT, "Heavy"))
    game.order(produce(4, 0, RIGHT, "Light"))
    assert game.doing(0, 0) == game.doing(2, 0) == (WAIT, 80)
    assert game.doing(4, 0) == (PRODUCE, 80)


def test_costs_are_tested_in_pairs_and_a_shortfall_loses_the_time():
    game = Scenario("K.K.K.b", "stock 4")
    game.order(*(produce(x, 0, RIGHT, "Light") for x in (0, 2, 4)))
    assert game.doing(4, 0) == (PRODUCE, 80)
    game.tick(80)
    assert (game.board, game.stock) == ("KLKLK.b", (0, 4))


def test_repeating_a_move_under_way_clashes_with_itself():
    game = Scenario("W.b")
    game.order(move(0, 0, RIGHT))
    game.tick()
    game.order(move(0, 0, RIGHT))
    game.tick(20)
    assert game.board == "W.b"


def test_a_new_order_keeps_a_busy_units_place_in_the_queue():
    game = Scenario("W$Wb", "piles 1")
    game.order(wait(0, 0, 50))
    game.tick()
    game.order(harvest(2, 0, LEFT), harvest(0, 0, RIGHT))
    game.tick(20)
    assert (game.at(0, 0).load, game.at(2, 0).load) == (1, 0)


def test_two_units_can_kill_each_other_which_is_a_draw():
    game = Scenario("Ww")
    game.order(attack(0, 0, 1, 0))
    game.order(attack(1, 0, 0, 0))
    game.tick(5)
    assert (game.board, game.is_over, game.winner) == ("..", True, -1)


@pytest.mark.parametrize(("head_start", "board"), [(5, "W.w"), (4, "W..")])
def test_a_target_escapes_if_its_move_is_due_no_later_than_the_blow(head_start, board):
    game = Scenario("Ww.")
    game.order(move(1, 0, RIGHT))
    game.tick(head_start)
    game.order(attack(0, 0, 1, 0))
    game.tick(10)
    assert game.board == board


SLOW_BLOWS = changed_table(Heavy={"attack_time": 50})


@pytest.mark.parametrize(
    ("order", "ticks", "board", "stock", "pile"),
    [
        (harvest(1, 0, DOWN), 20, "H.b/.$.", 5, 19),
        (deliver(1, 0, RIGHT), 10, "H.b/.$.", 6, 20),
    ],
)
def test_a_unit_killed_on_its_due_tick_still_works(order, ticks, board, stock, pile):
    game = Scenario("Hwb\n.$.", f"unit 1,0 load={stock - 5}", table=SLOW_BLOWS)
    game.order(attack(0, 0, 1, 0))
    game.tick(50 - ticks)
    game.order(order)
    game.tick(ticks)
    assert (game.board, game.stock[1], game.at(1, 1).load) == (board, stock, pile)


def test_a_unit_killed_on_its_due_tick_still_produces_but_does_not_move():
    game = Scenario("Hb.\nHw.", "unit 1,0 hp=1", table=SLOW_BLOWS)
    game.order(attack(0, 0, 1, 0), attack(0, 1, 1, 1))
    game.order(produce(1, 0, RIGHT, "Worker"))
    game.tick(40)
    game.order(move(1, 1, RIGHT))
    game.tick(10)
    assert game.board == "H.w/H.."


def test_a_blow_hits_whoever_is_on_the_cell_when_it_lands():
    game = Scenario("Hw.\n.L.", table=SLOW_BLOWS)
    game.order(attack(0, 0, 1, 0))
    game.order(move(1, 0, RIGHT))
    game.tick(10)
    game.order(move(1, 1, UP))
    game.tick(40)
    assert game.board == "H.w/..."


def test_a_dead_units_claims_are_dropped_and_its_production_costs_nothing():
    game = Scenario("Ww.w")
    game.order(attack(0, 0, 1, 0))
    game.order(produce(1, 0, RIGHT, "Barracks"))
    game.tick(5)
    game.order(move(3, 0, LEFT))
    game.tick(200)
    assert (game.board, game.stock) == ("W.w.", (5, 5))


def test_removal_keeps_the_order_of_the_other_units():
    game = Scenario("WwLkb")
    game.order(attack(0, 0, 1, 0))
    game.tick(5)
    assert [unit.id for unit in game.position().units] == [0, 2, 3, 4]


def test_buildings_keep_a_player_alive_and_piles_do_not():
    game = Scenario("kHw$")
    for x, over in [(2, False), (0, True)]:
        game.order(attack(1, 0, x, 0))
        game.tick(5)
        assert (game.is_over, game.winner) == (over, 0 if over else -1)


def test_hit_points_come_from_the_map_and_not_from_the_table():
    assert Scenario("Hb", table=2).at(0, 0).hp == 4
