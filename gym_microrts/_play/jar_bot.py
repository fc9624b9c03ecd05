"""Bots written for the original µRTS: the competition's and users' own, and how they are run."""

import difflib
import os
import zipfile
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from gridarena._base.errors import InputError, flag, one_of, real_number, unknown_name, whole_number
from gridarena._base.files import ARCHIVE_ERRORS, user_path
from gym_microrts._game.release import RELEASE
from gym_microrts._java.jvm import engine_class

# The jars overlap, so their order changes how the bots play. This is Gym-µRTS's.
_JARS = ("Coac", "Droplet", "GRojoA3N", "Izanagi", "MixedBot", "TiamatBot", "mayariBot")
_USUAL_BUDGET_MS = 100
_USUAL_READINGS = 1000
PathLike = str | os.PathLike[str]


class Entrant(NamedTuple):
    class_name: str
    summary: str
    readings: int = 0
    """Clock readings that make a decision cost about its real budget; 0 for a script."""
    shares_classes: bool = False
    """Whether it keeps nothing in static fields, so that all games can use one copy of it."""


COMPETITION = {
    "coacAI": Entrant("ai.coac.CoacAI", "script; won in 2020", shares_classes=True),
    "mayari": Entrant("mayariBot.mayari", "script; won in 2021", shares_classes=True),
    "rojo": Entrant("ai.competition.rojobot.Rojo", "script"),
    "naiveMCTSAI": Entrant("ai.mcts.naivemcts.NaiveMCTS", "search", 730),
    "droplet": Entrant("GNS.Droplet", "search", 730),
    "izanagi": Entrant("ai.competition.IzanagiBot.Izanagi", "search", 1100),
    "tiamat": Entrant("ai.competition.tiamat.Tiamat", "search", 70),
    "mixedBot": Entrant("ai.JZ.MixedBot", "search", 700),
    "guidedRojoA3N": Entrant("ai.competition.GRojoA3N.GuidedRojoA3N", "search", _USUAL_READINGS),
}


@dataclass(frozen=True)
class _OwnJars:
    class_path: tuple[Path, ...]
    pre_game_ms: int
    pre_game_folder: str


@dataclass(frozen=True)
class Bot:
    """A competition bot with settings of your own, for use wherever a bot's name can stand.

    `Bot.from_jar` loads any other bot that was written for the original µRTS.
    """

    name: str
    """The competition bot's name, such as `"coacAI"`; or the class of a bot from a jar."""
    _: KW_ONLY
    budget_ms: float = _USUAL_BUDGET_MS
    """A search bot's time for each decision, in milliseconds."""
    clock: Literal["cpu", "virtual"] = "cpu"
    """How the budget is measured. `"cpu"` time gives the bot its real strength. `"virtual"` time
    advances whenever the bot reads the clock, so that a seed repeats its game."""
    sees_all: bool = False
    """Show the bot the whole game, even under fog."""
    timeout: float | None = None
    """Seconds after which a call to the bot counts as hung. Default: 10, plus 20 budgets."""
    on_error: Literal["raise", "warn"] = "raise"
    """What to do if the bot throws. With `"warn"` it gives no more orders in that episode."""
    quiet: bool = True
    """Hide what the bot prints."""
    _own: _OwnJars | None = field(default=None, repr=False)
    _overrun_ms: float = field(default=0.0, repr=False)

    def __post_init__(self) -> None:
        if self._own is None:
            one_of("competition bot", self.name, COMPETITION)
        real_number("budget_ms", self.budget_ms, 0.01, 1e6)
        one_of("clock", self.clock, ("cpu", "virtual"))
        one_of("on_error", self.on_error, ("raise", "warn"))
        flag("sees_all", self.sees_all)
        flag("quiet", self.quiet)
        if self.timeout is not None:
            real_number("timeout", self.timeout, 0.01, 1e9)

    @classmethod
    def from_jar(
        cls,
        jars: PathLike | Sequence[PathLike],
        class_name: str,
        *,
        engine_jar: PathLike | None = None,
        with_competition_jars: bool = False,
        pre_game_ms: int = 0,
        pre_game_folder: PathLike | None = None,
        **settings: Any,
    ) -> "Bot":
        """Load a Java subclass of `ai.core.AI` from jars or class folders.

        `settings` are the keywords of `Bot`. The bot's code runs with your rights, so load only
        what you trust.

        It is linked to the µRTS that `gridarena install microrts` brings, unless `engine_jar` names
        a later one. `with_competition_jars` lets it use the competition bots' classes. With
        `pre_game_ms`, its `preGameAnalysis` gets that long before each game, and `pre_game_folder`
        for its files.
        """
        own = [_existing(one) for one in (jars if isinstance(jars, list | tuple) else [jars])]
        if engine_jar is None:
            engine = RELEASE.require("The engine that a bot's jar is linked to") / "microrts.jar"
        else:
            engine = _existing(engine_jar)
            _require_class("rts.GameState", [engine])
        others = _competition_jars() if flag("with_competition_jars", with_competition_jars) else []
        class_path = (engine, *own, *others)
        _require_class(class_name, class_path)
        if pre_game_folder is not None and not pre_game_ms:
            raise InputError("pre_game_folder has an effect only with pre_game_ms.")
        folder = "" if pre_game_folder is None else str(_existing(pre_game_folder))
        pre_game_ms = whole_number("pre_game_ms", pre_game_ms, 0, 10**9)
        return cls(class_name, _own=_OwnJars(class_path, pre_game_ms, folder), **settings)


