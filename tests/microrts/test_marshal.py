import random
from dataclasses import replace

import numpy as np
import pytest

from gym_microrts import play_match
from gym_microrts._game.position import ATTACK, MOVE, PRODUCE, WAIT
from gym_microrts._game.rules import Rules
from gym_microrts._game.unit_tables import load_unit_table
from gym_microrts._game.unit_types import STANDARD
from gym_microrts._play.match import Match
from scenarios import (
    LEFT,
    RIGHT,
    Scenario,
    attack,
    changed_table,
    drawn,
    make_vec,
    move,
    position,
)

KINDS = ["Worker", "Light", "Heavy", "Ranged"]
TABLE_2 = load_unit_table(2)


def scenario(picture, *lines, rival="passiveAI", **options):
    return Scenario(picture, *lines, bots=("marshal", rival), **options)


def play_checked(game, ticks):
    """Plays on, and checks that the engine takes each order of marshal as it was given."""
    while game.time < ticks and not game.is_over:
        orders, theirs = game.ask(0), game.ask(1)
        game.issue(orders)
        if any(order.kind != WAIT for order in orders):
            units = {(unit.x, unit.y): unit for unit in game.position().units}
            for order in orders:
                unit = units[order.x, order.y]
                assert (unit.owner, unit.action, *unit.arguments) == (0, *order[2:])
        game.issue(theirs)
        game.tick()


