import hashlib

import numpy as np

from scenarios import drawn, make_vec

WAYS = ("up", "right", "down", "left")


def rows_of(picture, *lines):
    """By feature name, for each of player 0's actors."""
    envs = make_vec(1, map=drawn(picture, *lines), observation="survey", opponent="passiveAI")
    observations, info = envs.reset(seed=0)
    acting = observations[0][info["action_mask"][0].any(1)]
    return [dict(zip(envs.feature_names, row.tolist(), strict=True)) for row in acting]


def ways(row, feature):
    return [way for way in WAYS if row[f"{way}_{feature}"]]


def test_a_worker_is_shown_its_lane_and_the_way_round_a_wall():
    picture = """
        $..W.B..
        ######.#
        ........
        .......b"""
    worker, base = rows_of(picture, "stock 1 4")
    expected = {"own_funds": 1, "enemy_funds": 4, "affords_1": 1, "affords_2": 0, "haul": 5}
    expected |= {"gap": 5, "close": 1, "posts": 1, "lane_length": 4, "on_own_lane": 1}
    assert {name: worker[name] for name in expected} == expected
    assert ways(worker, "along_lane") == ways(worker, "best_to_pile") == ["left"]
    assert ways(worker, "blocked") == ["up", "down"]
    assert not worker["to_enemy_exists"]  # Its own Base blocks the corridor.
    assert (base["is_base"], base["has_post"], ways(base, "best_to_enemy")) == (1, 0, ["right"])


def test_danger_tells_who_would_strike_first_after_each_step():
    (light,) = rows_of(".....\n.L.w.\n.....\n....b")
    assert ways(light, "threats_before") == ways(light, "targets") == ["right"]
    assert (light["stay_threats_near"], light["stay_targets_near"]) == (1, 1)
    # The Worker's step takes 10 ticks, and the Light's 8.
    assert (light["stay_first_threat"], light["right_first_threat"]) == (24 - 10, 24 + 8)
    assert [light[f"{way}_enemy0_along"] for way in WAYS] == [0, 2, 0, -2]
    assert [light[f"{way}_enemy0_across"] for way in WAYS] == [2, 0, 2, 0]


def test_a_site_is_shown_to_its_builder_alone_once_it_can_be_paid_for():
    picture = "$W......\n.B..W...\n........\n........\n........\n.......b"
    for stock, builders in ((4, 0), (5, 1)):
        rows = rows_of(picture, f"stock {stock} 0")
        assert sum(row["barracks_site_builder"] for row in rows) == builders
        assert {row["has_barracks_site"] for row in rows} == {builders}


def test_the_observation_is_the_one_that_stored_agents_were_trained_on(samples):
    """marshal shares its code. If a change there fails this, the new features need a new name."""
    digest = hashlib.sha256()
    for table in (1, 2):
        maps = ["basesWorkers8x8", "twoGates12x12", "basesWorkers16x16R20", "canyons24x24"]
        options = {"opponent": "rangedRushAI", "teacher": "lightRushAI", "seat": "random"}
        envs = make_vec(
            8, map=maps, observation="survey", unit_types=table, skip_ticks=True, **options
        )
        envs.reset(seed=table)
        for step in range(700):
            actions = envs.teacher_actions() if step % 3 else envs.sample_actions()
            digest.update(np.ascontiguousarray(envs.step(actions)[0][:, :4]).tobytes())
    assert digest.hexdigest() == (samples / "survey-v1.sha256").read_text().strip()
