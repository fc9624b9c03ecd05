import json
from pathlib import Path

import pytest

import gridarena_agents as agents
import griddly_lite
from gridarena import InputError
from gridarena._cli.play import make_viewer
from learners import TINY

pytestmark = pytest.mark.usefixtures("sandbox")
QUICK = TINY | {"max_steps": 6, "exploration": "none"}
FLAGS = ["--num-envs=4", "--rollout-steps=8", "--steps=64", "--width=8", "--max-steps=6"]
FLAGS += ["--threads=1", "--exploration=none"]
GENERATOR = """
def make(random):
    return "A c" + " ." * random.integers(40) + " o"
"""


def corridor(gap):
    return "A c" + " ." * gap + " o\n"


def pushes_right(observations, info):
    return [3] * len(observations)


def test_a_run_keeps_the_levels_of_ranges_files_and_generators(cli, new_process):
    Path("levels.py").write_text(GENERATOR)
    Path("more.txt").write_text(corridor(1) + "\n" + corridor(2))
    levels = "0-1", "more.txt:1", "levels.py:make:0-2"
    assert (
        cli("train", "crates", "--level", *levels, "--out", "run", *FLAGS, "--eval-games=0")[0] == 0
    )
    named = griddly_lite.read_levels("crates", levels, run_code=True)
    Path("levels.py").unlink()
    Path("more.txt").unlink()
    new_process()
    run = agents.train("run", resume=True, steps=96, quiet=True)
    assert run.settings["level"] == [one.level for one in named]


def test_only_a_caller_has_a_generator_run(cli):
    Path("far").mkdir()
    Path("far/levels.py").write_text("open('ran', 'w').close()" + GENERATOR)
    Path("far/recipe.toml").write_text('game = "crates"\nlevel = "levels.py:make:0-29"\n')
    assert "--import far/levels.py" in cli("train", "far/recipe.toml", *FLAGS)[2]
    assert not Path("ran").exists()
    flags = *FLAGS, "--eval-games=0", "--import=far/levels.py"
    assert cli("train", "far/recipe.toml", "--out", "run", *flags)[0] == 0
    assert len(agents.Run("run").settings["level"]) == 30


def test_few_levels_have_rows_and_a_total():
    levels = [corridor(0), corridor(9), "A  c  o"]
    rows = agents.evaluate(pushes_right, game="crates", level=levels, games=3, max_steps=5)
    assert [(row["level"], row["games"], row["wins"]) for row in rows] == [
        (corridor(0), 3, 3),
        (corridor(9), 3, 0),
        ("all", 6, 3),
    ]


@pytest.mark.parametrize(("games", "played"), [(1, 20), (30, 40)])
def test_many_levels_share_the_games_evenly(games, played):
    levels = list(map(corridor, range(20)))
    (row,) = agents.evaluate(pushes_right, game="crates", level=levels, games=games, max_steps=5)
    assert (row["levels"], row["games"], row["distinct"], row["win_rate"]) == (20, played, 20, 0.25)


def test_a_level_that_was_ever_trained_on_is_never_held_out(cli):
    own = griddly_lite.load_game("crates").layout(0).text.replace(" ", "  ")
    held_out = [own, corridor(1), corridor(2), corridor(3)]
    run = agents.train(
        "crates", level=[0, corridor(1)], eval_level=held_out, **QUICK | {"eval_games": 2}
    )
    totals = [(row["levels"], row.get("held_out")) for row in run.evaluation if "levels" in row]
    assert totals == [(2, None), (2, True)]
    assert (
        "2 of the held-out levels equal a training level" in cli("eval", run.folder, "--games=1")[1]
    )
    agents.train(run, resume=True, level=[1, corridor(2)], steps=96, quiet=True)
    assert [row["level"] for row in run.evaluation if row.get("held_out")] == [corridor(3)]
    with pytest.raises(InputError, match="Every held-out level"):
        agents.train("crates", level=[0, 1], eval_level=own, **QUICK)


def test_a_function_gives_other_levels_when_they_are_held_out():
    def make(random):
        return "A c o" + "".join(random.choice([" .", " w"], 40))

    run = agents.train("crates", level=make, eval_level=make, **QUICK | {"eval_games": 1})
    assert [(row["levels"], row["games"]) for row in run.evaluation] == [(1000, 1000)] * 2


def test_a_larger_level_needs_no_flag_or_gets_advice_that_works(cli):
    Path("wide.txt").write_text(corridor(12))
    small = {"level": [corridor(1), corridor(2)], **QUICK}
    agents.train("crates", out="any", **small)
    agents.train("crates", out="flat", network="flat", **small)
    with pytest.raises(InputError, match="--max-level-size 15 1"):
        agents.train("crates", network="flat", eval_level="wide.txt", **small)
    assert "--max-level-size 15 1" in cli("eval", "flat", "--level", "wide.txt")[2]
    with pytest.raises(InputError, match="--max-level-size"):
        make_viewer(["flat", "--level", "wide.txt"])
    agents.train("crates", out="roomy", network="flat", max_level_size=(15, 1), **small)
    for run in ("any", "roomy"):
        (row,) = json.loads(cli("eval", run, "--level", "wide.txt", "--games=2", "--json")[1])
        assert (row["level"], row["games"]) == ("wide.txt:0", 2)
        viewer = make_viewer([run, "--level", "wide.txt"])
        viewer.game.step()
        assert viewer.game.time == 1
        viewer.close()


def test_play_goes_through_a_generators_levels():
    viewer = make_viewer(["maze", "random", "--level", "generated:5-7"])
    assert (viewer.game.level, viewer.game.levels) == (0, 3)
    viewer.close()