def check_playable(bot: Bot, fog: bool) -> None:
    if bot._own is None:
        RELEASE.require(f"The bot {bot.name}")
        if fog and not bot.sees_all:
            raise InputError(
                f"{bot.name} cannot play under fog. Use a PO…Rush bot, or show this one the whole "
                f"game with gym_microrts.Bot({bot.name!r}, sees_all=True)."
            )


def to_java(bot: Bot) -> Any:
    """The engine's `JarBotSpec`."""
    own = bot._own or _OwnJars((RELEASE.folder / "microrts.jar", *_competition_jars()), 0, "")
    entrant = Entrant(bot.name, "", _USUAL_READINGS) if bot._own else COMPETITION[bot.name]
    urls = tuple(path.as_uri() + "/" * path.is_dir() for path in own.class_path)
    # Most bots ignore their own budget setting, so it is the clock that runs faster or slower.
    speed = _USUAL_BUDGET_MS / bot.budget_ms
    if entrant.readings == 0:
        # Mayari cuts its work short when time runs out. A script's clock all but stands still.
        ms_per_reading = 1e-6
    else:
        ms_per_reading = speed * _USUAL_BUDGET_MS / entrant.readings * (bot.clock == "virtual")
    seconds = bot.timeout or 10 + 20 * (bot.budget_ms + own.pre_game_ms) / 1000
    return engine_class("bridge.JarBotSpec")(
        bot.name,
        entrant.class_name,
        list(urls),
        _shared_library(urls) if entrant.shares_classes else None,
        bot.sees_all,
        bot.quiet,
        bot.on_error == "warn",
        speed,
        ms_per_reading,
        max(1, round(bot.budget_ms)) if bot._own else 0,
        round(1000 * seconds),
        bot._overrun_ms,
        own.pre_game_ms,
        own.pre_game_folder,
    )


@cache
def _shared_library(urls: tuple[str, ...]) -> Any:
    return engine_class("bridge.Library")(list(urls))


def _competition_jars() -> list[Path]:
    folder = RELEASE.require("Each competition bot") / "lib" / "bots"
    return [folder / f"{name}.jar" for name in _JARS]


def _existing(given: object) -> Path:
    if not isinstance(given, str | os.PathLike) or not os.path.exists(user_path(given)):  # noqa: PTH110 (never raises)
        raise InputError(f"{given}: there is no such file or folder. Check the path.")
    return user_path(given).resolve()


def _require_class(name: str, class_path: Sequence[Path]) -> None:
    files: list[str] = []
    for entry in class_path:
        if entry.is_dir():
            files += [path.relative_to(entry).as_posix() for path in entry.rglob("*.class")]
            continue
        try:
            with zipfile.ZipFile(entry) as jar:
                files += jar.namelist()
        except ARCHIVE_ERRORS as error:
            raise InputError(f"{entry}: this is not a jar: {error}. Build it again.") from None
    classes = [file[:-6].replace("/", ".") for file in files if file.endswith(".class")]
    if name not in classes:
        same_ending = [known for known in classes if known.endswith(f".{name}")]
        near = same_ending or difflib.get_close_matches(str(name), classes) or classes[-10:]
        raise unknown_name("class", name, near, place=str(class_path[-1]))
