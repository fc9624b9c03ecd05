"""The pages and pictures that scripts write are current, and the tutorial's games are sound."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

DOCS = Path(__file__).parents[2] / "docs"


def test_the_gallery_is_current_and_every_picture_of_a_page_exists():
    script = runpy.run_path(str(DOCS.with_name("tools") / "make_gallery.py"))
    assert script["page"]() == script["PAGE"].read_text(encoding="utf-8")
    pages = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    shown = set(re.findall(r'src="gallery/([^"]+)"', pages))
    assert shown == {path.name for path in (DOCS / "gallery").iterdir()}


def test_the_sprites_come_from_the_script(monkeypatch):
    monkeypatch.syspath_prepend(DOCS.with_name("tools"))
    script = runpy.run_path(str(DOCS.with_name("tools") / "make_art.py"))
    folder, sprites = script["FOLDER"], script["SPRITES"]
    assert {folder / f"{name}.png" for name in sprites} == set(folder.rglob("*.png"))
    for name in "coin", "iso/keep":
        stored = Image.open(folder / f"{name}.png").convert("RGBA")
        drawn, stored = (np.asarray(one.convert("RGBa"), int) for one in (sprites[name](), stored))
        assert np.abs(drawn - stored).mean() < 1


@pytest.mark.parametrize("number", [0, 1])
def test_check_says_what_the_tutorial_says(number, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    text = re.findall(r"^```yaml\n(.*?)^```", page, re.M | re.S)[number]
    Path("orchard.yaml").write_text(text, encoding="utf-8")
    status, output, _ = cli("check", "orchard.yaml")
    assert status == 0
    if number == 0:
        Path("orchard.yaml").write_text(text.replace("Object: berry", "Object: bery"), "utf-8")
        assert output in page
        assert 'bery"' in (errors := cli("check", "orchard.yaml")[2])
        assert errors in page
