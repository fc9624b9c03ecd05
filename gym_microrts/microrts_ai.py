"""Gym-µRTS's bots: functions that scripts pass in `ai2s`, and label by their `__name__`."""

from collections.abc import Callable

__all__ = [
    "ALL_AIS",
    "POHeavyRush",
    "POLightRush",
    "PORangedRush",
    "POWorkerRush",
    "coacAI",
    "droplet",
    "guidedRojoA3N",
    "heavyRushAI",
    "izanagi",
    "lightRushAI",
    "mayari",
    "mixedBot",
    "naiveMCTSAI",
    "passiveAI",
    "randomAI",
    "randomBiasedAI",
    "rangedRushAI",
    "rojo",
    "tiamat",
    "workerRushAI",
]


def _factory(name: str) -> Callable[[object], str]:
    def make(utt: object) -> str:
        return name

    # With these names the function can also be pickled.
    make.__name__ = make.__qualname__ = name
    make.__doc__ = f"Stands for the bot {name} in `ai1s` and `ai2s`."
    make.bot_name = name  # type: ignore[attr-defined]  # The new API takes it for that name.
    return make


randomBiasedAI = _factory("randomBiasedAI")
randomAI = _factory("randomAI")
passiveAI = _factory("passiveAI")
workerRushAI = _factory("workerRushAI")
lightRushAI = _factory("lightRushAI")
heavyRushAI = _factory("heavyRushAI")
rangedRushAI = _factory("rangedRushAI")
POWorkerRush = _factory("POWorkerRush")
POLightRush = _factory("POLightRush")
POHeavyRush = _factory("POHeavyRush")
PORangedRush = _factory("PORangedRush")
coacAI = _factory("coacAI")
mayari = _factory("mayari")
naiveMCTSAI = _factory("naiveMCTSAI")
mixedBot = _factory("mixedBot")
rojo = _factory("rojo")
izanagi = _factory("izanagi")
tiamat = _factory("tiamat")
droplet = _factory("droplet")
guidedRojoA3N = _factory("guidedRojoA3N")

ALL_AIS = [randomBiasedAI, randomAI, passiveAI, workerRushAI, lightRushAI, coacAI, naiveMCTSAI]
"""The bots that Gym-µRTS lists under this name, which are not all of those above."""
