"""A person gives orders to µRTS units with mouse and keys."""

import pytest
from person import Person

from scenarios import drawn


@pytest.fixture
def commanding(tmp_path):
    def start(picture, *lines, players=("human", "passiveAI")):
        path = tmp_path / "test.map"
        path.write_text(str(drawn(picture.replace("/", "\n"), *lines)))
        return Person(path, *players)

    return start


def test_units_in_a_box_find_their_way_round_walls_and_gather(commanding):
    person = commanding("LL#...#b/BH#.#.##/....#...")
    person.clicks((0, 0), drag_to=(1, 1))
    person.clicks((6, 2), button=3)
    person.waits(300)
    assert person.board.upper().replace("H", "L") == "..#...#B/B.#.#L##/....#LL."


def test_a_worker_empties_one_pile_after_another(commanding):
    person = commanding("$..$#/.W..#/...B#/####b", "piles 2", "stock 0")
    person.clicks((1, 1))
    person.clicks((0, 0), button=3)
    person.waits(600)
    assert (person.stock, "$" in person.board) == (4, False)


def test_training_waits_for_resources_and_new_units_go_to_the_rally_point(commanding):
    person = commanding("$W..#/.B..#/....#/####b", "stock 0")
    person.clicks((1, 1))
    person.clicks((3, 2), button=3)
    person.types("w", "w")
    person.waits(100)
    assert person.board.count("W") == 1
    person.clicks((1, 0))
    person.clicks((0, 0), button=3)
    person.waits(300)
    assert (person.board.count("W"), person.board.split("/")[2][3]) == (3, "W")


def test_a_builder_goes_back_to_harvesting_until_it_is_stopped(commanding):
    person = commanding("$W..#/.B..#/####b")
    person.clicks((1, 0))
    person.clicks((0, 0), button=3)
    person.types("k")
    person.clicks((1, 1))  # The Base stands there, so it asks again.
    person.clicks((3, 1))
    person.waits(330)
    assert person.board.split("/")[1] == ".B.K#"
    person.types("s")
    person.waits(30)
    stock = person.stock
    person.waits(100)
    assert person.stock == stock > 0


@pytest.mark.parametrize(("keys", "button", "met"), [(["a"], 1, "."), ([], 3, "w")])
def test_an_advance_fights_on_the_way_and_a_move_does_not(keys, button, met, commanding):
    person = commanding("b#........w.../##...........R")
    person.types("f", *keys)
    person.clicks((6, 1), button)
    person.waits(250)
    assert person.board == f"b#........{met}.../##....R......."


def test_two_people_share_the_screen_and_fog_follows_whoever_commands(commanding):
    person = commanding("L........l", players=("human", "human", "--fog"))
    assert person.viewer.scene.report((9, 0)) is None
    person.clicks((0, 0))
    person.clicks((1, 0), button=3)
    person.types("tab")
    assert person.viewer.scene.report((0, 0)) is None
    person.clicks((9, 0))
    person.clicks((7, 0), button=3)
    person.waits(30)
    assert person.board == ".L.....l.."
