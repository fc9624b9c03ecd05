"""The first seeds of each of the fuzzer's targets."""

import pytest

from fuzz import TARGETS, run_case

CASES = {"league": 10, "microrts_actions": 15, "grid_actions": 40, "checkpoint": 60}


@pytest.mark.parametrize("name", TARGETS)
def test_a_case_works_or_gives_one_of_our_errors(name, tmp_path):
    outcomes = {run_case(name, seed, tmp_path) for seed in range(CASES.get(name, 100))}
    assert outcomes == ({"worked"} if name.endswith("_actions") else {"worked", "refused"})


def test_a_snapshot_in_which_a_bot_has_a_job_for_a_neutral_unit_is_refused(tmp_path):
    assert run_case("microrts_snapshot", 2015014, tmp_path) == "refused"
