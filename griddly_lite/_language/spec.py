"""Every key of a game file. The reader, the checker and the JSON Schema all come from here."""

from dataclasses import dataclass
from typing import Any

from griddly_lite._language.commands import (
    COMMANDS,
    Command,
    Condition,
    Conditions,
)
from griddly_lite._language.looks import Appearance, Colour, Picture, Rgb
from griddly_lite._language.nodes import Entries, Items, Node
from griddly_lite._language.problems import Place, Problems, Word
from griddly_lite._language.shapes import (
    COUNT,
    FLAG,
    INTEGER,
    NAMES,
    PAIR,
    PROBABILITY,
    PROSE,
    TEXT,
    Character,
    Forgiving,
    ListOf,
    MapOf,
    OneOf,
    Pair,
    Record,
    Schema,
    Shape,
    key,
)

PSEUDO_TYPES = ("_empty", "_boundary")
OBSERVER_KINDS = {
    **{name: name for name in ("Vector", "ASCII", "Entity", "Sprite2D", "Block2D", "Isometric")},
    "VECTOR": "Vector",
    "ENTITY": "Entity",
    "SPRITE_2D": "Sprite2D",
    "BLOCK_2D": "Block2D",
    "ISOMETRIC": "Isometric",
}
BUILT_IN_OBSERVERS = (*dict.fromkeys(OBSERVER_KINDS.values()), "None")


_SHOWN_NAMES = Forgiving(NAMES)  # Griddly reads an observer's options only if it is used


class _FlagOrNames(Shape):
    """A flag for the Vector and ASCII observers, type names for the Entity observer."""

    def read(self, node: Node, problems: Problems) -> Any:
        flag = FLAG.convert(node) if isinstance(node, Word) else None
        return _SHOWN_NAMES.read(node, problems) if flag is None else flag

    def schema(self) -> Schema:
        return NAMES.schema()


@dataclass(frozen=True)
class Observer(Picture):
    """What is None falls back to `Player.Observer`, and then to the default."""

    kind: Word | None = key(
        "Type", Forgiving(OneOf(*OBSERVER_KINDS)), "For a name of your own.", None
    )
    width: int | None = key("Width", COUNT, "In cells; 0 is the level's.", None)
    height: int | None = key("Height", COUNT, "In cells; 0 is the level's.", None)
    offset_x: int | None = key("OffsetX", INTEGER, "Shifts the window.", None)
    offset_y: int | None = key("OffsetY", INTEGER, "When tracking, shows more ahead.", None)
    tracks: bool | None = key("TrackAvatar", FLAG, "Centre the window on the avatar.", None)
    rotates: bool | None = key("RotateWithAvatar", FLAG, "Turn it so that ahead is up.", None)
    owners: bool | tuple[Word, ...] | None = key(
        "IncludePlayerId",
        _FlagOrNames(),
        "Show owners. For Entity, of these types.",
        None,
        ["Vector", "ASCII", "Entity"],
    )
    facings: bool | tuple[Word, ...] | None = key(
        "IncludeRotation",
        _FlagOrNames(),
        "Show facings. For Entity, of these types.",
        None,
        ["Vector", "Entity"],
    )
    variables: bool | None = key("IncludeVariables", FLAG, "Show variables.", None, ["Vector"])
    globals: tuple[Word, ...] = key(
        "GlobalVariableMapping", _SHOWN_NAMES, "Globals to show.", (), ["Vector", "Entity"]
    )
    variables_by_type: dict[Word, tuple[Word, ...]] = key(
        "VariableMapping", MapOf(_SHOWN_NAMES), "The variables to show, by type.", {}, ["Entity"]
    )
    masks: bool | None = key("IncludeMasks", FLAG, "Old API: add action masks.", None, ["Entity"])
    padding: int | None = key("Padding", COUNT, "Characters for each cell.", None, ["ASCII"])


@dataclass(frozen=True)
class Player:
    place: Place
    count: int = key("Count", COUNT, "The number of players.", 1)
    avatar: Word | None = key(
        "AvatarObject", TEXT, "The type that a player drives. Without it, units are selected.", None
    )
    observer: Observer | None = key("Observer", Record(Observer), "Players' defaults.", None)
    colours: tuple[Rgb, ...] = key(
        "Colors", Forgiving(ListOf(Colour())), "One for each player, in pictures.", ()
    )


