"""`gridarena export`. Only the tests of whole tournaments need the original."""

import io
import json
import runpy
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import gridarena_agents as agents
from gridarena._base.errors import InputError
from gridarena_agents._config.players import find_player, name_of_player
from gridarena_agents._entry import serving
from gridarena_agents._entry.packing import pack
from gym_microrts import load_unit_table, play_match
from gym_microrts._game.release import RELEASE
from gym_microrts._game.rules import Rules
from gym_microrts._play.match import Match
from gym_microrts.entries import Seat, entry_jar
from learners import TINY

pytestmark = pytest.mark.usefixtures("sandbox")

ROOT = Path(__file__).parents[2]
BOT = """
import gym_microrts

class Mine(gym_microrts.ScriptedBot):
    def act(self, state):
        from tactics.plan import product
        print("this must not reach the pipe")
        if state.width == 64:
            raise KeyError(product())
"""
PLAN = """
from pathlib import Path
def product():
    return (Path(__file__).parents[1] / "data" / "product.txt").read_text()
"""


@pytest.fixture
def benchmark(installed, monkeypatch):
    installed(RELEASE)
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return runpy.run_path(str(ROOT / "benchmarks" / "entries.py"))


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def packed_files(jar):
    with zipfile.ZipFile(jar) as outer:
        inner = zipfile.ZipFile(io.BytesIO(outer.read("gridarena/microrts/entry/player.zip")))
    return sorted(name[6:] for name in inner.namelist() if name.startswith("files/"))


class Witness:
    """Gives random legal orders, and keeps all that it is shown."""

    def __init__(self, **env_kwargs):
        self.env_kwargs, self.shown, self.random = env_kwargs, [], np.random.default_rng(0)

    def __call__(self, observations, info):
        arrays = [observations, *(one for one in info.values() if isinstance(one, np.ndarray))]
        self.shown.append([info["game_states"][0], *(one.tobytes() for one in arrays)])
        return (info["action_mask"] * (1 + self.random.random(info["action_mask"].shape))).argmax(2)


@pytest.mark.parametrize(
    ("seat", "fog", "options"),
    [
        (0, False, {"observation": "units", "skip_ticks": True, "wait_ticks": 8}),
        (1, False, {"observation": "survey", "skip_ticks": True}),
        (1, False, {"observation": "rich", "actions": "units"}),
        (1, True, {"observation": "table", "actions": "units", "skip_ticks": True}),
    ],
)
def test_a_seat_is_shown_what_a_match_shows(seat, fog, options):
    here, there, name = Witness(**options), Witness(**options), "basesWorkers8x8"
    rules = {"max_steps": 600, "partial_obs": fog, "unit_types": 2}
    players = ("workerRushAI", here) if seat else (here, "workerRushAI")
    result = play_match(*players, name, seed=3, **rules)

    referee = Match(Rules.from_options(name, 600, fog, 2, None), ["workerRushAI"] * 2, seed=3)
    guest = Seat(there, seat, (8, 8), load_unit_table(2), partial_obs=fog)
    while referee.time < 600 and not referee.is_over:
        orders = {seat: guest.answer(referee.save()), 1 - seat: referee.ask(1 - seat)}
        referee.issue(orders[0])
        referee.issue(orders[1])
        referee.tick()
    assert (referee.time, referee.winner) == (result.ticks, result.winner)
    assert len(here.shown) > 20
    assert there.shown == here.shown


@pytest.mark.slow
def test_entries_give_the_same_orders_in_the_originals_tournament(benchmark, sandbox):
    agents.allow_code(ROOT / "examples" / "own_network.py")
    agents.train("quickstart", out="mine", network="deep", **TINY)
    players, name, ticks = ["marshal", "mine"], "basesWorkers8x8A", 400
    jars = [agents.export(one, f"{one}.jar", name=f"{one} é\\")["file"] for one in players]
    assert packed_files("mine.jar") == ["own_network.py", "player.safetensors"]
    # With the time check on, a busy machine would fail this.
    games, _ = benchmark["tournament"](sandbox / "out", jars, name, ticks, timed=False)
    assert [game["crashed"] for game in games] == [-1, -1]
    for game in games:
        here = benchmark["orders_here"]([players[game["ai1"]], players[game["ai2"]]], name, ticks)
        assert benchmark["orders_there"](sandbox / "out", game) == here
        assert len(here) > 100


@pytest.mark.slow
def test_an_entry_without_its_python_loses_and_the_tournament_goes_on(benchmark, sandbox):
    Path("a.jar").write_bytes(entry_jar({"name": "a", "python": sys.executable}, b""))
    missing = {"gridarena.python": "no-such-python"}
    entrants = ["a.jar", "ai.PassiveAI"]
    games, log = benchmark["tournament"](sandbox, entrants, "basesWorkers4x4", 9, **missing)
    assert [(game["crashed"], game["winner"]) for game in games] == [(0, 1), (1, 0)]
    assert "no-such-python" in log
    assert "-Dgridarena.python=PATH" in log