@pytest.mark.parametrize("fog", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_it_beats_a_rush_from_both_seats(kind, fog):
    rush = f"PO{kind}Rush"
    options = {"map": ["courtyard16x16", "random16x16"], "max_steps": 4000, "partial_obs": fog}
    assert play_match("marshal", rush, seed=0, **options).winner == 0
    assert play_match(rush, "marshal", seed=1, **options).winner == 1


def test_a_seed_repeats_its_game_and_other_seeds_differ():
    def lengths():
        return [play_match("marshal", "lightRushAI", "pillars8x8", seed=s).ticks for s in range(6)]

    first = lengths()
    assert first == lengths()
    assert len(set(first)) >= 4


@pytest.mark.parametrize("fog", [False, True])
def test_a_snapshot_goes_on_alike_in_a_batch_that_has_played_other_games(fog):
    def future(envs):
        for _ in range(250):
            envs.step(envs.sample_actions())
        return [position(envs, game) for game in range(4)]

    options = {"map": "random12x12", "opponent": "marshal", "seat": "random", "partial_obs": fog}
    envs, other = make_vec(4, 0, **options), make_vec(4, 9, **options)
    future(envs)
    assert future(other) != [position(envs, game) for game in range(4)]
    other.set_state(envs.get_state())
    assert future(other) == future(envs)


def test_under_fog_its_orders_do_not_depend_on_what_it_cannot_see():
    def orders(hidden, fog):
        far = "." * 22
        game = scenario(f"$W{far}....\n..B{far}...\n....{far[4:]}{hidden}", fog=fog)
        given = []
        for _ in range(200):
            given.append(game.ask(0))
            game.issue(given[-1])
            game.tick()
        return given

    assert orders(".....b", fog=True) == orders("b$hrkw", fog=True)
    assert orders(".....b", fog=False) != orders("b$hrkw", fog=False)


def test_under_fog_it_finds_an_enemy_that_is_not_opposite_its_base():
    hidden = drawn(
        "B...........\n.L..........\n" + "............\n" * 6 + "###.........\nk..........."
    )
    assert play_match("marshal", "passiveAI", hidden, partial_obs=True, seed=0).winner == 0


def test_it_does_not_swing_at_a_unit_that_will_have_left():
    def order_after(ticks):
        game = scenario("Hw..")
        game.order(move(1, 0, RIGHT))
        game.tick(ticks)
        return game.ask(0)[0]

    assert order_after(4) == attack(0, 0, 1, 0)
    assert order_after(5).kind != ATTACK


def test_it_wastes_no_blow_on_a_doomed_enemy():
    assert [order.kind for order in scenario("R.w.R\n....b").ask(0)].count(ATTACK) == 2
    assert scenario("R.w.R\n....b").ask(0).count(attack(4, 0, 2, 0)) == 0


def test_a_shooter_stands_its_ground_and_kills_a_heavy_unhurt():
    game = scenario("R.......h", "stock 0", rival="heavyRushAI")
    play_checked(game, 200)
    assert game.winner == 0


def test_two_shooters_run_from_a_heavy_that_they_cannot_stop_and_kill_it_unhurt():
    picture = "............\n" * 3 + "......R....h\n......R.....\n" + "............\n" * 3
    game = scenario(picture, "stock 0", rival="heavyRushAI", table=TABLE_2)
    play_checked(game, 400)
    assert game.winner == 0
    assert len(game.position().units) == 2


def test_a_soldier_falls_back_from_bad_odds_and_advances_at_good_ones():
    assert scenario("B.......L.....hhh", "stock 0").ask(0)[-1] == move(8, 0, LEFT)
    assert scenario("B.....LLL.....l..", "stock 0").ask(0)[-1] == move(8, 0, RIGHT)


@pytest.mark.parametrize(("stock", "expands"), [("12 0", True), ("12 12", False)])
def test_it_builds_a_base_at_distant_piles_only_if_it_can_spare_the_soldiers(stock, expands):
    far = "." * 30
    picture = f"$$..........B.K{far}k\n$...W..........{far}.\n...............{far}b"
    game = scenario(picture, f"stock {stock}", "piles 40", table=TABLE_2)
    play_checked(game, 60)
    (worker,) = [unit for unit in game.position().units if unit.type == "Worker" and unit.x < 8]
    assert (worker.action == PRODUCE) == expands


def test_it_trains_nothing_more_in_a_crowded_yard():
    def order(picture):
        return next(one for one in scenario(picture, "stock 9").ask(0) if one[:2] == (0, 0))

    assert order("K.R#....b\n.RR#.....\nR..#.....").kind == WAIT
    assert order("K.R#....b\n...#.....\n...#.....").kind == PRODUCE


def test_its_first_barracks_is_out_of_range_from_across_a_wall():
    game = scenario("....#....\n.B.W#....\n....#..b.\n$...#....", "stock 9", "piles 20")
    play_checked(game, 260)
    (barracks,) = [unit for unit in game.position().units if unit.type == "Barracks"]
    assert barracks.x <= 1


def test_a_worker_backs_away_from_a_fight_that_it_would_lose():
    game = scenario("....W..h", "stock 0")
    game.order(move(7, 0, LEFT))
    assert game.ask(0) != [move(4, 0, RIGHT)]
    assert scenario("....W..b", "stock 0").ask(0)[0].kind == MOVE


def test_walled_off_it_makes_shooters_and_wins_across_the_wall():
    layout = drawn("$....#..\n.W...#b.\n..B..#..\n.....#..", "piles 20")
    assert play_match("marshal", "passiveAI", layout, seed=0).winner == 0


def test_with_no_base_it_builds_one_near_the_piles():
    game = scenario("$.......\n....W...\n######..\n.......#\n######.b", "stock 10", "piles 40")
    game.play(100)
    (builder,) = [unit for unit in game.position().units if unit.action == PRODUCE]
    assert STANDARD.names[builder.arguments[1]] == "Base"
    assert builder.x <= 3


@pytest.mark.parametrize("table", [2, 3])
def test_it_beats_a_rush_under_the_other_standard_tables(table):
    assert (
        play_match("marshal", "heavyRushAI", unit_types=table, max_steps=4000, seed=0).winner == 0
    )


def test_it_knows_types_by_their_abilities_and_not_their_names():
    names = {"Barracks": "Forge", "Light": "Scout", "Heavy": "Tank", "Ranged": "Archer"}
    types = tuple(
        replace(
            row,
            name=names.get(row.name, row.name),
            produces=tuple(names.get(name, name) for name in row.produces),
        )
        for row in STANDARD.types
    )
    layout = drawn("$....#..\n.W...#b.\n..B..#..\n.....#..", "piles 20")
    game = Match(Rules(replace(STANDARD, types=types), (layout,)), ("marshal", "passiveAI"))
    play_checked(game, 600)
    assert "Archer" in {unit.type for unit in game.position().units}


ODD_TABLES = [
    STANDARD,
    load_unit_table(3),
    changed_table(Worker={"move_time": 0, "attack_time": 0, "produce_time": 0, "cost": 0}),
    changed_table(Worker={"produces": ()}, Base={"can_attack": True, "attack_range": 5}),
    changed_table(Barracks={"produces": ()}, Base={"can_move": True}, Light={"can_attack": False}),
    changed_table(Worker={"can_harvest": False}, Ranged={"min_damage": 0, "max_damage": 0}),
    changed_table(Heavy={"hp": 10**6, "cost": 10**6}, Ranged={"attack_range": 31}),
]


@pytest.mark.parametrize("seed", range(2 * len(ODD_TABLES)))
def test_its_orders_are_legal_on_odd_maps_with_odd_tables(seed):
    draw = random.Random(seed)
    width, height = draw.randint(2, 9), draw.randint(2, 7)
    cells = draw.choices(
        ".#$BKWLRbkwhr", [50, 12, 6, 2, 1, 3, 1, 1, 1, 1, 1, 1, 1], k=width * height
    )
    cells[0], cells[-1] = "W", "b"
    picture = "\n".join("".join(row) for row in np.reshape(cells, (height, width)))
    table = ODD_TABLES[seed // 2]
    game = scenario(picture, "stock 20", table=table, rival="marshal", fog=seed % 2 == 1, seed=seed)
    play_checked(game, 200)


def test_it_plays_on_the_largest_map():
    envs = make_vec(map="random128x128", opponent="marshal", observation="units", skip_ticks=True)
    while position(envs).time < 400:
        envs.step(envs.sample_actions())
    assert "Barracks" in {unit.type for unit in position(envs).units if unit.owner == 1}
