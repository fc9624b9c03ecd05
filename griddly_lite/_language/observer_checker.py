"""Checks the options of observers, and the looks that objects have for them."""

from griddly_lite._language import spec
from griddly_lite._language.behaviour_checker import check_name
from griddly_lite._language.looks import IMAGE_KINDS, IMAGES_OF_MODE, Appearance
from griddly_lite._language.problems import Problems, Word, quoted, suggestion
from griddly_lite._language.rules import BUILT_INS, Rules
from griddly_lite._language.shapes import Keyed, keys_without_effect


def check_observers(rules: Rules, problems: Problems) -> None:
    environment = rules.document.environment
    kinds: dict[str, str | None] = {name: name for name in spec.BUILT_IN_OBSERVERS}
    for name, observer in environment.observers.items():
        kind = kinds.setdefault(name, spec.OBSERVER_KINDS.get(observer.kind or ""))
        if kind is None:
            advice = suggestion(name, spec.BUILT_IN_OBSERVERS, "observers that need none")
            problems.error(name.place, f"the observer {quoted(name)} needs a Type", advice)
        else:
            _check_effects(observer, kind, problems)
            _check_selections(observer, kind, rules, problems)
        if observer.tracks and not rules.avatar:
            advice = "Set Player.AvatarObject, or remove TrackAvatar."
            problems.warn(name.place, "this observer has no avatar to track", advice)
        _check_mappings(observer, rules, problems)
    if environment.player and environment.player.observer:
        _check_fallback(environment.player.observer, rules, problems)
    for one in rules.document.objects:
        for name, appearances in one.appearances.items():
            if check_name(name, kinds, "observer", problems.warn) and (kind := kinds[name]):
                _check_appearances(name, kind, appearances, problems)


def _check_effects(record: Keyed, kind: str, problems: Problems) -> None:
    for name, readers in keys_without_effect(record, kind):
        advice = f"Remove it, or move it to an observer that reads it: {', '.join(readers)}."
        problems.warn(name.place, f"{quoted(name)} has no effect on a {kind} observer", advice)


def _check_selections(
    observer: spec.Observer, kind: str | None, rules: Rules, problems: Problems
) -> None:
    """The keys that are a flag for some observers and a list of types for others."""
    values = {"IncludePlayerId": observer.owners, "IncludeRotation": observer.facings}
    for name in observer.given:
        value = values.get(name)
        if value is True and kind == "Entity":
            advice = f'List the types, like "{name}: [{next(iter(rules.types), "hero")}]".'
            problems.warn(name.place, "an Entity observer needs names of objects here", advice)
        elif isinstance(value, tuple) and kind not in ("Entity", None):
            advice = "Only an Entity observer takes names of objects."
            problems.warn(name.place, f"a {kind} observer needs true or false here", advice)
        elif isinstance(value, tuple):
            known = [*rules.types, *(() if kind else ("true", "false"))]
            for one in value:
                check_name(one, known, "object" if kind else "value", problems.warn)


def _check_mappings(observer: spec.Observer, rules: Rules, problems: Problems) -> None:
    shader = observer.shader
    for variable in observer.globals + (shader.globals if shader else ()):
        check_name(variable, [*rules.globals, "_steps"], "global variable", problems.warn)
    for variable in shader.variables if shader else ():
        check_name(variable, [*rules.variable_names, *BUILT_INS], "variable", problems.warn)
    for kind, variables in observer.variables_by_type.items():
        check_name(kind, rules.types, "object", problems.warn)
        known = [*rules.variables_of.get(kind, variables), *rules.globals, *BUILT_INS]
        for variable in variables:
            check_name(variable, known, "variable", problems.warn)


def _check_fallback(observer: spec.Observer, rules: Rules, problems: Problems) -> None:
    advice = "Move it to an observer under Environment.Observers."
    if not rules.avatar:
        problems.warn(observer.place, "Player.Observer is ignored without an AvatarObject", advice)
    for name in observer.given:
        if name in ("Type", "GlobalVariableMapping", "VariableMapping"):
            problems.warn(name.place, f"{quoted(name)} is ignored in Player.Observer", advice)
    _check_selections(observer, None, rules, problems)
    _check_mappings(observer, rules, problems)


def _check_appearances(
    name: Word, kind: str, appearances: tuple[Appearance, ...], problems: Problems
) -> None:
    if kind not in IMAGE_KINDS:
        advice = f"Remove it. Objects have looks for {', '.join(IMAGE_KINDS)}."
        problems.warn(name.place, f"the observer {quoted(name)} makes no pictures", advice)
        return
    for one in appearances:
        _check_effects(one, kind, problems)
        needed = IMAGES_OF_MODE.get(one.tiling, 1)
        # One image may hold all the pictures of a TilingMode, side by side.
        if kind != "Block2D" and len(one.images) < needed and len(one.images) != 1:
            message = f"this look needs {needed} under Image, but has {len(one.images)}"
            problems.warn(one.place, message, "Give the path of each picture.")