@dataclass(frozen=True)
class Variable:
    place: Place
    name: Word = key("Name", TEXT, "The variable's name.")
    initial_value: int = key("InitialValue", INTEGER, "Its value at first.", 0)


@dataclass(frozen=True)
class Global(Variable):
    per_player: bool = key("PerPlayer", FLAG, "Each player has one of its own.", False)


_ANY_OF = Conditions(list_needs_all=False)


@dataclass(frozen=True)
class EndRule:
    place: Place
    condition: Condition = key("Conditions", _ANY_OF, "The rule holds if any of these does.")
    reward: int = key("Reward", INTEGER, "For the players it holds for.", 0)
    opposing_reward: int = key("OpposingReward", INTEGER, "For the others.", 0)


class _EndRules(Shape):
    """A list of conditions, which is one rule; or a list of rules."""

    _rules = ListOf(Record(EndRule))

    def read(self, node: Node, problems: Problems) -> tuple[EndRule, ...] | None:
        if isinstance(node, Word) or (isinstance(node, Entries) and not node.entries):
            return self._rules.read(node, problems)
        first = node.items[0] if isinstance(node, Items) and node.items else None
        if isinstance(first, Entries) and (len(first.entries) > 1 or "Conditions" in first.entries):
            return self._rules.read(node, problems)
        return (EndRule(node.place, _ANY_OF.read(node, problems), 0, 0),)

    def schema(self) -> Schema:
        return {"anyOf": [_ANY_OF.schema(), self._rules.schema()]}


@dataclass(frozen=True)
class Termination:
    place: Place
    win: tuple[EndRule, ...] = key("Win", _EndRules(), "Those it holds for win.", ())
    lose: tuple[EndRule, ...] = key("Lose", _EndRules(), "Those it holds for lose.", ())
    end: tuple[EndRule, ...] = key("End", _EndRules(), "The episode ends with no result.", ())


@dataclass(frozen=True)
class Environment:
    place: Place
    name: str = key("Name", TEXT, "The game's name.", "UnknownEnvironment")
    description: str = key("Description", PROSE, "What the game is about.", "")
    player: Player | None = key("Player", Record(Player), "Who plays, and how.", None)
    observers: dict[Word, Observer] = key(
        "Observers", MapOf(Record(Observer)), "Options, by observer.", {}
    )
    variables: tuple[Global, ...] = key("Variables", ListOf(Record(Global)), "Globals.", ())
    termination: Termination | None = key(
        "Termination", Record(Termination), "When an episode ends.", None
    )
    levels: tuple[Word, ...] = key("Levels", ListOf(TEXT), "Maps, numbered from 0.", ())


@dataclass(frozen=True)
class InitialAction:
    place: Place
    action: Word = key("Action", TEXT, "What a new object of this type does.")
    input_id: int = key("ActionId", COUNT, "Its input; 0 keeps the creator's vectors.", 0)
    delay: int = key("Delay", INTEGER, "Ticks to wait first.", 0)
    randomize: bool = key("Randomize", FLAG, "Choose an input at random.", False)


@dataclass(frozen=True)
class ObjectType:
    place: Place
    name: Word = key("Name", TEXT, "The type's name.")
    character: Word | None = key("MapCharacter", Character(), "Stands for it in levels.", None)
    z: int = key("Z", INTEGER, "Its layer. A cell holds one object on each.", 0)
    variables: tuple[Variable, ...] = key(
        "Variables", ListOf(Record(Variable)), "Each object has its own.", ()
    )
    initial_actions: tuple[InitialAction, ...] = key(
        "InitialActions", ListOf(Record(InitialAction)), "Performed on creation.", ()
    )
    appearances: dict[Word, tuple[Appearance, ...]] = key(
        "Observers",
        MapOf(ListOf(Record(Appearance), or_one=True)),
        "Its look, by observer: one, or a list that set_tile chooses from.",
        {},
    )


@dataclass(frozen=True)
class Input:
    place: Place
    vector: tuple[int, int] = key("VectorToDest", PAIR, "From source to destination.", (0, 0))
    orientation: tuple[int, int] = key("OrientationVector", PAIR, "For rot: _dir.", (0, 0))
    metadata: dict[Word, int] = key("MetaData", MapOf(INTEGER), "Values for meta.NAME.", {})
    description: str = key("Description", TEXT, "What the input does.", "")


