"""Each rule of the image observers, on a tiny game whose images the test makes."""

import numpy as np
import pytest
from PIL import Image
from scenes import BLACK, BLUE, GREEN, GREY, RED, Scene
from tiny_games import DOWN, LEFT, RIGHT, UP, WALK, game_text, hero_does, make_vec

from griddly_lite import GameFileWarning, GymWrapper
from griddly_lite.RenderTools import RenderToFile

pytestmark = pytest.mark.filterwarnings("ignore:.*draws plain shapes")

FIRST, SECOND = (86, 180, 233), (230, 159, 0)
TURN = hero_does("rot: _dir", "[_empty, _boundary, box, coin]")
TRACKING = "TrackAvatar: true, RotateWithAvatar: true, Width: 3, Height: 3"


@pytest.fixture(autouse=True)
def _images(tmp_path, monkeypatch):
    """Plain ones; `nose`, red with a green top edge; and `shade0` to `shade15`, also as a strip."""
    monkeypatch.chdir(tmp_path)
    for name, colour in {"red": RED, "green": GREEN, "blue": BLUE, "grey": GREY}.items():
        Image.new("RGB", (8, 8), colour).save(f"{name}.png")
    Image.new("RGBA", (8, 8), (*RED, 102)).save("veil.png")
    nose = Image.new("RGB", (8, 8), RED)
    nose.paste(GREEN, (0, 0, 8, 2))
    nose.save("nose.png")
    strip = Image.new("RGB", (128, 8))
    for number in range(16):
        strip.paste((number, 200, 0), (8 * number, 0, 8 * number + 8, 8))
        Image.new("RGB", (8, 8), (number, 200, 0)).save(f"shade{number}.png")
    strip.save("strip.png")


@pytest.mark.parametrize(
    ("shape", "area"),
    [("square", 1), ("triangle", 0.5), ("circle", 0.785), ("pentagon", 0.594), ("hexagon", 0.65)],
)
@pytest.mark.parametrize("scale", [0, 0.5, 1])
def test_a_block_has_its_shape_colour_and_scale(shape, area, scale):
    look = f"{{Shape: {shape}, Color: [1, 0, 0], Scale: {scale}}}"
    scene = Scene("Block2D", "A", "TileSize: 40, BackgroundColor: [0, 0, 1]", hero=look)
    red, green, blue = scene.views[0].mean(axis=(1, 2)) / 255
    assert (red, green, blue) == pytest.approx((area * scale**2, 0, 1 - red), abs=0.01)


def test_tiles_need_not_be_square_and_tile_size_keeps_their_proportions():
    scene = Scene("Block2D", "A . . | . . .", "TileSize: [4, 6]", hero="{}")
    assert scene.views.shape == (1, 3, 12, 12)
    assert np.argwhere(scene.views[0, 0]).max(axis=0).tolist() == [3, 5]
    envs = make_vec(game=scene.text, observer="Block2D", tile_size=8)
    assert envs.single_observation_space.shape == envs.reset()[0].shape[1:] == (3, 24, 24)


def test_higher_layers_are_blended_over_lower_ones_and_the_background():
    looks = {"hero": "{Image: veil.png}", "mat": "{Image: green.png}", "box": "{Image: grey.png}"}
    scene = Scene("Sprite2D", "A/m . m m/b", "BackgroundTile: blue.png", **looks)
    assert scene.cells() == [[(102, 153, 0), BLUE, GREEN, GREY]]
    assert scene.play(RIGHT).cells() == [[GREEN, (102, 0, 153), GREEN, GREY]]


def test_a_large_sprite_covers_its_neighbours_and_leaves_no_trace():
    scene = Scene(
        "Sprite2D", "b A . . b", hero="{Image: red.png, Scale: 3}", box="{Image: grey.png}"
    )
    assert scene.cells() == [[RED, RED, RED, BLACK, GREY]]
    assert scene.play(RIGHT, RIGHT).cells() == [[GREY, BLACK, RED, RED, RED]]


@pytest.mark.parametrize("images", ["strip.png", [f"shade{n}.png" for n in range(16)]])
def test_wall_16_adds_left_1_right_2_up_4_and_down_8(images):
    look = f"{{Image: {images}, TilingMode: WALL_16}}"
    knock = hero_does("", "box", then="remove: true")
    scene = Scene("Sprite2D", "c b . | b b b | . b A", "", knock, box=look)

    def shades():
        return [red for row in scene.cells() for red, green, _ in row if green == 200]

    assert shades() == [8, 2, 15, 1, 4]
    scene.play(UP)
    assert shades() == [8, 2, 13, 4]


