"""Makes the bot or the policy that a player's name stands for."""

from collections.abc import Callable
from typing import Any

import gym_microrts
from gridarena._base.errors import InputError, needs_extra
from gridarena._core.batch import Policy
from gridarena_agents._config.hints import PlayerLike
from gridarena_agents._config.players import Player, find_player, name_of_player


def load_player(
    player: PlayerLike, *, seed: int | None = None
) -> str | gym_microrts.Bot | Policy | Callable[[], Policy]:
    """Turn a player's name into a bot or a policy, for the option `opponent` or `play_match`.

    A player is a bot's name, `"champion"`, a run, a checkpoint, `"FILE.jar:CLASS"` or
    `"FILE.py:NAME"`. The last two run that file's code. An agent samples its actions from `seed` if
    there is one.
    """
    return make_player(find_player(name_of_player(player)), seed)  # type: ignore[no-any-return]


def make_player(
    player: Player,
    seed: int | None,
    *,
    env_id: str | None = None,
    budget_ms: float = 100.0,
    device: str = "cpu",
    deterministic: bool = False,
) -> Any:
    """A class stays a class, so that each environment or match makes an object of its own."""
    if player.kind == "python":
        return player.code
    if player.kind == "bot":
        is_own = player.name in gym_microrts.bot_names(competition=False)
        as_named = is_own or budget_ms == 100.0
        return player.name if as_named else gym_microrts.Bot(player.name, budget_ms=budget_ms)
    assert player.file is not None
    if player.kind == "jar":
        return gym_microrts.Bot.from_jar(player.file, player.member, budget_ms=budget_ms)
    with needs_extra(f"The player {player.name}"):
        from gridarena_agents._policies.policy import policy_of

    policy = policy_of(player, device, deterministic, seed)
    if env_id not in (None, policy.env_id):
        raise InputError(f"{player.name} plays {policy.env_id}, and cannot play {env_id}.")
    return policy
