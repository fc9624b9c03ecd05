"""Writes the reference pages of options, settings and flags, and the types of train's keywords."""

import dataclasses
import inspect
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from types import NoneType
from typing import Any, get_args, get_origin

import tyro
from sphinx.pycode import ModuleAnalyzer

from gridarena._cli import COMMANDS
from gridarena._core.options import (
    CommonOptions,
    Option,
    VectorOptions,
    options_of,
)
from gridarena_agents._config.fields import Range, field_types
from gridarena_agents._config.grid import GridConfig
from gridarena_agents._config.microrts import GuidanceConfig, MicroRTSConfig, TaskConfig
from gridarena_agents._config.recipes import GRID_DEFAULTS, RECIPE_DEFAULTS
from gridarena_agents._config.settings import CONFIGS, PART_SETTINGS, PLAYER_SETTINGS
from gridarena_agents._config.training import TrainConfig
from griddly_lite._sim import option_table as grid
from gym_microrts._sim import option_table as microrts
from gym_microrts._tasks.envs import TASKS
from gym_microrts._tasks.option_table import OwnOptions

ROOT = Path(__file__).parents[1]
NOTICE = "<!-- `make reference` writes this page from the source. -->"

OPTIONS = """\
# Environment options

Give these as keywords to `gym.make`, `gym.make_vec`, `gridarena.parallel_env`, `aec_env` or \
`sb3_env`. An editor completes them in the last three, and in the classes named below.

```py
envs = gym.make_vec("MicroRTS-v0", 64, map="basesWorkers8x8", opponent="lightRushAI")
envs = gym_microrts.MicroRTSVectorEnv(64, map="basesWorkers8x8", opponent="lightRushAI")  # the same
```

## MicroRTS-v0

The classes are `gym_microrts.MicroRTSEnv` and `MicroRTSVectorEnv`.

{microrts}

## Tasks

The classes are `gym_microrts.TaskEnv` and `TaskVectorEnv`. Each family of tasks takes the options \
for which it has a default here. An id such as `MicroRTS-Mining4x4-v0` chooses a family, and \
changes some defaults.

{tasks}

## GridGame-v0

The classes are `griddly_lite.GridEnv` and `GridVectorEnv`.

{grid}

## Every environment

{common}

## Vector environments

{vector}
"""

SETTINGS = """\
# Training settings

A setting is a flag of `gridarena train`, a key of a recipe, and a keyword of \
`gridarena_agents.train`. As a flag, `learning_rate` is `--learning-rate`, and `--no-overlap` \
turns `overlap` off.

The defaults here are those of a recipe file that leaves a setting out. The bundled recipes change \
some of them, and so does a grid game that is named in place of a recipe: \
`gridarena train NAME --help` shows the values for that one.

## Every run

{every}

## µRTS

{microrts}

## Action guidance

These are for µRTS and its tasks.

{guidance}

## Tasks

A run with a `task` takes these in place of those for µRTS. It also has the papers' defaults: \
{task_defaults}.

{tasks}

## Grid games

A run with a `game` takes these in place of those for µRTS. It also has other defaults: \
{grid_defaults}.

{grid}
"""

COMMANDS_START = """\
# Commands

`gridarena COMMAND --help` prints the same help. The exit status is 0 for success, 1 for a \
failure, 2 for bad input, and 130 after Ctrl-C or SIGTERM. `gridarena train` also takes the \
[training settings](settings.md) as flags.
"""

KEYWORDS = '''\
"""The settings as keywords of `train`, for editors. `make reference` writes this file."""

from typing import Any, Literal, TypedDict

from gridarena_agents._config.hints import Level, Map, OneOrMany, Part, PathLike, PlayerLike


class TrainOptions(TypedDict, total=False):
'''
OBJECTS = {
    **dict.fromkeys(PART_SETTINGS, "Part"),
    **dict.fromkeys(PLAYER_SETTINGS, "PlayerLike"),
    **dict.fromkeys(["map", "warmup_map"], "Map"),
    **dict.fromkeys(["level", "eval_level"], "Level"),
    **dict.fromkeys(["game", "start_from"], "PathLike"),
    "unit_types": "int | PathLike",
}


