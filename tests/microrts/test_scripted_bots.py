"""`ScriptedBot`: its jobs, its memory, and the places where it can play."""

import copy
import random
import runpy
import threading
from pathlib import Path

import numpy as np
import pytest

from gridarena import Error
from gym_microrts import ScriptedBot, play_match
from scenarios import drawn, make_vec

LightRush = runpy.run_path(str(Path(__file__).parents[2] / "examples/python_bot.py"))["LightRush"]
ENCODINGS = [{}, {"observation": "units"}]


def scripted(act):
    return type("Mine", (ScriptedBot,), {"act": act})()


def once(start):
    return type("Mine", (ScriptedBot,), {"start": start, "act": lambda self, state: None})()


def drive(bot, layout, ticks, **options):
    """The bot's states, tick by tick. The engine must take every order that it gives."""
    envs = make_vec(map=layout, **options)
    observations, info = envs.reset(seed=0)
    states = [envs.game_states[0]]
    for _ in range(ticks):
        actions = bot(observations, info | {"game_states": envs.game_states})
        observations, _, ended, _, info = envs.step(actions)
        assert not info["rejected_orders"].any()
        states.append(envs.game_states[0])
        if ended:
            break
    return states


def cells(state, unit_type):
    return [unit.cell for unit in state.own_units if unit.type == unit_type]


@pytest.mark.parametrize("seat", [0, 1])
def test_the_example_beats_light_rush_on_a_walled_map(seat):
    players = [LightRush(), "lightRushAI"][:: 1 - 2 * seat]
    assert play_match(*players, "twoGates12x12").winner == seat


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("fog", [False, True])
def test_it_plays_one_game_with_either_kind_of_actions_also_on_a_padded_map(seat, fog):
    options = {"seat": seat, "partial_obs": fog}
    grid, units = (drive(LightRush(), "pillars8x8", 1500, **options, **one) for one in ENCODINGS)
    assert grid == units
    assert len(grid) < 1500
    envs = make_vec(map=["pillars8x8", "twoGates12x12"], teacher=LightRush(), **options)
    envs.reset(options={"map": 0})
    for _ in range(400):
        envs.step(envs.teacher_actions())
    assert [unit[1:] for unit in envs.game_states[0].units] == [u[1:] for u in grid[400].units]


def test_a_move_takes_the_shortest_way_round_walls_and_then_the_job_is_done():
    jobs = []

    def act(self, state):
        if state.tick == 0:
            self.move(state.own_units[0], (2, 0))
        jobs.append(self.job(state.own_units[0]))

    states = drive(scripted(act), drawn("W#.b\n.#..\n...."), 65)
    assert [cells(states[tick], "Worker") for tick in (59, 60, 65)] == [[(2, 1)], *[[(2, 0)]] * 2]
    assert (jobs[0], jobs[-1]) == ("move", None)


def test_two_units_never_claim_one_cell():
    def start(self, state):
        for unit in state.own_units:
            self.move(unit, (1, 2) if unit.x else (1, 3))

    end = drive(once(start), drawn("W.W\n#.#\n...\n..b"), 120)[-1]
    assert sorted(cells(end, "Worker")) == [(1, 2), (1, 3)]


def test_a_gatherer_empties_the_pile_that_it_is_given():
    def start(self, state):
        self.harvest(state.unit_at(1, 0), state.unit_at(4, 0))

    layout = drawn("$W..$\n.B..b", "stock 0 0")
    first, *_, end = drive(once(start), layout, 300)
    assert end.unit_at(0, 0) == first.unit_at(0, 0)
    assert end.stock[0] >= 2
    assert end.unit_at(4, 0).load < first.unit_at(4, 0).load


def test_stock_is_never_promised_twice():
    def act(self, state):
        for unit in state.own_units:
            if unit.type == "Barracks":
                self.train(unit, "Light")

    end = drive(scripted(act), drawn("K.K.K\n....b", "stock 5 0"), 200)[-1]
    assert (len(cells(end, "Light")), end.stock[0]) == (2, 1)


def test_a_builder_gathers_what_is_lacking_and_training_waits_for_it():
    def act(self, state):
        if self.count("Barracks") == 0:
            self.build(state.own_units[1], "Barracks", (3, 2))
            assert (self.count("Barracks"), self.spare_stock()) == (1, -2)
        self.train(state.own_units[0], "Worker")

    end = drive(scripted(act), drawn("B.$.\n.W..\n....\nb...", "stock 3 0"), 400)[-1]
    assert (cells(end, "Barracks"), len(cells(end, "Worker"))) == ([(3, 2)], 1)


