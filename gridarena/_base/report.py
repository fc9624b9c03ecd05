"""Tables for people, and the same rows as JSON for programs."""

import json
import sys
from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text


def print_table(rows: Sequence[Mapping[str, object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, value in rows[0].items():
        table.add_column(
            name, justify="left" if isinstance(value, str) else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(str(value)) for value in row.values()))
    # In a file or a pipe there is no edge to fold the cells at.
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))
