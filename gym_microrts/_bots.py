"""The names of the built-in bots."""

from dataclasses import dataclass

from gridarena._errors import one_of
from gym_microrts._unit_types import UnitTable


@dataclass(frozen=True)
class Bot:
    summary: str
    needs: tuple[str, ...] = ()
    """The unit types that it looks up by name."""
    is_random: bool = False


def _rush(unit: str, summary: str) -> Bot:
    return Bot(summary, ("Base", "Worker", *(() if unit == "Worker" else ("Barracks", unit))))


_RUSHED = ("Worker", "Light", "Heavy", "Ranged")
BOTS = {
    "passiveAI": Bot("does nothing"),
    "randomAI": Bot("gives one unit at a time a random action", is_random=True),
    "randomBiasedAI": Bot("random actions, favouring attacks and harvests", is_random=True),
    **{f"{u.lower()}RushAI": _rush(u, f"sends {u} units at the nearest enemy") for u in _RUSHED},
    **{f"PO{u}Rush": _rush(u, f"{u.lower()}RushAI that explores under fog") for u in _RUSHED},
}


def checked_bot(name: object, table: UnitTable) -> str:
    known = one_of("bot", name, BOTS)
    table.require(BOTS[known].needs, known)
    return known


def catalogue() -> list[dict[str, object]]:
    return [{"bot": name, "plays": bot.summary} for name, bot in BOTS.items()]
