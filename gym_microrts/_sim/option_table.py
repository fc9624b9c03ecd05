"""Each option of `MicroRTS-v0`, once: its default, its bounds and its help.

tools/make_options.py writes the table in docs/microrts.md from this one.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gridarena._base.errors import flag, one_of, real_number, whole_number
from gym_microrts._game.rules import ORIGINAL_LIMIT


@dataclass(frozen=True)
class Option:
    """A flag or a real number is known by its default. Other values are checked where resolved."""

    default: Any
    help: str
    bounds: tuple[int, int] | None = None
    """Of a whole number."""
    words: tuple[str, ...] = ()
    """The strings that it takes, beside any numbers."""

    def checked(self, name: str, value: object) -> Any:
        if isinstance(value, str) and value in self.words:
            return value
        if value is None and self.default is None:
            return None
        if self.bounds:
            unless = "".join(f', unless it is "{word}",' for word in self.words)
            return whole_number(name + unless, value, *self.bounds)
        if self.words:
            return one_of(name, value, self.words)
        if isinstance(self.default, bool):
            return flag(name, value)
        return real_number(name, value) if isinstance(self.default, float) else value


USUAL_ACTING_UNITS = 32

GAME_OPTIONS = {
    "map": Option(
        "basesWorkers16x16",
        'A name, path, text or `Map`; `"randomWxH"` or `"variedWxH"` for a new map each episode; '
        "or a list to draw from. Smaller maps are padded with walls to the right and below. "
        "See [Maps](maps.md).",
    ),
    "opponent": Option(
        "passiveAI",
        'A [bot](bots.md), `"self"`, a policy, or a list of these, dealt round the games. '
        "`envs.opponents` gives each slot's.",
    ),
    "seat": Option(
        0,
        "The slot's player; a random one is drawn each episode. Self-play slots are always "
        "players 0 and 1.",
        (0, 1),
        ("random",),
    ),
    "max_steps": Option(
        ORIGINAL_LIMIT,
        'The time limit in ticks, which is a truncation; or `None`. `"auto"` is 250 × √(W·H) for '
        'the largest map in the list, and at least 2,000. `"competition"` gives each map '
        "[its own length](competition.md#the-rules).",
    ),
    "partial_obs": Option(False, "[Fog of war](#fog), for both players."),
    "unit_types": Option(
        1, "[Unit table](#unit-tables) 1, 2 or 3; a file; its text; or a `UnitTable`."
    ),
    "conflict_strategy": Option(
        None,
        "When two orders of one tick clash, cancel both (1), one at random (2) or each in "
        "turn (3). By default, the unit table's.",
    ),
    "skip_ticks": Option(
        False,
        "A step runs on until a unit can do more than wait, or until 1,000 ticks have passed. "
        "Rewards add up.",
    ),
    "frame_skip": Option(
        0, "After each tick with orders, this many pass with none from either side.", (0, 1000)
    ),
    "reward_weight": Option((10, 1, 1, 0.2, 1, 4), "Weights of the six [reward parts](#rewards)."),
    "material_weight": Option(0.0, "Weight of the change in [material](observations.md) balance."),
    "teacher": Option(
        None, "A bot or a policy whose advice `teacher_actions()` gives; see [below](#a-teacher)."
    ),
    "render_view": Option(
        "global", "A player's number renders only what that player sees.", (0, 1), ("global",)
    ),
}
ENCODING_OPTIONS = {
    "observation": Option(
        "planes",
        "See [Observations](observations.md).",
        words=("planes", "planes27", "rich", "units", "table"),
    ),
    "actions": Option(
        None,
        'By default [per-unit](#per-unit-actions) with `observation="units"`, and otherwise '
        "[grid](#grid-actions) actions.",
        words=("grid", "units"),
    ),
    "max_acting_units": Option(
        None,
        f"Rows of per-unit actions, {USUAL_ACTING_UNITS} by default. When more units can act, "
        "they take equal turns, and the others stay idle.",
        (1, 4096),
    ),
    "strict_masks": Option(
        False,
        "Also mask cells that a move or produce under way has claimed, and stock that is "
        "committed.",
    ),
    "wait_ticks": Option(
        1,
        "A unit that waits is not asked for this long, unless its legal actions change or an "
        "enemy within 5 cells appears, disappears, sets off or arrives.",
        (1, 1000),
    ),
}
OPTIONS = GAME_OPTIONS | ENCODING_OPTIONS


def checked_values(options: Mapping[str, Option], given: Mapping[str, Any]) -> dict[str, Any]:
    """A value for each of the options. Other keys of `given` are ignored."""
    return {name: one.checked(name, given.get(name, one.default)) for name, one in options.items()}


def defaults_of(*names: str) -> dict[str, Any]:
    return {name: OPTIONS[name].default for name in names}
