"""The names of the bots, built in or from the competition."""

import inspect
from dataclasses import dataclass
from typing import Any, TypeAlias

from gridarena._base.errors import InputError, one_of
from gym_microrts._game.release import RELEASE
from gym_microrts._game.rules import Rules
from gym_microrts._game.unit_types import STANDARD, UnitTable
from gym_microrts._java.jvm import engine_class
from gym_microrts._play import jar_bot
from gym_microrts._play.jar_bot import COMPETITION, Bot

BotLike: TypeAlias = str | Bot


@dataclass(frozen=True)
class BuiltIn:
    summary: str
    needs: tuple[str, ...] = ()
    """The unit types that it looks up by name."""
    is_random: bool = False
    edition: int = 1
    """Raise it in each release that changes how the bot plays."""


def _rush(unit: str, summary: str) -> BuiltIn:
    return BuiltIn(summary, ("Base", "Worker", *(() if unit == "Worker" else ("Barracks", unit))))


_RUSHED = ("Worker", "Light", "Heavy", "Ranged")
BUILT_IN = {
    "passiveAI": BuiltIn("does nothing"),
    "randomAI": BuiltIn("gives one unit at a time a random action", is_random=True),
    "randomBiasedAI": BuiltIn("random actions, favouring attacks and harvests", is_random=True),
    **{f"{u.lower()}RushAI": _rush(u, f"sends {u} units at the nearest enemy") for u in _RUSHED},
    **{f"PO{u}Rush": _rush(u, f"{u.lower()}RushAI that explores under fog") for u in _RUSHED},
    "marshal": BuiltIn(
        "the strongest built-in bot; looks ahead in fights", is_random=True, edition=2
    ),
}
BOT_NAMES = [*BUILT_IN, *COMPETITION]


def bot_names(competition: bool = True) -> list[str]:
    """Return the built-in bots' names, and with `competition` the competition bots' too.

    The competition bots can play only after `gridarena install microrts`.
    """
    return list(BOT_NAMES if competition else BUILT_IN)


def bot_edition(name: str) -> int:
    """Return a number that goes up with each release in which this bot plays differently."""
    known = one_of("bot", name, BOT_NAMES)
    return BUILT_IN[known].edition if known in BUILT_IN else 1


def plain_player(player: Any) -> Any:
    """A function of `microrts_ai` stands for its bot, and a class for an instance of it."""
    if inspect.isclass(player):
        return player()
    return getattr(player, "bot_name", player) if inspect.isfunction(player) else player


def checked_bot(bot: object, rules: Rules) -> BotLike:
    known = bot if isinstance(bot, Bot) else one_of("bot", bot, BOT_NAMES)
    if isinstance(known, str) and known in BUILT_IN:
        rules.table.require(BUILT_IN[known].needs, known)
        return known
    from_jar = Bot(known) if isinstance(known, str) else known
    jar_bot.check_playable(from_jar, rules.fog)
    if _structure(rules.table) != _structure(STANDARD):
        raise InputError(
            f"{from_jar.name} needs the standard unit types: a table for it may change their "
            "numbers, but not their names, order, abilities or products."
        )
    return known


def java_factory(bot: BotLike) -> Any:
    if isinstance(bot, str) and bot in BUILT_IN:
        return engine_class("bots.BuiltIn")(bot)
    return jar_bot.to_java(Bot(bot) if isinstance(bot, str) else bot)


def catalogue() -> list[dict[str, object]]:
    needs = "" if RELEASE.is_installed else "; needs `gridarena install microrts`"
    summaries = {name: bot.summary for name, bot in BUILT_IN.items()}
    summaries |= {name: f"competition {bot.summary}{needs}" for name, bot in COMPETITION.items()}
    return [{"bot": name, "plays": summary} for name, summary in summaries.items()]


def _structure(table: UnitTable) -> list[tuple[object, ...]]:
    return [
        (t.name, t.is_resource, t.is_stockpile, t.can_harvest, t.can_move, t.can_attack, t.produces)
        for t in table.types
    ]