def test_a_building_closes_no_passage():
    bot = once(lambda self, state: self.build(state.own_units[0], "Barracks"))
    end = drive(bot, drawn("####...\nbW.....\n####...", "stock 5 0"), 260)[-1]
    assert cells(end, "Barracks")[0] in [(4, 0), (4, 2), (5, 1), (5, 0), (5, 2)]


def test_an_attacker_passes_other_enemies_for_its_target():
    bot = once(lambda self, state: self.attack(state.own_units[0], state.unit_at(4, 0)))
    end = drive(bot, drawn("L...w\nw...."), 100)[-1]
    assert [unit.cell for unit in end.enemy_units] == [(0, 1)]


def test_a_ranged_unit_shoots_over_a_wall():
    bot = once(lambda self, state: self.attack(state.own_units[0]))
    assert drive(bot, drawn("R...#.w"), 100)[-1].enemy_units == ()


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (
            lambda b, s: b.move(s.unit_at(3, 0), (0, 0)),
            r"Worker \d+ at \(3, 0\) belongs to player 1",
        ),
        (lambda b, s: b.harvest(s.unit_at(2, 0)), r"Resource \d+ at \(2, 0\) belongs to nobody"),
        (lambda b, s: b.attack(s.unit_at(0, 0)), r"Base \d+ at \(0, 0\) cannot attack"),
        (lambda b, s: b.attack(s.unit_at(1, 0), s.unit_at(0, 0)), "Base .* is not an enemy"),
        (lambda b, s: b.harvest(s.unit_at(1, 0), s.unit_at(3, 0)), "Worker .* is not a pile"),
        (lambda b, s: b.train(s.unit_at(0, 0), "Light"), "cannot make 'Light'. It makes Worker"),
        (lambda b, s: b.build(s.unit_at(0, 0), "Worker"), r"Use train\(\)"),
        (lambda b, s: b.move(s.unit_at(1, 0), (4, 0)), r"\(4, 0\) is not a cell"),
        (lambda b, s: b.move(None, (0, 0)), "None is not a unit"),
        (lambda b, s: b.count("worker"), "Did you mean 'Worker'"),
    ],
)
def test_a_wrong_job_names_its_unit(job, message):
    with pytest.raises(Error, match=message):
        play_match(scripted(job), "passiveAI", drawn("BW$w"))


def test_a_job_for_a_dead_unit_names_it_and_can_lose_the_game():
    def act(self, state):
        self.first = getattr(self, "first", state.own_units[0])
        self.stop(self.first)

    result = play_match(scripted(act), "workerRushAI", drawn("Ww...W"), on_error="lose")
    assert (result.winner, result.ending) == (1, "crash")
    assert "The bot Mine" in result.error
    assert "Worker 0 at (0, 0) is dead on tick 5" in result.error


class Diarist(ScriptedBot):
    entries = None

    def __init__(self):
        self.ticks, self.dice = [], random.Random(0)

    def start(self, state):
        self.entries.append((self.dice.random(), self.ticks))

    def act(self, state):
        self.ticks.append(state.tick)


def test_each_episode_of_each_game_has_its_own_memory_and_random_numbers(monkeypatch):
    monkeypatch.setattr(Diarist, "entries", [])
    bot = Diarist()
    both = [make_vec(2, opponent=bot, max_steps=3), make_vec(1, opponent=bot, max_steps=3)]
    for _ in range(7):
        for envs in both:
            envs.step(envs.sample_actions())
    draws, memories = zip(*Diarist.entries, strict=True)
    assert [ticks[:3] for ticks in memories] == [[0, 1, 2]] * 6
    assert (len(set(draws)), bot.ticks) == (6, [])


def test_one_instance_can_take_both_sides_and_a_batch_with_it_can_be_copied():
    bot = LightRush()
    mirror = play_match(bot, bot, "pillars8x8", max_steps=600)
    assert mirror.digest == play_match(LightRush, LightRush, "pillars8x8", max_steps=600).digest
    envs = make_vec(opponent=bot)
    envs.step(envs.sample_actions())
    twin = copy.deepcopy(envs)
    np.testing.assert_array_equal(*(one.step(one.sample_actions())[0] for one in (envs, twin)))


def test_misuse_is_explained():
    bot, envs = LightRush(), make_vec()
    with pytest.raises(Error, match=r"envs\.game_states"):
        bot(*envs.reset())
    with pytest.raises(Error, match="in no game"):
        bot.count("Worker")
    with pytest.raises(Error, match="has no act"):
        play_match(ScriptedBot(), "passiveAI")
    bot.lock = threading.Lock()
    with pytest.raises(Error, match="class attribute"):
        play_match(bot, "passiveAI")