def test_wall_2_asks_only_for_the_cell_below():
    scene = Scene("Sprite2D", "b b | b A", box="{Image: [red.png, green.png], TilingMode: WALL_2}")
    assert [scene.cells()[y][x] for x, y in [(0, 0), (1, 0), (0, 1)]] == [GREEN, RED, RED]


def test_set_tile_chooses_from_the_list_and_stops_at_its_ends():
    looks = "[Image: red.png, Image: green.png, Image: blue.png]"
    counting = hero_does("incr: n, set_tile: n") + "," + hero_does("set_tile: -4", "_boundary")
    scene = Scene("Sprite2D", "A .", "", counting, hero=looks)
    seen = [scene.play(action).cells()[0][0] for action in (0, RIGHT, RIGHT, RIGHT, UP)]
    assert seen == [RED, GREEN, BLUE, BLUE, RED]


def test_an_object_is_turned_by_its_facing():
    scene = Scene(
        "Sprite2D", "A b[L] .", "", TURN, hero="{Image: nose.png}", box="{Image: nose.png}"
    )
    seen = [scene.play(action).nose(0, 0) for action in (0, RIGHT, DOWN, LEFT, UP)]
    assert (seen, scene.nose(1, 0)) == (["up", "right", "down", "left", "up"], "left")


def test_rotate_avatar_image_false_holds_only_the_avatar_upright():
    noses = {"hero": "{Image: nose.png}", "box": "{Image: nose.png}"}
    scene = Scene("Sprite2D", "A[R] b[R] .", "RotateAvatarImage: false", **noses)
    assert (scene.nose(0, 0), scene.nose(1, 0)) == ("up", "right")


def test_a_turning_view_turns_objects_but_keeps_walls_upright():
    noses = {"hero": "{Image: nose.png}", "coin": "{Image: nose.png}"}
    walls = "{Image: strip.png, TilingMode: WALL_16}"
    scene = Scene("Sprite2D", "b b . | . A c | . . .", TRACKING, TURN, box=walls, **noses)
    scene.play(RIGHT)
    assert (scene.nose(1, 1), scene.nose(1, 0)) == ("up", "left")
    assert [row[0] for row in scene.cells()] == [BLACK, (8, 200, 0), (4, 200, 0)]


@pytest.mark.parametrize(
    "window",
    [
        TRACKING,
        "TrackAvatar: true, RotateWithAvatar: true, Width: 5, Height: 5, OffsetX: 1, OffsetY: 2",
        "TrackAvatar: true, RotateWithAvatar: true, Width: 4, Height: 6",
        "TrackAvatar: true, Width: 5, Height: 3, OffsetX: -1",
        "Width: 3, Height: 2, OffsetX: 1, OffsetY: -1",
    ],
)
def test_a_window_shows_the_cells_that_the_vector_observer_shows(window):
    colours = {"box": "[1, 0, 0]", "coin": "[0, 1, 0]", "hero": "[0, 0, 1]"}
    text = game_text(
        hero_does("rot: _dir, mov: _dest"),
        "b . . c . | . c A . . | . . . . b | c . b . .",
        objects={
            name: f"{{Observers: {{Block2D: {{Color: {c}}}}}}}" for name, c in colours.items()
        },
        Player=f"{{AvatarObject: hero, Observer: {{{window}}}}}",
    )
    vectors, images = (
        make_vec(8, game=text),
        make_vec(8, game=text, observer="Block2D", tile_size=1),
    )
    vectors.reset(seed=0), images.reset(seed=0)
    for _ in range(20):
        actions = vectors.sample_actions()
        assert np.array_equal(images.step(actions)[0], 255 * vectors.step(actions)[0][:, :3])


@pytest.mark.parametrize(("padding", "outside"), [("", BLUE), (", PaddingTile: grey.png", GREY)])
def test_outside_the_level_lies_the_padding_or_else_the_background(padding, outside):
    options = f"{TRACKING}, BackgroundTile: blue.png{padding}"
    scene = Scene("Sprite2D", "A .", options, hero="{Image: red.png}")
    assert scene.cells() == [[outside] * 3, [outside, RED, BLUE], [outside] * 3]


