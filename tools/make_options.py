"""Rewrites the table of options in microrts.md from the options' definitions."""

import json
from pathlib import Path

from gym_microrts._sim.option_table import OPTIONS

PAGE = Path(__file__).parent.with_name("docs") / "microrts.md"
BEGIN, END = "<!-- make_options.py writes this table. -->\n", "<!-- It ends here. -->\n"


def literal(value):
    return f"`{json.dumps(value) if isinstance(value, str) else value}`"


def rows():
    yield "| Option | Default | Values | Meaning |\n|---|---|---|---|\n"
    for name, option in OPTIONS.items():
        values = ["{:,} to {:,}".format(*option.bounds)] if option.bounds else []
        values += map(literal, option.words)
        yield f"| `{name}` | {literal(option.default)} | {', '.join(values)} | {option.help} |\n"


def page():
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(BEGIN)
    return "".join([before, BEGIN, "\n", *rows(), "\n", END, rest.partition(END)[2]])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
