"""What becomes of a player that throws or hangs."""

import warnings
from dataclasses import dataclass
from typing import Any

from gridarena._base.errors import Error

AFTER_THE_GAME = -1


@dataclass(frozen=True)
class Failure:
    player: int
    tick: int
    """AFTER_THE_GAME if it failed on hearing the result."""
    message: str
    sits_out: bool = False
    """Whether the user asked for the games to go on without it."""
    overran: bool = False
    game: int = 0

    @classmethod
    def from_java(cls, report: Any) -> "Failure":
        bot = report.bot()
        message = f"The bot {bot.name()} in game {report.game()} {report.problem()}"
        player, tick, game = int(report.player()), int(report.tick()), int(report.game())
        return cls(player, tick, message, bool(bot.sitsOut()), bool(report.overran()), game)

    def raise_or_warn(self) -> None:
        if not self.sits_out:
            raise BotError(
                f"{self.message}. The games have been stopped: call reset(). To play on in such "
                'cases, use gym_microrts.Bot(..., on_error="warn") or, for a single game, '
                'play_match(..., on_error="lose").',
                self,
            )
        warning = BotWarning(f"{self.message}. It sits out this episode.")
        warning.game = self.game
        warnings.warn(warning, stacklevel=2)


class BotWarning(UserWarning):
    """Warns that a `Bot` with `on_error="warn"` has thrown an exception."""

    game = 0
    """The index of that bot's game in the batch."""


class BotError(Error):
    """A bot from a jar has thrown or hung."""

    def __init__(self, message: str, failure: Failure | None = None) -> None:
        super().__init__(message)
        self.failure = failure