def test_levels_of_different_sizes_share_a_shape_and_frames_centre_them():
    text = Scene("Block2D", "A", hero="{Color: [1, 0, 0]}").text
    levels = ["A", ". . .\n. . .\n. . A\n"]
    envs = make_vec(16, game=text, level=levels, observer="Block2D", render_mode="rgb_array")
    views, _ = envs.reset(seed=0)
    corners = [
        (np.argwhere(view[0])[0].tolist(), np.argwhere(frame[..., 0])[0].tolist())
        for view, frame in zip(views, envs.render(), strict=True)
    ]
    assert sorted({(*a, *b) for a, b in corners}) == [(0, 0, 64, 64), (16, 16, 128, 128)]


def test_every_player_sees_itself_in_the_first_colour():
    scene = Scene("Block2D", "A1 A2 b", players="Count: 2", hero="{Color: PLAYER}")
    assert [scene.cells(view)[0][:2] for view in (0, 1)] == [[FIRST, SECOND], [SECOND, FIRST]]
    assert scene.frame().pixels[32, [32, 96]].tolist() == [[*FIRST], [*SECOND]]


@pytest.mark.parametrize(("option", "rim"), [("", BLUE), ("HighlightPlayers: false", BLACK)])
def test_owners_are_outlined_in_the_games_colours(option, rim):
    look, players = "{Image: red.png, Scale: 0.5}", "Count: 2, Colors: [[0, 1, 0], [0, 0, 1]]"
    scene = Scene("Sprite2D", "A1 A2 b", option, players=players, hero=look, box=look)
    assert [scene.at(x, 4) for x in (8, 9, 10, 17, 18)] == [BLACK, rim, RED, BLACK, RED]


def test_a_sprite_that_fills_its_tile_is_outlined_within_it():
    scene = Scene("Sprite2D", "A1 A2", players="Count: 2", hero="{Image: red.png}")
    assert [scene.at(x, 4) for x in (6, 7, 8, 9)] == [RED, FIRST, SECOND, RED]


def test_a_named_observer_has_looks_and_options_of_its_own():
    text = game_text(
        level="A",
        objects={"hero": "{Observers: {Block2D: {Color: [1, 0, 0]}, Small: {Color: [0, 1, 0]}}}"},
        Observers="{Small: {Type: BLOCK_2D, TileSize: 1}}",
    )
    assert make_vec(1, game=text, observer="Small").reset()[0].ravel().tolist() == [*GREEN]


ISOMETRIC = "TileSize: [8, 8], IsoTileHeight: 4"


def test_isometric_tiles_step_diagonally():
    def corner(level, look=""):
        scene = Scene("Isometric", level, ISOMETRIC, hero=f"{{Image: red.png{look}}}")
        assert scene.views.shape == (1, 3, (3 + 2) * 4, (3 + 2) * 2 + 8)
        return np.argwhere(scene.views[0, 0] == 255).max(axis=0).tolist()

    assert corner("A . . | . . .") == [11, 7]
    assert corner(". . A | . . .") == [19, 11]
    assert corner(". . . | A . .") == [7, 9]
    assert corner(". . . | A . .", look=", Offset: [1, 3]") == [8, 12]


def test_the_isometric_floor_lies_its_depth_above_the_bottom_of_the_tile():
    frame = Scene("Isometric", "A", f"{ISOMETRIC}, IsoTileDepth: 1").frame(size=(8, 99))
    assert frame.outline(0, 0) == [(4, 3), (8, 5), (4, 7), (0, 5)]


def test_an_isometric_floor_takes_the_place_of_the_background():
    mat = "{Image: veil.png, TilingMode: ISO_FLOOR}"
    scene = Scene("Isometric", "A . m", f"{ISOMETRIC}, BackgroundTile: blue.png", mat=mat)
    assert (scene.at(15, 11), scene.at(4, 9)) == ((102, 0, 0), BLUE)


@pytest.mark.parametrize(("mode", "overlap"), [("NONE", GREEN), ("ISO_FLOOR", RED)])
def test_what_is_in_front_hides_what_is_behind_unless_it_is_floor(mode, overlap):
    mat = f"{{Image: green.png, TilingMode: {mode}}}"
    assert (
        Scene("Isometric", "A m", ISOMETRIC, hero="{Image: red.png}", mat=mat).at(6, 4) == overlap
    )


