"""The real window on an X server of the tests' own, driven by xdotool and read by its title."""

import os
import re
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

from gridarena._viewer.paint import RED
from gridarena._viewer.playback import open_replay
from gridarena._viewer.widgets import seek_track
from gridarena._viewer.window import SIZE, areas
from griddly_lite._language.catalogue import bundled
from gym_microrts._drawing.layout import Layout
from scenarios import drawn

pytestmark = pytest.mark.slow

# Long enough for the grid interpreter to be compiled on a busy machine.
PATIENCE = 300
GRIDARENA = [sys.executable, "-m", "gridarena"]
NO_DISPLAY = {
    name: value
    for name, value in os.environ.items()
    if name not in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER")
}


class Desktop:
    def __init__(self, display):
        self.display, self.process, self.window = display, None, "0"
        self.environment = {**NO_DISPLAY, "DISPLAY": display, "LC_ALL": "C.UTF-8"}
        # SDL would otherwise go through OpenGL, which is slow without a graphics card.
        self.environment["SDL_FRAMEBUFFER_ACCELERATION"] = "0"

    def start(self, *arguments, command=GRIDARENA):
        # The window opens under the pointer, and so has the keyboard, with no window manager.
        self.xdotool("mousemove", 600, 450)
        self.process = subprocess.Popen([*command, *map(str, arguments)], env=self.environment)
        search = ["search", "--onlyvisible", "--pid", self.process.pid]
        self.window = self.wait(lambda: self.xdotool(*search).split())[0]
        self.wait(lambda: "|" in self.title or command is not GRIDARENA)

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert self.process.poll() is None, "the program has ended"
            assert time.monotonic() < deadline, f"the title is still {self.title!r}"
            time.sleep(0.02)
        return result

    @property
    def title(self):
        return self.xdotool("getwindowname", self.window)

    def expect(self, pattern):
        return self.wait(lambda: re.search(pattern, self.title))

    def keys(self, *keys):
        self.xdotool("key", "--delay", 0, *keys)

    def at(self, point):
        return ["mousemove", "--window", self.window, *map(round, point)]

    def click(self, point, button=1):
        self.xdotool(*self.at(point), "click", "--delay", 0, button)

    def pixels(self):
        return np.array(ImageGrab.grab(xdisplay=self.display))

    def quit(self):
        self.keys("ctrl+q")
        assert self.process.wait(PATIENCE) == 0


@pytest.fixture
def desktop():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs a virtual screen: apt install xvfb xdotool")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1200x900x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        desk = Desktop(f":{int(server.stdout.readline())}")
        yield desk
        if desk.process is not None:
            desk.process.kill()
            desk.process.wait()
        server.terminate()


def crates(level, name):
    head, _, rest = bundled()["crates"].read_text().partition("  Levels:\n")
    return f"{head.replace('Name: Crates', f'Name: {name}')}  Levels:\n    - {level}\n{rest}"


