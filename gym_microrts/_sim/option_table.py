"""Each option of `MicroRTS-v0`, once: its type, its default, its bounds and its help."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, TypeAlias, TypedDict

from gridarena._core.batch import Array, Policy
from gridarena._core.options import CommonOptions, Option, VectorOptions, options_of
from gym_microrts._game.catalogue import MapLike
from gym_microrts._game.rules import ORIGINAL_LIMIT
from gym_microrts._game.unit_tables import UnitTableLike
from gym_microrts._play.bots import BotLike

Player: TypeAlias = BotLike | Policy | Callable[[], Policy]

USUAL_ACTING_UNITS = 32


class GameOptions(TypedDict, total=False):
    map: Annotated[MapLike | Sequence[MapLike], Option("basesWorkers16x16")]
    """The map to play: a name, a path, a map's text or a `Map`. `"random12x12"` or `"varied12x12"`,
    at any size, generates a new map for each episode. From a list, each episode draws one, and
    smaller maps are padded with walls to the right and below."""
    opponent: Annotated[Player | Sequence[Player], Option("passiveAI")]
    """Who plays the other side: a bot, a Python policy, or `"self"`, which gives both sides a slot.
    A list is assigned to the games in turn, and `envs.opponents` shows the result."""
    seat: Annotated[int | Literal["random"], Option(0, (0, 1))]
    """Which player you are. `"random"` draws a seat for each episode. The two slots of a self-play
    game are always players 0 and 1."""
    max_steps: Annotated[int | Literal["auto", "competition"] | None, Option(ORIGINAL_LIMIT)]
    """Truncate an episode after this many ticks, or never with `None`. `"auto"` is 250 × √(W·H) for
    the largest map in the list, and at least 2,000. `"competition"` gives each map the limit that
    it has in the µRTS competition."""
    partial_obs: Annotated[bool, Option(False)]
    """Play under fog of war: each player sees only the units within sight of its own."""
    unit_types: Annotated[UnitTableLike, Option(1)]
    """The unit table, which sets the units' costs, strengths and speeds: standard table 1, 2 or 3,
    a JSON or XML file, the text of one, or a `UnitTable`."""
    conflict_strategy: Annotated[int | None, Option(None)]
    """What happens when two orders of one tick clash: 1 cancels both, 2 cancels one at random, and
    3 cancels each side's in turn. By default the unit table decides."""
    skip_ticks: Annotated[bool, Option(False)]
    """Let each step run on until one of your units can do more than wait, for at most 1,000 ticks.
    The step's reward is the sum over those ticks."""
    frame_skip: Annotated[int, Option(0, (0, 1000))]
    """After each tick with orders, let this many ticks pass in which neither side gives any."""
    reward_weight: Annotated[Sequence[float] | Array, Option((10, 1, 1, 0.2, 1, 4))]
    """The weights of the six reward parts: the result, then the orders to gather, to make a worker,
    to make a building, to attack, and to make a soldier."""
    material_weight: Annotated[float, Option(0.0)]
    """Add this times the change in material balance (your material less the enemy's) to the reward.
    It counts units under fog too."""
    teacher: Annotated[Player | None, Option(None)]
    """A bot or a policy that `teacher_actions()` asks what it would do in your place. It never
    changes the game."""
    render_view: Annotated[int | Literal["global"], Option("global", (0, 1))]
    """Render the whole game, or only what the player with this number sees."""


class EncodingOptions(TypedDict, total=False):
    observation: Annotated[
        Literal["planes", "planes27", "rich", "units", "survey", "table"], Option("planes")
    ]
    """What the agent sees. `"planes"` is Gym-µRTS's one-hot planes, `"planes27"` those of its
    paper, and `"rich"` adds more planes. `"units"` is a row of features for each unit that can act,
    `"survey"` the champion's richer rows, and `"table"` a row of raw values for every unit in
    view."""
    actions: Annotated[Literal["grid", "units"] | None, Option(None)]
    """The form of an action. `"grid"` has seven components for every cell, as in Gym-µRTS, and
    `"units"` one choice for each unit that can act. The default is `"units"` with the
    observations `"units"` and `"survey"`, and otherwise `"grid"`."""
    max_acting_units: Annotated[int | None, Option(None, (1, 4096))]
    """With `actions="units"`, how many units get an order in one step; 32 by default. When more can
    act, they take equal turns, and the others stay idle."""
    strict_masks: Annotated[bool, Option(False)]
    """Also mask orders that would be dropped because an action under way has already claimed their
    cell or their resources."""
    wait_ticks: Annotated[int, Option(1, (1, 1000))]
    """After a unit is told to wait, do not ask for its next order for this many ticks. It is asked
    sooner if its legal actions change, or if an enemy within 5 cells appears, disappears, sets off
    or arrives."""


class MicroRTSOptions(GameOptions, EncodingOptions, CommonOptions, total=False):
    """The keywords of `MicroRTSEnv`, and of `gym.make("MicroRTS-v0")`."""


class MicroRTSVectorOptions(MicroRTSOptions, VectorOptions, total=False):
    """The keywords of `MicroRTSVectorEnv`, and of `gym.make_vec("MicroRTS-v0")`."""


GAME_OPTIONS, ENCODING_OPTIONS = options_of(GameOptions), options_of(EncodingOptions)
OPTIONS = GAME_OPTIONS | ENCODING_OPTIONS


def defaults_of(*names: str) -> dict[str, Any]:
    return {name: OPTIONS[name].default for name in names}
