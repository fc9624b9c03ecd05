"""What concerns a whole process: the compiler's cache, the JIT switch, fork, spawn and Ctrl-C."""

import os
import shutil
from pathlib import Path

import pytest
from tiny_games import make_vec

import griddly_lite
from processes import run_python

pytestmark = pytest.mark.slow

PLAY_EVERYTHING = f"""
    import hashlib, sys, warnings
    sys.path.insert(0, {str(Path(__file__).parent)!r})
    import gymnasium as gym, griddly_lite
    from griddly_lite._language.catalogue import bundled, find_game
    from random_games import random_case
    warnings.simplefilter("ignore")
    games = [(name, "Vector") for name in bundled()]
    for seed, observer in enumerate(["Vector", "ASCII", "Entity"] * 2, start=100):
        games.append((random_case(seed, 0)["yaml"], observer))
    for game, observer in games:
        slots, options = 2 * find_game(game).rules.players, {{"max_steps": 5, "threads": 2}}
        envs = gym.make_vec("GridGame-v0", slots, game=game, observer=observer, **options)
        try:
            seen = envs.reset(seed=1)[0].tobytes()
            for _ in range(7):
                seen += envs.step(envs.sample_actions())[0].tobytes()
            seen += envs.set_state(envs.get_state())[0].tobytes() + envs.get_state()
        except griddly_lite.GameRuleError as error:
            seen = str(error).encode()
        print(hashlib.sha256(seen).hexdigest())
"""


@pytest.fixture(autouse=True)
def _compiled():
    make_vec().reset()


def test_the_interpreter_gives_the_same_games_with_the_jit_off():
    assert run_python(PLAY_EVERYTHING, NUMBA_DISABLE_JIT="1") == run_python(PLAY_EVERYTHING)


def test_no_game_or_observer_compiles_anything_again():
    count = "from griddly_lite._kernel import entry; print(entry.work.stats.cache_misses.total())"
    output = run_python(
        f"import sys; sys.stderr = sys.stdout\nif True:{PLAY_EVERYTHING}    {count}"
    )
    assert "compiling" not in output
    assert output.endswith("\n0\n")


def test_an_edit_to_any_kernel_file_compiles_afresh_and_says_so(tmp_path):
    shutil.copytree(Path(griddly_lite.__file__).parent, tmp_path / "griddly_lite")
    with (tmp_path / "griddly_lite" / "_kernel" / "heap.py").open("a") as file:
        file.write("# edited\n")
    script = f"""
        import os, sys
        sys.path.insert(0, {str(tmp_path)!r})
        class StopAtFirstWord:
            def write(self, text):
                print(text, flush=True)
                os._exit(0)
        import gymnasium as gym, griddly_lite
        sys.stderr = StopAtFirstWord()
        gym.make("GridGame-v0").reset()
    """
    assert "compiling the interpreter" in run_python(script)


def test_importing_and_checking_options_load_no_compiler_or_window():
    output = run_python("""
        import sys, gymnasium as gym, griddly_lite
        gym.make("GridGame-v0", game="maze")
        print("loaded:", *{"numba", "pygame", "torch", "jpype"} & set(sys.modules))
    """)
    assert output == "loaded:\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_threaded_batch_goes_on_in_a_forked_child_and_spawn_works():
    output = run_python("""
        import functools, os, gymnasium as gym, griddly_lite
        envs = gym.make_vec("GridGame-v0", 8, threads=2)
        envs.reset(seed=0)
        child = os.fork()
        total = envs.step(envs.sample_actions())[0].sum()
        if not child:
            os._exit(int(total) % 256)
        print(os.waitstatus_to_exitcode(os.wait()[1]) == total % 256)
        make = functools.partial(gym.make, "griddly_lite:GridGame-v0")
        workers = gym.vector.AsyncVectorEnv([make], context="spawn")
        print(workers.reset(seed=0)[0].shape)
        workers.close()
    """)
    assert output == "True\n(1, 5, 7, 6)\n"


def test_ctrl_c_raises_and_leaves_the_games_usable():
    output = run_python("""
        import signal, threading, gymnasium as gym, griddly_lite
        envs = gym.make_vec("GridGame-v0", 4096, game="hounds", threads=2)
        envs.reset(seed=0)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        try:
            while True:
                envs.step(envs.sample_actions())
        except KeyboardInterrupt:
            envs.set_state(envs.get_state())
            print(len(envs.step(envs.sample_actions())[0]))
    """)
    assert output == "4096\n"