def help_of(kind: type, name: str) -> str:
    """A field's docstring, from the first base class that gives it one."""
    for base in kind.__mro__:
        if name in inspect.get_annotations(base):
            docs = ModuleAnalyzer.for_module(base.__module__).find_attr_docs()
            if lines := docs.get((base.__name__, name)):
                return " ".join(lines).strip()
    raise SystemExit(f"{kind.__module__}.{kind.__name__}.{name} needs a docstring.")


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join("| " + " | ".join(cells) + " |" for cells in lines)


def code(value: object) -> str:
    return f"`{json.dumps(value) if isinstance(value, str) else value}`"


def span(least: float, most: float | None) -> str:
    if most is None or most == 10**18:
        return f"{least:,} or more"
    return f"{least:,} to {most:,}"


def notes_on(hint: Any) -> tuple[object, ...]:
    return getattr(hint, "__metadata__", ())


def words_in(hint: Any) -> list[str]:
    """The strings of the `Literal`s in a type."""
    if isinstance(hint, str):
        return [hint]
    return [word for part in get_args(hint) for word in words_in(part)]


def option_table(*declarations: type) -> str:
    def row(declaration: type, name: str, option: Option) -> Sequence[str]:
        values = [span(*option.bounds)] if option.bounds else []
        values += map(code, option.words)
        return f"`{name}`", code(option.default), ", ".join(values), help_of(declaration, name)

    rows = [row(one, *pair) for one in declarations for pair in options_of(one).items()]
    return table(["Option", "Default", "Range, named values", "Meaning"], rows)


def task_table() -> str:
    def row(name: str) -> Sequence[str]:
        defaults = ({"task": family, **task.defaults} for family, task in TASKS.items())
        cells = (code(one[name]) if name in one else "" for one in defaults)
        return f"`{name}`", *cells, help_of(OwnOptions, name)

    return table(["Option", *TASKS, "Meaning"], map(row, OwnOptions.__annotations__))


def options_page() -> str:
    return OPTIONS.format(
        microrts=option_table(microrts.GameOptions, microrts.EncodingOptions),
        tasks=task_table(),
        grid=option_table(grid.GameOptions),
        common=option_table(CommonOptions),
        vector=option_table(VectorOptions),
    )


def defaults_of(kind: type) -> dict[str, str]:
    """As a recipe gets them, and written as one would write them."""
    values = {
        one.name: one.default_factory() if one.default is dataclasses.MISSING else one.default
        for one in dataclasses.fields(kind)
    } | (GRID_DEFAULTS if kind is GridConfig else RECIPE_DEFAULTS)
    return {
        name: "" if value in (None, (), {}) else json.dumps(value) for name, value in values.items()
    }


def is_hidden(kind: type, name: str) -> bool:
    return tyro.conf.Suppress in notes_on(field_types(kind)[name])


def settings_table(kind: type, base: type | None = None) -> str:
    """The settings that `kind` adds to `base`."""

    def row(name: str, default: str) -> Sequence[str]:
        hint = field_types(kind)[name]
        values = [span(one.least, one.most) for one in notes_on(hint) if isinstance(one, Range)]
        values += map(code, words_in(hint))
        return f"`{name}`", default and f"`{default}`", ", ".join(values), help_of(kind, name)

    inherited = defaults_of(base) if base else {}
    rows = [
        row(name, default)
        for name, default in defaults_of(kind).items()
        if name not in inherited and not is_hidden(kind, name)
    ]
    return table(["Setting", "Default", "Range, named values", "Meaning"], rows)


def changed_defaults(kind: type) -> str:
    own, usual = defaults_of(kind), defaults_of(TrainConfig)
    return ", ".join(f"`{name} = {own[name]}`" for name in usual if own[name] != usual[name])


