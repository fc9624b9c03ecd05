"""The engine rewrites only what changed. The result must be what a fresh build gives."""

import json

import numpy as np
from from_scratch import View
from hypothesis import given, settings
from hypothesis import strategies as st

from gym_microrts._play.bots import BUILT_IN
from scenarios import drawn, make_vec, position

BRAWL = drawn("$WB.R.\nK.LH#w\n.#hl.k\nW.r.b$", "stock 12 9", "piles 3")
MAPS = [BRAWL, "basesWorkers4x4", "pillars8x8", "random7x6"]

games = st.fixed_dictionaries(
    {
        "map": st.lists(st.sampled_from(MAPS), min_size=1, max_size=3),
        "opponent": st.sampled_from(["self", *BUILT_IN]),
        "partial_obs": st.booleans(),
        "strict_masks": st.booleans(),
        "skip_ticks": st.booleans(),
        "unit_types": st.integers(1, 3),
        "conflict_strategy": st.integers(1, 3),
        "max_steps": st.sampled_from([35, 2000]),
        "seed": st.integers(0, 2**32),
    }
)


def play(options, steps=120):
    """Yields each step's results. One action in ten ignores the mask."""
    seat = {} if options["opponent"] == "self" else {"seat": "random"}
    envs = make_vec(2, copy=False, **seat, **options)
    rng = np.random.default_rng(options["seed"])
    yield envs, *envs.reset(seed=options["seed"])
    for _ in range(steps):
        actions = envs.sample_actions()
        junk = rng.integers(envs.single_action_space.nvec, size=actions.shape)
        observations, *_, info = envs.step(np.where(rng.random((2, 1)) < 0.1, junk, actions))
        yield envs, observations, info
    envs.close()


def assert_equal_to_fresh_builds(options):
    known = [{}, {}]
    for envs, observations, info in play(options):
        batch = envs._batch
        rules = batch.options.rules
        for slot in range(2):
            shape = rules.height, rules.width
            game = position(envs, int(batch.game_of_slot[slot]))
            view = View(game, int(info["seat"][slot]), rules.table, rules.fog, shape)
            build = {"planes": view.planes, "rich": view.rich, "table": view.unit_table}
            strict = options["strict_masks"]
            mask = view.unit_mask(strict, 32) if "unit_cells" in info else view.grid_mask(strict)
            np.testing.assert_array_equal(info["action_mask"][slot], mask)
            if rules.fog:
                view.number(known[slot])
            np.testing.assert_array_equal(observations[slot], build[options["observation"]]())


@given(games, st.sampled_from(["planes", "rich", "table"]), st.sampled_from(["grid", "units"]))
@settings(max_examples=60)
def test_updated_observations_and_masks_equal_ones_built_from_scratch(game, observation, actions):
    assert_equal_to_fresh_builds({**game, "observation": observation, "actions": actions})


def test_so_do_those_of_a_table_with_more_types_and_a_longer_range(samples):
    table = json.loads((samples / "unit-table.json").read_text())
    assert len(table["unitTypes"]) == 8
    for fog in (False, True):
        options = {"map": [BRAWL], "opponent": "self", "partial_obs": fog, "strict_masks": fog}
        options |= {"unit_types": samples / "unit-table.json", "observation": "rich", "seed": 1}
        assert_equal_to_fresh_builds(options)


def test_so_do_those_of_a_crowd_of_more_than_64_units_that_thins_out():
    crowd = drawn("\n".join(["WwWwWwWwW", "lLlLlLlLl"] * 4 + ["B.$...$.b"]))
    options = {"map": [crowd], "opponent": "self", "strict_masks": False, "observation": "planes"}
    assert_equal_to_fresh_builds({**options, "seed": 1})


@given(
    games, st.sampled_from([1, 10]), st.sampled_from([2, 32]), st.sampled_from(["units", "survey"])
)
@settings(max_examples=40)
def test_unit_features_equal_those_of_a_new_engine_and_keep_their_bounds(
    game, wait_ticks, rows, seen
):
    options = {**game, "observation": seen, "wait_ticks": wait_ticks, "max_acting_units": rows}
    seat = {} if game["opponent"] == "self" else {"seat": "random"}
    fresh = make_vec(2, **seat, **options)
    for step, (envs, observations, info) in enumerate(play(options)):
        assert all(envs.single_observation_space.contains(one) for one in observations)
        if step % 6 == 0:
            fresh.close()
            rebuilt, rebuilt_info = fresh.set_state(envs.get_state())
            np.testing.assert_array_equal(observations, rebuilt)
            for key, values in info.items():
                np.testing.assert_array_equal(values, rebuilt_info[key])
