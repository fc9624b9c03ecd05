"""Observers: their options resolved, and the shape of what they give."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarena._base.errors import InputError, brief, unknown_name
from griddly_lite._compiler.packing import pack
from griddly_lite._compiler.symbols import Fields, Symbols, literal
from griddly_lite._kernel import program
from griddly_lite._kernel.codes import ENTITY_COLUMNS, NONE, Look
from griddly_lite._language.rules import BUILT_INS, Rules
from griddly_lite._language.spec import BUILT_IN_OBSERVERS, OBSERVER_KINDS

_LOOKS = {"Vector": Look.VECTOR, "ASCII": Look.ASCII, "Entity": Look.ENTITY, "None": Look.NOTHING}
_MAX_VALUES = 1 << 28


@dataclass(frozen=True)
class ObserverOptions:
    """A player's come from the named observer, else from `Player.Observer`."""

    rules: Rules
    name: str
    for_player: bool
    tracking_hides_globals: bool = False
    """Griddly leaves the Vector channels of mapped globals blank in a tracking view."""

    @classmethod
    def named(cls, rules: Rules, name: object, for_player: bool = True) -> "ObserverOptions":
        known = [*BUILT_IN_OBSERVERS, *map(str, rules.document.environment.observers)]
        if not isinstance(name, str):
            raise InputError(f'An observer is given by name, like "Vector", not {brief(name)}.')
        folded = {one.lower(): one for one in BUILT_IN_OBSERVERS}
        if name not in known and name.lower() not in folded:
            raise unknown_name("observer", name, known)
        return cls(rules, name if name in known else folded[name.lower()], for_player)

    @property
    def kind(self) -> str:
        return self.name if self.name in BUILT_IN_OBSERVERS else OBSERVER_KINDS[self.get("kind")]

    def get(self, option: str, default: Any = None) -> Any:
        environment = self.rules.document.environment
        sources = [one for name, one in environment.observers.items() if name == self.name]
        if self.for_player and self.rules.avatar and option not in ("globals", "variables_by_type"):
            sources += [one.observer for one in [environment.player] if one and one.observer]
        values = (getattr(source, option) for source in sources)
        return next((value for value in values if value is not None), default)

    def types_with(self, option: str) -> tuple[str, ...]:
        value = self.get(option)
        return value if isinstance(value, tuple) else ()


@dataclass(frozen=True)
class View:
    options: ObserverOptions
    fields: Fields
    shape: tuple[int, ...]
    names: tuple[str, ...]
    """Of the channels, or of an entity table's columns."""
    largest: tuple[int, ...]
    """By channel. An entity table has none."""

    @cached_property
    def is_table(self) -> bool:
        return bool(self.fields["look"] == Look.ENTITY)

    @cached_property
    def packed(self) -> NDArray[np.int32]:
        return pack(program.View, self.fields).rows(1)


def compile_view(options: ObserverOptions, symbols: Symbols, width: int, height: int) -> View:
    """For levels up to this size. An image observer gets the Vector view that it is drawn from."""
    tracks = bool(options.for_player and symbols.rules.avatar and options.get("tracks"))
    fields = {
        "look": _LOOKS.get(options.kind, Look.VECTOR),
        "width": options.get("width") or width,
        "height": options.get("height") or height,
        "offset_x": options.get("offset_x", 0),
        "offset_y": options.get("offset_y", 0),
        "tracks": tracks,
        "rotates": tracks and options.get("rotates", False),
    }
    if options.kind == "None":
        return View(options, fields, (1, 1, 1), ("nothing",), (1,))
    if options.kind == "Entity":
        return _entity_view(options, symbols, fields, width * height)
    channels = (_text_channels if options.kind == "ASCII" else _channels)(options, symbols, fields)
    shape = len(channels), fields["width"], fields["height"]
    if shape[0] * shape[1] * shape[2] > _MAX_VALUES:
        raise InputError(
            f"The observer {options.name!r} would have the shape {shape}, which is over "
            f"{_MAX_VALUES:,} values. Lower its Width and Height."
        )
    names, largest = zip(*channels, strict=True)
    return View(options, {**fields, "channels": len(channels)}, shape, names, largest)


def _shown_globals(options: ObserverOptions, symbols: Symbols) -> list[Fields]:
    names = options.get("globals", ())
    return [symbols.named(name) if symbols.is_global(name) else literal(0) for name in names]


def _channels(options: ObserverOptions, symbols: Symbols, fields: Fields) -> list[tuple[str, int]]:
    """Also notes in `fields` where each group starts."""
    rules = symbols.rules
    channels = [(name, 1) for name in rules.types]
    groups = {
        ("owners", "owner_channel"): [(f"owner {n}", 1) for n in range(rules.players + 1)],
        ("facings", "facing_channel"): [
            (f"facing {n}", 1) for n in ("up", "right", "down", "left")
        ],
        ("variables", "variable_channel"): [(name, 255) for name in rules.variable_names],
    }
    for (option, field), group in groups.items():
        fields[field] = len(channels) if options.get(option) is True else NONE
        channels += group if options.get(option) is True else []
    fields.update(detailed=len(channels) > len(rules.types), global_channel=len(channels))
    is_blank = fields["tracks"] and options.tracking_hides_globals
    fields["globals"] = [] if is_blank else _shown_globals(options, symbols)
    fields["shared_names"] = [symbols.named(n) for n in rules.variable_names if n in rules.globals]
    return channels + [(str(name), 255) for name in options.get("globals", ())]


def _text_channels(options: ObserverOptions, _: Symbols, fields: Fields) -> list[tuple[str, int]]:
    fields["owner_channel"] = 1 if options.get("owners") is True else NONE
    padding = min(max(options.get("padding", 4), 1), 255)
    return [(f"character {number}", 127) for number in range(padding)]


def entity_features(options: ObserverOptions) -> dict[str, list[str]]:
    """The operands that each type shows after x, y and z."""
    rules, mapped = options.rules, options.get("variables_by_type", {})
    features = {}
    for kind, own in rules.variables_of.items():
        known = (*own, *rules.globals, *BUILT_INS)
        features[kind] = [
            *(["_dx", "_dy"] if kind in options.types_with("facings") else []),
            *(["_playerId"] if kind in options.types_with("owners") else []),
            *(str(name) for name in mapped.get(kind, ()) if name in known),
        ]
    return features


def _entity_view(options: ObserverOptions, symbols: Symbols, fields: Fields, cells: int) -> View:
    features = entity_features(options)
    columns = list(dict.fromkeys(name for own in features.values() for name in own))
    names = (*ENTITY_COLUMNS, *columns, *map(str, options.get("globals", ())))
    fields = {
        **fields,
        "channels": len(names),
        "entity_columns": [symbols.named(name) for name in columns],
        "reads_globals": any(map(symbols.is_global, columns)),
        "has_column": [int(n in features.get(kind, ())) for kind in symbols.types for n in columns],
        "globals": _shown_globals(options, symbols),
    }
    visible = min(cells, fields["width"] * fields["height"]) if fields["tracks"] else cells
    return View(options, fields, (visible * len(symbols.layers), len(names)), names, ())