def test_a_bots_jar_has_only_our_classes_and_needs_no_compiler(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "needs only Java" in cli("export", "marshal", "--name", "é\\")[1]
    with (
        zipfile.ZipFile("entry.jar") as jar,
        zipfile.ZipFile(ROOT / "gym_microrts/engine.jar") as z,
    ):
        classes = [name for name in jar.namelist() + z.namelist() if name.endswith(".class")]
        assert {name.split("/")[0] for name in classes} == {"gridarena"}
        description = jar.read("gridarena/microrts/entry/entry.properties")
    assert description == b"name=\\u00e9\\\\\nbot=marshal\n"


@pytest.mark.slow
def test_a_file_goes_in_with_what_it_needs_or_the_old_entry_stays(cli):
    write({"my/bots.py": BOT, "my/tactics/plan.py": PLAN, "my/data/product.txt": "Light"})
    write({"my/private.py": "", "my/data/.env": ""})
    cli("export", "marshal")
    before = Path("entry.jar").read_bytes()
    status, _, errors = cli("export", "my/bots.py:Mine", "--name", "x", "--include", "none")
    assert (status, "no such file" in errors) == (2, True)
    write({"my/lost.py": "from pathlib import Path\nMine = Path('my/private.py').read_text().join"})
    status, _, errors = cli("export", "my/lost.py:Mine")
    assert (status, "private.py" in errors, "--include" in errors) == (2, True, True)
    assert Path("entry.jar").read_bytes() == before

    output = cli("export", "my/bots.py:Mine", "--include", "my/data")[1]
    assert "on maps of 64x64" in output
    assert "KeyError: 'Light'" in output
    assert packed_files("entry.jar") == ["bots.py", "data/product.txt", "tactics/plan.py"]


@pytest.mark.parametrize("kind", ["text", "another jar", "folder"])
def test_what_is_not_an_entry_is_not_overwritten(cli, kind):
    with zipfile.ZipFile(other := io.BytesIO(), "w") as jar:
        jar.writestr("Mine.class", "")
    file = Path("entry.jar/notes" if kind == "folder" else "entry.jar")
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(content := other.getvalue() if kind == "another jar" else b"notes")
    assert "is not an entry" in cli("export", "marshal")[2]
    assert file.read_bytes() == content


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["marshall"], "marshal"),
        (["random"], "randomAI"),
        (["marshal", "--out", "entry.zip"], ".jar"),
        (["marshal", "--out", "no/entry.jar"], "no folder"),
        (["marshal", "--name", "a\tb"], "one line"),
        (["marshal", "--deterministic"], "trained agents"),
        ([ROOT / "tests/samples/run-v1-grid"], "plays GridGame-v0"),
    ],
)
def test_a_mistake_is_refused(cli, sandbox, arguments, message):
    status, _, errors = cli("export", *arguments)
    assert (status, message in errors, list(sandbox.iterdir())) == (2, True, [])


def test_a_checkpoint_goes_in_without_its_training(samples):
    packed = pack(find_player(str(samples / "run-v2")), [], False)
    weights = zipfile.ZipFile(io.BytesIO(packed)).read("files/player.safetensors")
    header = json.loads(weights[8 : 8 + int.from_bytes(weights[:8], "little")])
    assert {name.split(".")[0] for name in header} == {"__metadata__", "network"}
    with pytest.raises(InputError, match="Give the path"):
        agents.export(agents.load(samples / "run-v2"))


@pytest.mark.slow
def test_a_stuck_child_exits_and_tidies_up_when_its_pipe_closes(sandbox):
    class Stuck:  # It is in no file that the child could import, like a notebook's.
        def __init__(self):
            if hasattr(sys, "made_one"):
                print("stuck", flush=True)
                while True:
                    pass
            sys.made_one = True

        def __call__(self, observations, info): ...

    packed = pack(find_player(name_of_player(Stuck)), [], False)
    command = sys.executable, "-P", "-m", "gridarena_agents._entry", "unpacked"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as child:
        try:
            child.stdin.write(struct.pack(">i", len(packed)) + packed)
            assert child.stdout.read(8) == struct.pack(">ii", serving.OK, 0)
            child.stdin.write(struct.pack(">iiiq", 16, serving.MAKE, 0, 1))
            assert child.stderr.readline().strip() == b"stuck"
            assert list(sandbox.iterdir())
            child.stdin.close()
            assert (child.wait(60), list(sandbox.iterdir())) == (0, [])
        finally:
            child.kill()
