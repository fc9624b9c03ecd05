"""`gridarena play --solve` searches for a win, and shows it."""

from person import Person

from gridarena._viewer.live import GameRequest
from gridarena._viewer.playback import open_replay
from griddly_lite._language.catalogue import bundled
from griddly_lite._viewing.live import open_game


def after_the_search(person):
    while person.does() or person.viewer._search is not None:
        person.viewer._search[1].exception()
    return person.viewer.message


def test_solving_shows_each_levels_win_until_the_person_takes_over(tmp_path):
    person = Person("crates", "--solve", "--record", tmp_path)
    for key in ("]", "f2"):
        assert (after_the_search(person), person.viewer.paused) == (None, False)
        person.waits(200)
        assert "| Won |" in person.viewer.title
        person.types(key)
    person.types("right")
    assert person.viewer.title.startswith("Crates, level 1 | step 1 | score 0 | paused")
    assert [open_replay(path).names for path in tmp_path.glob("*win*")] == [["solve"]] * 2


def test_a_search_is_for_the_file_as_it_was_last_saved(tmp_path):
    head, _, rest = bundled()["crates"].read_text().partition("  Levels:\n")
    path = tmp_path / "game.yaml"
    path.write_text(f"{head}  Levels:\n    - A c o\n{rest}")
    person = Person(path, "--watch")
    person.types("f2")
    path.write_text(f"{head}  Levels:\n    - c A o\n{rest}")
    person.viewer.reload()
    assert "No win exists" in after_the_search(person).text
    assert person.viewer.controls is not None


def test_a_generated_level_is_solved_as_it_was_dealt():
    def generator(random):
        return "A " + ". " * random.integers(20) + "c o"

    game = open_game(GameRequest("crates", [], generator), None)
    solved = game.find_win()()
    assert solved._batch.describe(0) == game._batch.describe(0)
    while not solved.ended:
        solved.step()
    assert solved.make_scene().summary() == "Won"
