"""`gridarena play --watch` follows a file as it is edited."""

from door import DOOR
from person import Person
from PIL import Image

from gridarena._viewer import playing
from griddly_lite._language.catalogue import bundled


def test_a_reload_keeps_an_observer_only_if_it_was_chosen(tmp_path):
    path, text = tmp_path / "game.yaml", bundled()["crates"].read_text()
    path.write_text(
        "Environment: {Levels: [a]}\nObjects: [{Name: a, MapCharacter: a}]\nActions: [{Name: move}]"
    )
    person = Person(path, "--watch")
    styles = [person.viewer.scene.style]
    path.write_text(text)
    for keys in ([], ["o"]):
        person.types(*keys)
        chosen = person.viewer.scene.style
        person.viewer.reload()
        styles.append(person.viewer.scene.style)
    assert styles == ["Block2D", "Sprite2D", chosen]
    assert chosen != "Sprite2D"


def test_watching_can_begin_with_a_broken_file(tmp_path):
    path = tmp_path / "game.yaml"
    path.write_text("Objects: [")
    person = Person(path, "--watch")
    person.types("f5", "]", "v", "f1", "right")
    assert (person.viewer.game, "game.yaml:2" in person.viewer.message.text) == (None, True)
    path.write_text(bundled()["crates"].read_text())
    person.viewer.reload()
    assert (person.viewer.message, person.viewer.game.levels) == (None, 5)


def test_a_reload_moves_on_from_a_level_that_is_gone(tmp_path):
    path = tmp_path / "game.yaml"
    rest = "Objects: [{Name: a, MapCharacter: a}]\nActions: [{Name: move}]"
    path.write_text(f"Environment: {{Levels: [a, a, a]}}\n{rest}")
    person = Person(path, "--watch", "--level", 2)
    path.write_text(f"Environment: {{Levels: [a, a]}}\n{rest}")
    person.viewer.reload()
    assert (person.viewer.game.level, person.viewer.game.levels) == (1, 2)


def test_watching_notices_images_that_appear_or_change(tmp_path, monkeypatch):
    monkeypatch.setattr(playing, "_POLL_SECONDS", 0)
    (path := tmp_path / "door.yaml").write_text(DOOR)
    person = Person(path, "--watch", "--observer", "Sprite2D")
    assert not person.viewer.poll()
    for side, colour in [(8, (255, 0, 0)), (64, (0, 0, 255))]:
        Image.new("RGB", (side, side), colour).save(tmp_path / "door.png")
        person.does()
        assert person.screen.get_at(person.place((2, 0)))[:3] == colour