@dataclass(frozen=True)
class InputMapping:
    place: Place
    internal: bool = key("Internal", FLAG, "Players cannot choose this action.", False)
    relative: bool = key("Relative", FLAG, "Vectors turn with the source.", False)
    map_to_grid: bool = key("MapToGrid", FLAG, "Aim at a random cell.", False)
    inputs: dict[Word, Input] | None = key(
        "Inputs", MapOf(Record(Input)), "By id, from 1. Default: left, up, right, down.", None
    )


@dataclass(frozen=True)
class Trigger:
    place: Place
    kind: str = key(
        "Type",
        OneOf("RANGE_BOX_AREA", "RANGE_BOX_BOUNDARY", "NONE"),
        "The whole square, or only its edge. No object can have a trigger of the type NONE.",
        "RANGE_BOX_AREA",
    )
    range: int = key("Range", INTEGER, "From the centre to the edge.", 1)
    offset: tuple[int, int] = key(
        "Offset", Pair(or_x=True), "From the source to the centre.", (0, 0)
    )
    relative: bool = key("Relative", FLAG, "The offset turns with the source.", False)


@dataclass(frozen=True)
class Destination:
    place: Place
    types: tuple[str, ...] = key("Object", NAMES, "Types, _empty or _boundary.", ("_empty",))
    commands: tuple[Command, ...] = key("Commands", COMMANDS, "What that object does.", ())


@dataclass(frozen=True)
class Source(Destination):
    precondition: Condition | None = key(
        "Preconditions", Conditions(list_needs_all=True), "All must hold.", None
    )


@dataclass(frozen=True)
class Behaviour:
    place: Place
    probability: float | None = key("Probability", PROBABILITY, "Default: the action's.", None)
    source: Source | None = key("Src", Record(Source), "The object that acts.", None)
    destination: Destination | None = key("Dst", Record(Destination), "What it meets.", None)

    @property
    def src(self) -> Source:
        return self.source or Source(self.place, ("_empty",), (), None)

    @property
    def dst(self) -> Destination:
        return self.destination or Destination(self.place, ("_empty",), ())


@dataclass(frozen=True)
class Action:
    place: Place
    name: Word = key("Name", TEXT, "The action's name.")
    probability: float = key("Probability", PROBABILITY, "That a behaviour happens.", 1.0)
    mapping: InputMapping | None = key("InputMapping", Record(InputMapping), "Its inputs.", None)
    trigger: Trigger | None = key("Trigger", Record(Trigger), "Fire on nearby objects.", None)
    behaviours: tuple[Behaviour, ...] = key(
        "Behaviours",
        ListOf(Record(Behaviour), ignores_mapping=True),
        "What happens when a source meets something.",
        (),
    )

    @property
    def internal(self) -> bool:
        return self.trigger is not None or (self.mapping is not None and self.mapping.internal)

    @property
    def relative(self) -> bool:
        return self.trigger is None and self.mapping is not None and self.mapping.relative

    @property
    def map_to_grid(self) -> bool:
        return self.trigger is None and self.mapping is not None and self.mapping.map_to_grid

    @property
    def inputs(self) -> dict[int, Input]:
        if self.trigger is not None or self.map_to_grid:
            return {}
        if self.mapping is None or self.mapping.inputs is None:
            return {
                number: Input(self.place, vector, vector, {}, name)
                for number, (name, vector) in enumerate(_DEFAULT_INPUTS.items(), start=1)
            }
        given = self.mapping.inputs.items()
        return {int(number): one for number, one in given if is_input_id(number)}


_DEFAULT_INPUTS = {"Left": (-1, 0), "Up": (0, -1), "Right": (1, 0), "Down": (0, 1)}


def is_input_id(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= 6


@dataclass(frozen=True)
class Document:
    place: Place
    version: str = key("Version", PROSE, "Ignored.", "")
    environment: Environment = key("Environment", Record(Environment), "Players, ends and levels.")
    actions: tuple[Action, ...] = key("Actions", ListOf(Record(Action)), "The rules.")
    objects: tuple[ObjectType, ...] = key("Objects", ListOf(Record(ObjectType)), "The types.")
