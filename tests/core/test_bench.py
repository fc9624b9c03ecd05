import json

import pytest

from gridarena._cli.bench import Speed, suggestion

QUICK = ["--seconds", 0.003, "--num-envs", 3, 8, "--threads", 1, 2]


def test_the_suggestion_is_the_cheapest_that_comes_near_the_fastest():
    speeds = [Speed(64, 1, 80), Speed(256, 1, 91), Speed(1024, 1, 95), Speed(64, 2, 100)]
    assert suggestion(speeds) == Speed(256, 1, 91)
    assert suggestion([*speeds, Speed(256, 2, 180)]) == Speed(256, 2, 180)


def test_bench_measures_both_engines_in_whole_games(cli):
    status, output, _ = cli("bench", "varied8x8", "coin_rush", *QUICK, "--json")
    assert status == 0
    for game, fewest in [("varied8x8", 3), ("coin_rush", 4)]:
        speeds = json.loads(output)[game]["speeds"]
        tried = [(one["num_envs"], one["threads"]) for one in speeds if one["steps_per_second"] > 0]
        assert tried == [(fewest, 1), (fewest, 2), (8, 1), (8, 2)]
        assert json.loads(output)[game]["suggested"] in speeds
    assert "Suggested: num_envs=" in cli("bench", "crates", *QUICK)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["crate"], "Did you mean 'crates'"),
        (["--threads", 0], "--threads"),
        (["--seconds", 0], "--seconds"),
    ],
)
def test_bad_arguments_are_named(cli, arguments, message):
    status, _, errors = cli("bench", *arguments)
    assert (status, message in errors) == (2, True)