@pytest.mark.parametrize("kind", ["Block2D", "Isometric"])
@pytest.mark.parametrize("turn", [UP, RIGHT, DOWN, LEFT])
@pytest.mark.parametrize("player", [0, 1])
def test_a_frame_fits_its_box_and_maps_cells_to_pixels_and_back(kind, turn, player):
    scene = Scene(kind, ". . . . | . A . . | . . m .", TRACKING, TURN)
    frame = scene.play(turn).frame(player=player, size=(200, 150))
    height, width, _ = frame.pixels.shape
    assert 0.85 < max(width / 200, height / 150) <= 1
    outlines = {(x, y): frame.outline(x, y) for x in range(-1, 5) for y in range(-1, 4)}
    middles = {cell: np.mean(one, axis=0).astype(int) for cell, one in outlines.items() if one}
    assert set(middles) == {(x, y) for x in range(3 if player else 4) for y in range(3)}
    assert all(frame.cell_at(*middle) == cell for cell, middle in middles.items())
    assert {cell for cell, (x, y) in middles.items() if frame.pixels[y, x].max() > 54} == {
        (1, 1),
        (2, 2),
    }
    assert frame.cell_at(-1, -1) is None


@pytest.mark.parametrize(
    ("mode", "seen", "unseen"),
    [
        ("NONE", RED, RED),
        ("DARKEN", RED, (170, 0, 0)),
        ("GRAYSCALE", RED, (85, 85, 85)),
        ("REMOVE", RED, BLACK),
        ("HIGHLIGHT", (192, 0, 63), RED),
    ],
)
def test_the_global_view_can_mark_what_avatars_see(mode, seen, unseen):
    shader = f"Shader: {{ObserverAvatarMode: {mode}, ObserverAvatarHighlightColor: [0, 0, 1]}}"
    scene = Scene("Sprite2D", "A b b", f"{TRACKING}, {shader}", box="{Image: red.png}")
    assert scene.frame().pixels[32, [96, 160]].tolist() == [[*seen], [*unseen]]
    assert scene.cells()[1][2] == RED


@pytest.mark.parametrize("kind", ["Block2D", "Sprite2D", "Isometric"])
def test_a_game_without_looks_gets_a_warning_and_a_different_picture_for_each_type(kind):
    rules = f"{WALK}, {hero_does('', '[coin, mat]')}"
    with pytest.warns(GameFileWarning, match='plain shapes for "box", "coin", "hero", "mat"'):
        envs = make_vec(32, game=game_text(rules), level=[f"A {c}" for c in ".bcm"], observer=kind)
    assert len(np.unique(envs.reset(seed=0)[0], axis=0)) == 4


@pytest.mark.parametrize(
    ("level", "look"), [("A" + " ." * 400, "{}"), ("A", "{Scale: 1e9}")], ids=["picture", "sprite"]
)
def test_what_would_take_too_much_memory_is_refused(level, look):
    with pytest.raises(ValueError, match="Use smaller tiles"):
        Scene("Block2D", level, "TileSize: 512", hero=look)


def test_the_old_api_has_griddlys_axes_and_copies():
    text = Scene("Block2D", "A . . | . . .", "TileSize: [4, 6]", hero="{Color: [1, 0, 0]}").text
    env = GymWrapper(
        yaml_string=text, player_observer_type="Block2D", global_observer_type="Block2D"
    )
    first, (second, *_) = env.reset(), env.step(DOWN)
    assert first.shape == env.observation_space.shape == (3, 12, 12)
    assert [np.argwhere(one)[0].tolist() for one in (first, second)] == [[0, 0, 0], [0, 0, 6]]
    assert np.array_equal(env.render("rgb_array", "global"), second.T)
    assert env.get_tile_size() == [4, 6]


def test_render_to_file_writes_the_picture_and_refuses_an_unknown_suffix():
    picture = Scene("Block2D", "A . b").frame().pixels
    RenderToFile().render(picture, "frame.png")
    assert np.array_equal(Image.open("frame.png"), picture)
    with pytest.raises(ValueError, match=r"Use \.png"):
        RenderToFile().render(picture, "frame.pgn")