def test_a_person_wins_a_grid_level_and_a_reload_survives_a_broken_file(desktop, tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(crates("A . c . o", "First"))
    desktop.start("play", path, "--watch")
    for step, key in enumerate(["Right", "d", "Right"]):
        desktop.expect(f"step {step} ")
        desktop.keys(key)
    desktop.expect(r"First, level 0 \| step 3 \| Won")
    assert not (desktop.pixels() == RED).all(axis=2).any()

    path.write_text(crates("A . c . o", "First").replace("Object: crate", "Object: crat"))
    desktop.expect(r"First, level 0 \| step 3 .* has a mistake")
    desktop.wait(lambda: (desktop.pixels() == RED).all(axis=2).any())

    path.write_text(crates("o c A", "Second"))
    desktop.expect(r"Second, level 0 \| step 0 \| score 0 \| paused \| gridarena")
    desktop.keys("Left")
    desktop.expect(r"step 1 \| Won")
    desktop.quit()


def test_a_person_harvests_builds_and_attacks_in_microrts(desktop, tmp_path):
    path = tmp_path / "duel.map"
    path.write_text(
        str(drawn("$ . . . . .\n. W B . . .\n. . . . # .\n. . . . # b", "stock 4", "piles 999"))
    )
    layout = Layout.fit(areas(SIZE)[0].size, 6, 4)
    desktop.start("play", path, "human", "passiveAI", "--speed", 16, "--record", tmp_path / "out")

    # The Barracks costs more than there is, so the Worker has to harvest first.
    desktop.click(layout.centre(1, 1))
    desktop.click(layout.centre(0, 0), button=3)
    desktop.expect(r"stock (\d\d+|[7-9]) and")
    corner, opposite = layout.centre(-0.4, -0.4), layout.centre(3, 3)
    desktop.xdotool(*desktop.at(corner), "mousedown", 1, *desktop.at(opposite), "mouseup", 1)
    desktop.keys("k")
    desktop.click(layout.centre(2, 3))
    desktop.wait(lambda: desktop.click(layout.centre(2, 3)) or "1 Barracks" in desktop.title)
    desktop.keys("l")
    desktop.wait(lambda: desktop.keys("f") or "1 Light" in desktop.title)
    desktop.click(layout.centre(5, 3), button=3)
    desktop.expect("human wins")
    desktop.quit()

    playback = open_replay(tmp_path / "out" / "game0-episode0-win.replay")
    playback.seek(playback.stop)
    units = {unit.type: (unit.x, unit.y) for unit in playback.position().units}
    assert (units["Barracks"], units["Light"]) == ((2, 3), (5, 2))


def test_a_replay_seeks_backwards(desktop, samples):
    desktop.start("replay", samples / "microrts-v1.replay", "--start", 262, "--paused")
    track = seek_track(areas(SIZE)[2])
    desktop.xdotool(*desktop.at(track.center))
    desktop.expect("tick 262 ")
    before = desktop.pixels()

    desktop.keys("End")
    desktop.expect("tick 487 ")
    assert (desktop.pixels() != before).any()
    desktop.click(track.center)
    desktop.expect("tick 262 ")
    desktop.wait(lambda: (desktop.pixels() == before).all())
    desktop.keys("Left", "comma")
    desktop.expect("tick 201 ")

    desktop.xdotool("windowsize", desktop.window, 700, 500)
    smaller = seek_track(areas((700, 500))[2])
    desktop.wait(lambda: desktop.click(smaller.midleft) or "tick 37 " in desktop.title)
    desktop.quit()


def test_a_paused_window_paints_only_when_something_happens(desktop, samples, tmp_path):
    log = tmp_path / "frames"
    script = f"""if True:
        import sys
        from gridarena._cli import main
        from gridarena._viewer import window
        log, frame, sleep = open({str(log)!r}, "ab", 0), window.Viewer.frame, window.time.sleep
        window.Viewer.frame = lambda *arguments: log.write(b"f") and frame(*arguments)
        window.time.sleep = lambda seconds: log.write(b".") and sleep(seconds)
        sys.exit(main(["replay", {str(samples / "microrts-v1.replay")!r}, "--paused"]))
    """
    desktop.start(script, command=[sys.executable, "-c"])
    for tick in (37, 38):
        desktop.expect(f"tick {tick} ")
        desktop.wait(lambda: log.read_bytes().endswith(b"." * 10))
        desktop.keys("period")
    desktop.quit()


def test_a_key_that_is_let_go_during_a_slow_step_counts_once(desktop, samples, tmp_path):
    began, released = tmp_path / "began", tmp_path / "released"
    script = f"""if True:
        import os, sys, time
        from gridarena._cli import main
        from gridarena._viewer.playback import Playback
        def slow_step(playback, step=Playback.step):
            open({str(began)!r}, "w").close()
            while not os.path.exists({str(released)!r}):
                time.sleep(0.5)  # Long enough for a key to repeat.
            step(playback)
        Playback.step = slow_step
        sys.exit(main(["replay", {str(samples / "microrts-v1.replay")!r}, "--paused"]))
    """
    desktop.start(script, command=[sys.executable, "-c"])
    desktop.expect("tick 37 ")
    desktop.xdotool("keydown", "period")
    desktop.wait(began.exists)
    desktop.xdotool("keyup", "period")
    released.touch()
    desktop.keys("Right")
    assert desktop.expect(r"tick (9\d|1\d\d) ")[1] == "98"
    desktop.quit()


def test_the_human_render_mode_fills_a_resizable_window(desktop):
    script = """if True:
        import gymnasium as gym
        env = gym.make("gym_microrts:MicroRTS-v0", render_mode="human")
        env.reset()
        while True:
            env.render()
    """

    def drawn_width():
        return desktop.pixels().any(axis=(0, 2)).sum()

    desktop.start(script, command=[sys.executable, "-c"])
    desktop.wait(lambda: drawn_width() == 640)
    desktop.xdotool("windowsize", desktop.window, 300, 300)
    desktop.wait(lambda: drawn_width() == 300)


def test_without_a_display_the_command_says_what_to_do(samples):
    command = [*GRIDARENA, "replay", samples / "microrts-v1.replay"]
    done = subprocess.run(command, env=NO_DISPLAY, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1
    assert "there is no display. Without a display, write a file: add --out" in done.stderr
