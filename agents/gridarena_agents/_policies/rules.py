"""Settles which rules µRTS agents are rated under, so that none meets other rules unannounced."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors

import gym_microrts
from gridarena._base.errors import InputError, brief
from gridarena_agents._config.players import Player
from gridarena_agents._config.settings import embedded_unit_table
from gym_microrts import competition

USUAL_RULES: dict[str, Any] = {"partial_obs": False, "unit_types": 1, "conflict_strategy": None}
METADATA_KEY = "gridarena"
_MIXED_TABLES = "mixed_unit_types"


def trained_options(player: Player) -> Mapping[str, Any] | None:
    """None for a player that was not trained."""
    if player.kind == "agent" and player.file:
        return trained_with(player.file)
    if not hasattr(player.code, "env_id"):
        return None
    return _with_mix(player.code.env_kwargs, getattr(player.code, "settings", {}))


def trained_with(checkpoint: Path) -> dict[str, Any]:
    """An agent's environment options, read without torch or its network's code.

    Empty for a published agent, which has the usual rules, and for a file that loading will refuse.
    """
    try:
        with safetensors.safe_open(checkpoint, framework="np") as opened:
            stored = json.loads(opened.metadata()[METADATA_KEY])
            return _with_mix(stored["env_kwargs"], stored["config"])
    except (
        safetensors.SafetensorError,
        AttributeError,
        LookupError,
        OSError,
        TypeError,
        ValueError,
    ):
        return {}


def agreed_rules(
    asked: Mapping[str, Any],
    agents: Mapping[str, Mapping[str, Any]],
    standing: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Each rule as it was asked for; or else as it stands, or as all the agents were trained."""
    rules = {}
    for rule, usual in USUAL_RULES.items():
        if rule in asked:
            rules[rule] = asked[rule]
            continue
        trained = {name: options.get(rule, usual) for name, options in agents.items()}
        rules[rule] = standing[rule] if standing else next(iter(trained.values()), usual)
        for name, value in trained.items():
            if not _has_played(agents[name], rule, rules[rule]):
                others = "this league has" if standing else f"{next(iter(trained))} with"
                raise InputError(
                    f"{name} was trained with {_words(rule, value)}, and {others} "
                    f"{_words(rule, rules[rule])}. To rate it all the same, choose the rule "
                    f"yourself: {_flag(rule, rules[rule])}"
                )
    return rules | {"unit_types": embedded_unit_table(rules["unit_types"])}


def competition_rules(asked: Mapping[str, Any]) -> dict[str, Any]:
    """The options with the competition's rules, which they must not contradict."""
    for rule, value in competition.RULES.items():
        if not is_same_rule(rule, asked.get(rule, value), value):
            raise InputError(f"--competition already sets {rule}. Leave one of the two out.")
    return {**asked, **competition.RULES}


def describe_competition(overrun_loses: bool) -> str:
    overrun = f" or a decision of over {competition.OVERRUN_MS} ms" * overrun_loses
    return (
        f"the competition's ({describe_rules(competition.RULES)}, each map's own length, a loss "
        f"for a crash{overrun})"
    )


def notes_on(played: Mapping[str, Any], agents: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """A sentence for each agent that plays under other rules than those of its training."""
    return [
        f"{name} was trained with {_words(rule, options.get(rule, usual))}, and plays with "
        f"{_words(rule, played.get(rule, usual))}."
        for name, options in agents.items()
        for rule, usual in (USUAL_RULES | {"frame_skip": 0}).items()
        if not _has_played(options, rule, played.get(rule, usual))
    ]


def describe_rules(rules: Mapping[str, Any]) -> str:
    return ", ".join(_words(rule, rules[rule]) for rule in USUAL_RULES if rules[rule] is not None)


def is_same_rule(rule: str, first: Any, second: Any) -> bool:
    if rule != "unit_types" or first == second:
        return bool(first == second)
    return str(gym_microrts.load_unit_table(first)) == str(gym_microrts.load_unit_table(second))


def _with_mix(options: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    groups = settings.get("mix", {}).values()
    tables = [group.get("unit_types", settings.get("unit_types", 1)) for group in groups]
    if not tables:
        return dict(options)
    usual = options.get("unit_types", 1)
    return {**options, "unit_types": usual if usual in tables else tables[0], _MIXED_TABLES: tables}


def _has_played(options: Mapping[str, Any], rule: str, value: Any) -> bool:
    mixed = options.get(_MIXED_TABLES) if rule == "unit_types" else None
    trained = mixed or [options.get(rule, USUAL_RULES.get(rule, 0))]
    return any(is_same_rule(rule, one, value) for one in trained)


def _words(rule: str, value: object) -> str:
    if rule == "partial_obs":
        return "fog" if value else "no fog"
    if rule == "unit_types":
        return f"unit table {value}" if isinstance(value, int) else "a unit table from a file"
    return f"{rule} {brief(value)}"


def _flag(rule: str, value: object) -> str:
    if rule == "partial_obs":
        return "--partial-obs" if value else "--no-partial-obs"
    shown = value if isinstance(value, int) else "FILE" if rule == "unit_types" else "1"
    return f"--{rule.replace('_', '-')} {shown}"