def settings_page() -> str:
    return SETTINGS.format(
        every=settings_table(TrainConfig),
        microrts=settings_table(MicroRTSConfig, GuidanceConfig),
        guidance=settings_table(GuidanceConfig, TrainConfig),
        tasks=settings_table(TaskConfig, GuidanceConfig),
        task_defaults=changed_defaults(TaskConfig),
        grid=settings_table(GridConfig, TrainConfig),
        grid_defaults=changed_defaults(GridConfig),
    )


def flag_row(arguments: type, field: dataclasses.Field[Any]) -> Sequence[str]:
    notes = notes_on(field.type)
    name = next(filter(None, (getattr(one, "name", None) for one in notes)), field.name)
    text = next(filter(None, (getattr(one, "help", None) for one in notes)), None)
    text = text or help_of(arguments, field.name)
    if len(words := words_in(field.type)) > 1:
        text += f" One of {', '.join(f'`{word}`' for word in words)}."
    flag = name.upper() if tyro.conf.Positional in notes else "--" + name.replace("_", "-")
    if field.default is dataclasses.MISSING:
        return f"`{flag}`", "required", text
    if field.default is True:
        return f"`{flag}`, `--no-{flag[2:]}`", "on", text
    values = field.default if isinstance(field.default, tuple) else [field.default]
    shown = " ".join(str(one) for one in values if one is not None and one is not False)
    return f"`{flag}`", shown and f"`{shown}`", text


def commands_page() -> str:
    sections = [COMMANDS_START]
    for command, (module, _) in COMMANDS.items():
        arguments = import_module(module).Arguments
        about, _, examples = inspect.getdoc(arguments).partition("\n\nFor example:\n")
        paragraphs = [" ".join(one.split()) for one in about.split("\n\n")]
        if examples:
            paragraphs.append(f"```sh\n{inspect.cleandoc(examples)}\n```")
        fields = [one for one in dataclasses.fields(arguments) if one.name != "settings"]
        flags = table(["Argument", "Default", "Meaning"], [flag_row(arguments, f) for f in fields])
        sections.append("\n\n".join([f"## gridarena {command}", *paragraphs, flags]) + "\n")
    return "\n".join(sections)


def keyword_type(name: str, hint: Any) -> str:
    """From Python, a list may be a single value, and an object may stand in for its name."""
    if notes_on(hint):
        hint = get_args(hint)[0]
    if get_origin(hint) is tuple:
        entry = OBJECTS.get(name) or keyword_type(name, get_args(hint)[0])
        return f"OneOrMany[{entry}]"
    if name in OBJECTS:
        return OBJECTS[name] + " | None" * (NoneType in get_args(hint))
    if type(hint) is type:
        return hint.__name__
    text = re.sub(r"Optional\[(.*)\]", r"\1 | None", str(hint).replace("typing.", ""))
    return re.sub(r"Union\[(\w+), (.*)\]", r"\1 | \2", text).replace("'", '"')


def keywords_module() -> str:
    types = defaultdict(dict)
    for kind in CONFIGS:
        for name in defaults_of(kind):
            if not is_hidden(kind, name):
                types[name] |= dict.fromkeys(
                    keyword_type(name, field_types(kind)[name]).split(" | ")
                )
    unions = {name: sorted(kinds, key=lambda kind: kind == "None") for name, kinds in types.items()}
    return KEYWORDS + "".join(f"    {name}: {' | '.join(unions[name])}\n" for name in sorted(types))


def files() -> dict[Path, str]:
    texts = {"options": options_page(), "settings": settings_page(), "commands": commands_page()}
    pages = {
        ROOT / "docs" / "reference" / f"{name}.md": f"{NOTICE}\n\n{text}"
        for name, text in texts.items()
    }
    return pages | {ROOT / "agents/gridarena_agents/_config/keywords.py": keywords_module()}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
