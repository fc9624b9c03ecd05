"""The part of a program that depends on the rules alone."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple

from griddly_lite._compiler.code import HOLDS_IF, Assembler, Printed
from griddly_lite._compiler.symbols import Fields, Symbols, literal
from griddly_lite._kernel.codes import LARGEST, NONE, Source
from griddly_lite._language.commands import Broken, Combination, Command, Comparison, Condition
from griddly_lite._language.game import Game
from griddly_lite._language.orders import hash_order, string_hash
from griddly_lite._language.spec import PSEUDO_TYPES, Action, ObjectType

_MOST_REPEATS = 16


@dataclass(frozen=True)
class Tables:
    fields: Fields
    symbols: Symbols
    printed: list[Printed]
    conditions: list[Comparison | Broken]

    @cached_property
    def choices(self) -> list[set[str]]:
        """By type: the external actions that have it as a source."""
        names = self.symbols.rules.external_actions
        return [{names[n] for n in kind.get("choices", ())} for kind in self.fields["types"]]


class _Candidate(NamedTuple):
    number: int
    """Of the behaviour, in its action."""
    sources: int
    """How often it lists the source's type; and next, the destination's."""
    destinations: int


@lru_cache(maxsize=16)
def compile_rules(game: Game) -> Tables:
    return _Compiler(Symbols(game.rules)).tables()


def _sources(action: Action) -> set[str]:
    return {name for behaviour in action.behaviours for name in behaviour.src.types}


class _Compiler:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols, self._rules = symbols, symbols.rules
        self._assembler = Assembler(symbols)
        self._matches: list[Fields] = [{"behaviours": [], "certain": True}]
        self._recurring: list[int] = []
        self._sources = {name: _sources(one) for name, one in self._rules.actions.items()}

    def tables(self) -> Tables:
        symbols, rules, assembler = self._symbols, self._rules, self._assembler
        actions = [self._action(action) for action in rules.actions.values()]
        pseudo_type = {"has_variable": [0] * len(symbols.variables)}
        types = [pseudo_type] * len(PSEUDO_TYPES) + [
            self._type(one) for one in rules.types.values()
        ]
        operands = [test.get(side, {}) for test in assembler.tests for side in ("left", "right")]
        type_at = {one.z: symbols.types[name] for name, one in rules.types.items()}
        fields = {
            "players": rules.players,
            "layers": len(symbols.layers),
            "variables": len(symbols.variables),
            "metadata_names": len(symbols.metadata),
            "most_candidates": max(len(match["behaviours"]) for match in self._matches),
            # An avatar type that does not exist is one that no object ever has.
            "avatar_type": symbols.types.get(rules.avatar, len(types)) if rules.avatar else NONE,
            "parts": len(rules.action_parts(1, 1)),
            "action_ids": rules.action_ids,
            "masks_read_clock": any(one.get("source") == Source.STEPS for one in operands),
            "types": types,
            "type_of_layer": [type_at[z] for z in symbols.layers],
            "actions": actions,
            "external_actions": [symbols.actions[name] for name in rules.external_actions],
            "choosing_types": [n for n, one in enumerate(types) if one.get("choices")],
            "triggering_types": [n for n, one in enumerate(types) if one.get("triggers")],
            "matches": self._matches,
            "recurring": self._recurring,
            "code": assembler.code,
            "resumptions": [n + 1 for n, one in enumerate(assembler.code) if one.get("can_push")],
            "tests": assembler.tests,
            "calls": assembler.calls,
            "end_rules": [
                {
                    "result": result,
                    "reward": rule.reward,
                    "opposing_reward": rule.opposing_reward,
                    "terms": self._terms(rule.condition),
                }
                for result, rule in rules.end_rules
            ],
            "initial_globals": symbols.initial_globals,
        }
        return Tables(fields, symbols, assembler.printed, assembler.conditions)

    def _action(self, action: Action) -> Fields:
        symbols, inputs = self._symbols, action.inputs
        symbols.rule = f'the action "{action.name}"'
        ids = hash_order(inputs, int)
        index_of_id = {number: index for index, number in enumerate(ids)}
        own, calls_before = symbols.actions[action.name], len(self._assembler.calls)
        match_of_pair = self._match_of_pair(action)
        calls = self._assembler.calls[calls_before:]
        recurs = any(one["action"] == own and one["delay"] != literal(0) for one in calls)
        self._recurring.append(own if recurs else NONE)
        return {
            "relative": action.relative,
            "map_to_grid": action.map_to_grid,
            "site": symbols.site(action.name.place),
            "inputs": [
                {
                    "id": number,
                    **dict(zip(("dx", "dy"), inputs[number].vector, strict=True)),
                    **dict(zip(("facing_x", "facing_y"), inputs[number].orientation, strict=True)),
                    "metadata": [
                        {"name": symbols.metadata[name], "value": literal(value)}
                        for name, value in inputs[number].metadata.items()
                    ],
                }
                for number in ids
            ],
            "input_of_id": [index_of_id.get(n, NONE) for n in range(max(ids, default=0) + 1)],
            "match_of_pair": match_of_pair,
        }

    def _match_of_pair(self, action: Action) -> list[int]:
        types = self._symbols.types
        candidates: dict[int, list[_Candidate]] = {}
        for index, one in enumerate(action.behaviours):
            listed = Counter(one.src.types).items(), Counter(one.dst.types).items()
            for (source, sources), (destination, destinations) in itertools.product(*listed):
                pair = types[source] * len(types) + types[destination]
                candidates.setdefault(pair, []).append(_Candidate(index, sources, destinations))
        distinct = dict.fromkeys(itertools.chain(*candidates.values()))
        compiled = {one: self._behaviour(action, one) for one in distinct}
        table = [0] * len(types) ** 2
        match_of: dict[tuple[_Candidate, ...], int] = {}
        for pair, own in sorted(candidates.items()):
            if tuple(own) not in match_of:
                match_of[tuple(own)] = len(self._matches)
                self._matches.append(_match(action, own, compiled))
            table[pair] = match_of[tuple(own)]
        return table

    def _behaviour(self, action: Action, candidate: _Candidate) -> Fields:
        assembler, behaviour = self._assembler, action.behaviours[candidate.number]
        source, destination, probability = behaviour.src, behaviour.dst, behaviour.probability
        sources, destinations = candidate.sources, candidate.destinations
        fields: Fields = {
            "number": self._symbols.behaviours[action.name, candidate.number],
            "precondition": assembler.chain(source.precondition or Combination(True, ())),
            "probability": action.probability if probability is None else probability,
            "destination_code": assembler.routine(
                _repeated(destination.commands, sources, destinations), destination.types
            ),
            "source_code": assembler.routine(
                _repeated(source.commands, destinations, sources), source.types
            ),
        }
        assembler.link(fields["destination_code"], fields["source_code"])
        return fields

    def _type(self, kind: ObjectType) -> Fields:
        symbols, own = self._symbols, self._rules.variables_of[kind.name]
        symbols.rule = f'an initial action of "{kind.name}"'
        character = kind.character or "?"
        external = enumerate(self._rules.external_actions)
        return {
            "layer": symbols.layers[kind.z],
            "z": kind.z,
            "character": ord(character if character.isascii() else "?"),
            "initial_values": [own[n].initial_value if n in own else 0 for n in symbols.variables],
            "has_variable": [int(name in own) for name in symbols.variables],
            "initial_actions": [
                {
                    "action": symbols.actions.get(call.action, NONE),
                    "input_id": literal(call.input_id),
                    "delay": literal(call.delay),
                    "randomize": call.randomize,
                    "site": symbols.site(call.action.place),
                }
                for call in kind.initial_actions
            ],
            "choices": [index for index, name in external if kind.name in self._sources[name]],
            "triggers": self._triggers(kind.name),
        }

    def _triggers(self, kind: str) -> list[Fields]:
        symbols, actions = self._symbols, self._rules.actions
        everybodys = hash_order((name for name in actions if actions[name].trigger), string_hash)
        own = hash_order((name for name in everybodys if kind in self._sources[name]), string_hash)
        return [
            {
                "action": symbols.actions[name],
                "range": trigger.range if trigger.range >= 0 else LARGEST,
                "boundary_only": trigger.kind == "RANGE_BOX_BOUNDARY",
                "offset_x": trigger.offset[0],
                "offset_y": trigger.offset[1],
                "relative": trigger.relative,
                "is_target": symbols.is_one_of(
                    {target for one in actions[name].behaviours for target in one.dst.types}
                    - set(PSEUDO_TYPES)
                ),
            }
            for name in own
            if (trigger := actions[name].trigger) and trigger.kind != "NONE"
        ]

    def _terms(self, condition: Condition) -> list[Fields]:
        if isinstance(condition, Comparison):
            left, right = map(self._symbols.end_operand, (condition.left, condition.right))
            return [{"holds_if": HOLDS_IF[condition.name], "left": left, "right": right}]
        assert isinstance(condition, Combination), "the checker refuses broken end conditions"
        terms: list[Fields] = []
        for part in filter(None, map(self._terms, condition.parts)):
            terms += [*part, {"needs_both": condition.needs_all}] if terms else part
        return terms


def _repeated(commands: Sequence[Command], each: int, whole: int) -> list[Command]:
    """Griddly repeats a list if its own type is listed twice, and each command if the other is."""
    if each * whole > _MOST_REPEATS:
        each, whole = 1, _MOST_REPEATS
    return [command for command in commands for _ in range(each)] * whole


def _match(
    action: Action, candidates: list[_Candidate], compiled: dict[_Candidate, Fields]
) -> Fields:
    """As in Griddly, candidates with preconditions displace those without."""
    guarded = [
        one for one in candidates if action.behaviours[one.number].src.precondition is not None
    ]
    behaviours = [compiled[one] for one in hash_order(guarded or candidates, attrgetter("number"))]
    certain = all(one["probability"] >= 1 for one in behaviours)
    return {"guarded": bool(guarded), "certain": certain, "behaviours": behaviours}
