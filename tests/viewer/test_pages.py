"""Replays as web pages, in a real browser."""

import re
import shutil

import gymnasium as gym
import numpy as np
import pytest
from browser import Browser

import gridarena
from gridarena._viewer import tiles
from gridarena._viewer.clip import open_clip
from gridarena._viewer.paint import pixels_of, pygame
from griddly_lite._language.catalogue import bundled

CLOCK = "document.getElementById('clock').textContent"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if program is None:
        pytest.skip("needs a browser: apt install chromium")
    browser = Browser(program, tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


def time_in(browser, **context):
    browser.wait(lambda: " of " in browser.value(CLOCK, **context))
    return int(browser.value(CLOCK, **context).split()[1])


def picture_of(path, time, **options):
    with open_clip(path, start=time, **options) as clip:
        clip.scene.paint(surface := pygame.Surface(clip.scene.shape(clip.size)), 0)
    return pixels_of(surface)


def test_a_page_steps_and_seeks_to_the_pictures_of_the_window(browser, cli, samples, tmp_path):
    replay, page = samples / "microrts-v1.replay", tmp_path / "game.html"
    assert cli("replay", replay, "--out", page, "--paused", "--size", 320)[0] == 0
    browser.open(page)
    assert time_in(browser) == 37
    for action, argument, time in [
        (browser.click, "#on", 38),
        (browser.press, "End", 487),
        (browser.press, ".", 487),
        (browser.click, "#seek", 262),
        (browser.press, "ArrowLeft", 202),
        (browser.click, "#back", 201),
        (browser.press, "Home", 37),
    ]:
        action(argument)
        assert time_in(browser) == time
        np.testing.assert_array_equal(browser.canvas(), picture_of(replay, time, size=320))
    assert browser.complaints() == []


def test_a_page_plays_at_the_chosen_speed_and_pauses(browser, cli, samples, tmp_path):
    replay, page = samples / "grid-v1.replay", tmp_path / "game.html"
    cli("replay", replay, "--out", page, "--paused", "--speed", 0.5, "--view", 1)
    browser.open(page)
    start = time_in(browser)
    # The test gives the frames, so that it does not depend on this machine's speed.
    browser.value("""
        let waiting, moment = 0;
        requestAnimationFrame = callback => { waiting = callback; };
        cancelAnimationFrame = () => { waiting = null; };
        function pass(frames) {
          while (waiting && frames--) {
            const callback = waiting;
            waiting = null;
            callback(moment += 125);
          }
          return !!waiting;
        }""")
    seen = []
    for keys, frames in [(" ", 9), ("+", 4), (" ", 9), ("- ", 5)]:
        browser.press(*keys)
        seen.append((browser.value(f"pass({frames})"), time_in(browser) - start))
    assert seen == [(True, 4), (True, 8), (False, 8), (True, 10)]
    np.testing.assert_array_equal(browser.canvas(), picture_of(replay, start + 10, view=1))
    assert not browser.value("pass(1000)")
    assert re.fullmatch(r"step (\d+) of \1", browser.value(CLOCK))


def test_replays_in_one_notebook_keep_apart(browser, samples, tmp_path):
    playing = gridarena.show_replay(samples / "grid-v1.replay", size=200, speed=16)
    paused = gridarena.show_replay(samples / "microrts-v1.replay", start=480, size=200, paused=True)
    notebook = tmp_path / "notebook.html"
    cells = "".join(one._repr_html_() for one in (playing, paused, paused))
    notebook.write_text(f"<meta charset=utf-8><link rel=icon href=data:,>{cells}", "utf-8")
    browser.open(notebook)
    frames = browser.frames()
    browser.wait(lambda: time_in(browser, **frames[0]) == playing.times[-1])
    time_in(browser, **frames[2])
    browser.value("document.getElementById('on').click()", **frames[2])
    assert [time_in(browser, **frame) for frame in frames[1:]] == [480, 481]
    assert browser.complaints() == []


def test_names_stay_text(browser, tmp_path):
    name = "\"'><img src=x onerror=alert(1)>&amp;$data<!--<script>µ"
    text = bundled()["crates"].read_text().replace("Name: Crates", "Name: </script><img src=y>")
    (tmp_path / "game.yaml").write_text(text)
    env = gym.make("griddly_lite:GridGame-v0", game=tmp_path / "game.yaml", record=tmp_path)
    env.reset()
    env.step(1)
    env.close()
    replay = next(tmp_path.glob("*.replay")).rename(tmp_path / name)
    notebook = tmp_path / "notebook.html"
    cell = gridarena.show_replay(replay, size=128)._repr_html_()
    notebook.write_text(f"<meta charset=utf-8><link rel=icon href=data:,>{cell}", "utf-8")
    browser.open(notebook)
    (frame,) = browser.frames()
    browser.wait(lambda: time_in(browser, **frame) == 1)
    shown = "[document.title, document.getElementById('name').textContent, document.images.length]"
    assert browser.value(shown, **frame) == [name, name, 0]
    assert browser.value("[document.body.firstChild.title, document.images.length]") == [name, 0]


@pytest.mark.parametrize(
    ("limit", "value"), [("_MOST_FRAMES", 20), ("_MOST_ATLAS_PIXELS", 1), ("_MOST_CHANGES", 600)]
)
def test_a_replay_over_a_limit_keeps_its_ends_and_says_what_it_left_out(
    limit, value, browser, cli, samples, tmp_path, monkeypatch
):
    monkeypatch.setattr(tiles, limit, value)
    replay, page = samples / "microrts-v1.replay", tmp_path / "game.html"
    _, said, _ = cli("replay", replay, "--out", page, "--paused", "--size", 128)
    stride = int(re.search(r"one tick in (\d+)", said)[1])
    assert stride > 1
    browser.open(page)
    assert time_in(browser) == 37
    for key, time in [(".", 37 + stride), ("End", 487)]:
        browser.press(key)
        assert time_in(browser) == time
        np.testing.assert_array_equal(browser.canvas(), picture_of(replay, time, size=128))


def test_a_page_has_every_tick_in_under_a_megabyte(samples):
    page = gridarena.show_replay(samples / "microrts-v1.replay")
    assert page.times == list(range(37, 488))
    assert len(page.html) < 1_000_000


@pytest.mark.parametrize(
    ("path", "options", "expected"),
    [
        (3, {}, "path of a replay"),
        ("missing.replay", {}, "cannot be read"),
        ("grid-v1.replay", {"view": 7}, "global, 0, 1"),
        ("grid-v1.replay", {"size": 5}, "from 128"),
    ],
)
def test_bad_arguments_are_named(path, options, expected, samples, monkeypatch):
    monkeypatch.chdir(samples)
    with pytest.raises(gridarena.Error, match=expected):
        gridarena.show_replay(path, **options)
