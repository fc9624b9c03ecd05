"""The numbers that stand for a game's names, and its operands in terms of them."""

from collections.abc import Iterable
from typing import Any, TypeVar

from griddly_lite._kernel.codes import NONE, Holder, Source
from griddly_lite._language.problems import Place, Word
from griddly_lite._language.rules import Rules, height_of, leading_integer, split_operand
from griddly_lite._language.spec import PSEUDO_TYPES

Fields = dict[str, Any]
"""The values of one struct of the kernel."""
Name = TypeVar("Name")

_BUILT_INS = {
    "_x": Source.X,
    "_y": Source.Y,
    "_dx": Source.DX,
    "_dy": Source.DY,
    "_playerId": Source.OWNER,
    "_renderTileId": Source.TILE,
    "_steps": Source.STEPS,
}
_HOLDERS = {"": Holder.SELF, "src": Holder.SOURCE, "dst": Holder.DESTINATION}


def literal(value: int) -> Fields:
    return {"source": Source.LITERAL, "value": value}


def _numbered(names: Iterable[Name]) -> dict[Name, int]:
    return {name: number for number, name in enumerate(names)}


class Symbols:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.types = _numbered([*PSEUDO_TYPES, *rules.types])
        self.actions = _numbered(rules.actions)
        self.behaviours = _numbered(
            (name, index)
            for name, action in rules.actions.items()
            for index in range(len(action.behaviours))
        )
        self.variables = _numbered(rules.variable_names)
        self.metadata = _numbered(rules.metadata_names)
        heights = sorted({one.z for one in rules.types.values()}, key=height_of)
        self.layers = {z: layer for layer, z in enumerate(heights)}
        self.global_slots: dict[str, int] = {}
        self.initial_globals: list[int] = []
        for name, variable in rules.globals.items():
            self.global_slots[name] = len(self.initial_globals)
            slots = rules.players + 1 if variable.per_player else 1
            self.initial_globals += [variable.initial_value] * slots
        self.sites: list[tuple[Place, str]] = []
        """Where a fault can arise, and the rule that stands there."""
        self.rule = ""
        """The one being compiled."""

    def site(self, place: Place) -> int:
        self.sites.append((place, self.rule))
        return len(self.sites) - 1

    def is_one_of(self, names: Iterable[str]) -> list[int]:
        """A flag for each type."""
        chosen = set(names)
        return [int(name in chosen) for name in self.types]

    def named(self, name: str) -> Fields:
        """A built-in, an object variable or a global."""
        if name in _BUILT_INS:
            return {"source": _BUILT_INS[name]}
        return {
            "source": Source.VARIABLE,
            "value": self.variables.get(name, NONE),
            "global_slot": self.global_slots.get(name, NONE),
            "per_player": name in self.global_slots and self.rules.globals[name].per_player,
        }

    def is_global(self, name: str) -> bool:
        return name in self.global_slots or name == "_steps"

    def operand(self, word: Word | None) -> Fields:
        """In a behaviour. One that makes no sense becomes a variable that nothing has."""
        qualifier, name = split_operand(word or "")
        if word is None or (qualifier == "meta" and name not in self.metadata):
            return literal(0)
        if qualifier == "meta":
            return {"source": Source.METADATA, "value": self.metadata[name]}
        if not qualifier and (number := self.rules.number_in(word)) is not None:
            return literal(number)
        fields = self.named(name if qualifier in _HOLDERS else word)
        return {**fields, "holder": _HOLDERS.get(qualifier, 0), "site": self.site(word.place)}

    def end_operand(self, word: Word) -> Fields:
        if self.is_global(word):
            return self.named(word)
        if word == "_score":
            return {"source": Source.SCORE}
        kind = word.removesuffix(":count")
        if kind != word and kind in self.types:
            return {"source": Source.COUNT, "value": self.types[kind]}
        return literal(0 if kind != word else leading_integer(word) or 0)
