"""Fills the marked parts of the manual from the results in docs/figures.

A part lies between `<!-- figures: NAME -->` and `<!-- end -->`, and holds the table of that
benchmark. With `NAME headline` it holds one sentence.
"""

import json
import re
from pathlib import Path
from typing import Any

from catalogue import PUBLISHED, ROOT, load

PART = re.compile(r"(<!-- figures: (\S+)( headline)? -->).*?(<!-- end -->)", re.DOTALL)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def section(name: str, record: dict[str, Any]) -> str:
    table = load(name).table(record["results"])
    return f"{table}\n\nMeasured on {record['hardware']}. To repeat: `make figures ARGS={name}`"


def filled(text: str) -> str:
    def part(found: re.Match[str]) -> str:
        start, name, is_headline, end = found.groups()
        file = PUBLISHED / f"{name}.json"
        if not file.exists():
            return found[0]
        record = json.loads(file.read_bytes())
        if is_headline:
            return start + load(name).headline(record["results"], record["hardware"]) + end
        return f"{start}\n{section(name, record)}\n{end}"

    return PART.sub(part, text)


def fill() -> None:
    for page in pages():
        text = page.read_text(encoding="utf-8")
        if (new := filled(text)) != text:
            page.write_text(new, encoding="utf-8")


if __name__ == "__main__":
    fill()
