"""Where a game's images come from, and what happens when one is unusable."""

import os
import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from scenes import BLUE, GREEN, GREY, RED, Scene
from tiny_games import game_text, make_vec

import gridarena_agents
from griddly_lite import GameFileError, GameFileWarning
from griddly_lite._drawing.embedding import embedded_images, with_images
from griddly_lite._drawing.looks import portable_text
from griddly_lite._language.catalogue import find_game

pytestmark = pytest.mark.filterwarnings("ignore:.*draws plain shapes")
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def png_header(width, height):
    def chunk(content):
        size, crc = struct.pack(">I", len(content) - 4), struct.pack(">I", zlib.crc32(content))
        return size + content + crc

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(bytes(1000)))


def huge_file(path):
    with path.open("wb") as file:
        file.truncate(1 << 30)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "is not found"),
        pytest.param(lambda path: path.symlink_to(path), "is not found", marks=posix),
        (lambda path: path.mkdir(), "no regular file"),
        pytest.param(lambda path: os.mkfifo(path), "no regular file", marks=posix),
        pytest.param(lambda path: path.symlink_to(os.devnull), "no regular file", marks=posix),
        (lambda path: path.touch(), "is empty"),
        (huge_file, "too large"),
        (lambda path: path.write_text("%!PS-Adobe-3.0 EPSF-3.0\n"), "no image"),
        (lambda path: path.write_bytes(png_header(64, 64)), "is damaged"),
        (lambda path: path.write_bytes(png_header(5000, 5000)), "too many pixels"),
        (lambda path: path.write_bytes(png_header(2**30, 2**30)), "too many pixels"),
    ],
)
def test_an_unusable_image_is_named_and_its_block_is_drawn_instead(tmp_path, make, cause):
    make(tmp_path / "bad.png")
    looks = "{Observers: {Sprite2D: {Image: bad.png}, Block2D: {Color: [0, 1, 0]}}}"
    text = game_text(level="A", objects={"hero": looks})
    with pytest.warns(GameFileWarning) as caught:
        envs = make_vec(1, game=text, observer="Sprite2D", tile_size=1)
    line = text.splitlines().index("      Image: bad.png") + 1
    assert str(caught[0].message).startswith(f'<game>:{line}:14: warning: the image "bad.png"')
    assert cause in str(caught[0].message)
    assert envs.reset()[0].ravel().tolist() == [*GREEN]


@pytest.mark.parametrize("name", ['"a\\0b"', "x" * 5000, '""', "~nobody/a.png"])
def test_a_name_that_is_no_path_is_only_a_warning(name):
    options = f"ResourceConfig: {{ImagePath: {name}}}"
    with pytest.warns(GameFileWarning) as caught:
        scene = Scene("Sprite2D", "A", options, hero=f"{{Image: {name}}}")
    assert any("the image" in str(one.message) for one in caught)
    assert scene.views.any()


def test_check_and_strict_refuse_a_missing_image(tmp_path, cli):
    path = tmp_path / "game.yaml"
    path.write_text(game_text(objects={"hero": "{Observers: {Sprite2D: {Image: gone.png}}}"}))
    status, _, errors = cli("check", path)
    assert (status, '"gone.png" is not found' in errors) == (1, True)
    with pytest.raises(GameFileError, match=r"gone\.png"):
        make_vec(game=path, observer="Sprite2D", strict=True)


def test_images_come_from_image_path_then_from_beside_the_game_then_from_ours(tmp_path):
    looks = {"hero": "one.png", "box": "two.png", "coin": "art\\coin.png", "mat": "two.png"}
    (tmp_path / "game" / "own").mkdir(parents=True)
    for name, colour in {"own/one.png": RED, "one.png": GREY, "two.png": GREEN}.items():
        Image.new("RGB", (1, 1), colour).save(tmp_path / "game" / name)
    text = game_text(
        level="A b c",
        objects={n: f"{{Observers: {{Sprite2D: {{Image: {one}}}}}}}" for n, one in looks.items()},
        Observers="{Sprite2D: {ResourceConfig: {ImagePath: own}}}",
    )
    (tmp_path / "game" / "game.yaml").write_text(text)
    view = make_vec(1, game="game/game.yaml", observer="Sprite2D", strict=True).reset()[0][0]
    hero, box, (red, _, blue) = view[:, 12::24, 12].T.tolist()
    assert (hero, box, red > 200 > blue) == ([*RED], [*GREEN], True)


@pytest.mark.filterwarnings("error:.*the image")
def test_runs_and_replays_keep_the_authors_images_and_no_other_file(tmp_path, cli):
    looks = {"hero": "mine.png", "coin": "art/coin.png"}
    objects = {
        name: f"{{Observers: {{Sprite2D: {{Image: {one}}}}}}}" for name, one in looks.items()
    }
    (tmp_path / "game").mkdir()
    (path := tmp_path / "game" / "game.yaml").write_text(game_text(level="A c", objects=objects))
    (image := tmp_path / "game" / "mine.png").write_text("a secret")
    assert portable_text(find_game(path)) == path.read_text()
    Image.new("RGB", (8, 8), BLUE).save(image)
    flags = "--observer=Sprite2D --steps=8 --num-envs=2 --rollout-steps=4 --max-steps=2 --threads=1"
    assert cli("train", path, "--out", "run", "--eval-games=0", *flags.split())[0] == 0
    envs = make_vec(1, game=path, max_steps=1, record="replays")
    envs.reset()
    envs.step([0])
    envs.close()
    image.unlink()

    options = gridarena_agents.load("run").env_kwargs
    assert options["game"].count("# gridarena image") == 1
    assert make_vec(1, **options).reset()[0][0, :, 4, 4].tolist() == [*BLUE]
    assert cli("replay", next((tmp_path / "replays").iterdir()), "--out", "end.png")[0] == 0
    assert (np.array(Image.open("end.png").convert("RGB")) == BLUE).all(axis=2).sum() > 100


def test_large_images_are_kept_whole_or_refused():
    large = bytes(7 << 20)
    assert embedded_images(with_images("game\n", {"key": large})) == {"key": large}
    with pytest.raises(ValueError, match="28 MiB"):
        with_images("game\n", dict.fromkeys("abcd", large))
