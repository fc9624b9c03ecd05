"""The data of the interpreter: a `Program` is a game's rules, and a `World` one game in play."""

from enum import IntEnum

from griddly_lite._kernel.memory import Span, Struct

NONE = -1
LARGEST = 2**31 - 1

# Types. The declared ones follow these two, in the order of their Vector channels.
EMPTY, BOUNDARY, FIRST_TYPE = range(3)
# Object 0 is nobody, so zeroed memory is an empty grid. The pseudo-objects come next.
NOBODY = 0
UNTURNED, UP, RIGHT, DOWN, LEFT = range(5)

# A comparison is the set of outcomes for which it holds.
LESS, EQUAL, GREATER = 1, 2, 4
# Where a chain of tests ends.
FALSE, TRUE = -1, -2

RANDOM_WORDS = 624
SPARE_FRAMES = 2
"""Beyond the deepest allowed: one to absorb the push that fails, and one for swapping."""
ENTITY_COLUMNS = ("type", "id", "x", "y", "z")
"""The type is its Vector channel plus 1, and 0 in the rows that are left over."""


class Op(IntEnum):
    END = 0
    MOVE_TO_DESTINATION = 1
    MOVE_TO_SOURCE = 2
    MOVE_TO = 3
    ROTATE = 4
    CASCADE = 5
    REMOVE = 6
    SPAWN = 7
    CHANGE_TO = 8
    REWARD = 9
    SET = 10
    ADD = 11
    SUBTRACT = 12
    EXEC = 13
    JUMP_UNLESS = 14
    JUMP = 15
    PRINT = 16
    ABORT = 17
    FAIL = 18


class Source(IntEnum):
    """Where an operand's value comes from."""

    LITERAL = 0
    VARIABLE = 1
    METADATA = 2
    STEPS = 3
    X = 4
    Y = 5
    DX = 6
    DY = 7
    OWNER = 8
    TILE = 9
    COUNT = 10
    SCORE = 11


class Holder(IntEnum):
    SELF = 0
    SOURCE = 1
    DESTINATION = 2


class Aim(IntEnum):
    """How an instance finds its source and destination."""

    BY_VECTOR = 0
    FROM_CELL = 1
    AT_TARGET = 2


class Fault(IntEnum):
    NONE = 0
    TOO_DEEP = 1
    TOO_MUCH_WORK = 2
    TOO_MANY_OBJECTS = 3
    TOO_MANY_DELAYED = 4
    SEARCH_TOO_LARGE = 5
    HISTORY_TOO_LONG = 6
    NO_SUCH_VARIABLE = 7
    NO_SUCH_INPUT = 8
    NO_SUCH_FACING = 9
    NO_SUCH_PLAYER = 10
    BROKEN_RULE = 11


class Happening(IntEnum):
    BEGAN = 0
    REWARDED = 1
    FINISHED = 2
    PRINTED = 3


class Look(IntEnum):
    """The kinds of observer."""

    NOTHING = 0
    VECTOR = 1
    ASCII = 2
    ENTITY = 3


class Ending(IntEnum):
    RUNNING = 0
    TERMINATED = 1
    TRUNCATED = 2
    RESETTING = 3


class Operand(Struct):
    source: int
    holder: int
    value: int  # the literal, or the index of the object variable, metadata name or counted type
    global_slot: int  # the global of this name, or NONE
    per_player: int
    site: int  # here and below: which place in the game file an error points at


class Test(Struct):
    holds_if: int
    left: Operand
    right: Operand
    if_true: int  # the next test, or TRUE or FALSE
    if_false: int


class Setting(Struct):
    name: int
    value: Operand


class Input(Struct):
    id: int
    dx: int
    dy: int
    facing_x: int
    facing_y: int
    metadata: Span[Setting]


class Search(Struct):
    target_type: int  # or NONE, for the location
    x: int
    y: int
    max_depth: int
    sign: int  # of the heuristic
    impassable: Span[int]  # by type


class Call(Struct):
    """An `exec` or an initial action."""

    action: int  # NONE if the game has no such action
    input_id: Operand
    delay: Operand
    randomize: int
    credits_owner: int
    metadata: Span[Setting]
    search: Span[Search]  # none or one
    site: int


class Command(Struct):
    op: int
    argument: int  # a type, a call or a test
    jump: int
    site: int
    first: Operand
    second: Operand


class Behaviour(Struct):
    precondition: int
    probability: float
    destination_code: int  # command 0 is END
    source_code: int


class Match(Struct):
    """The behaviours that one action has for one pair of types, in the order they run."""

    guarded: int
    certain: int  # all have probability 1
    behaviours: Span[Behaviour]


class Action(Struct):
    relative: int
    map_to_grid: int
    site: int
    inputs: Span[Input]  # in hash order
    input_of_id: Span[int]
    match_of_pair: Span[int]  # by source type, then destination type; match 0 is empty


class Trigger(Struct):
    action: int
    range: int
    boundary_only: int
    offset_x: int
    offset_y: int
    relative: int
    is_target: Span[int]  # by type


class Type(Struct):
    layer: int
    z: int
    character: int
    initial_values: Span[int]  # by variable
    has_variable: Span[int]
    initial_actions: Span[Call]
    choices: Span[int]  # the external actions that have this type as a source
    triggers: Span[Trigger]


class Term(Struct):
    """A step of a termination condition in postfix form."""

    holds_if: int  # 0 for `and` and `or`, which combine the two terms before them
    needs_both: int
    left: Operand
    right: Operand


class EndRule(Struct):
    result: int  # for the players it holds for: 1, -1, or 0 for `End`
    reward: int
    opposing_reward: int
    terms: Span[Term]


class View(Struct):
    look: int
    channels: int
    width: int
    height: int
    offset_x: int
    offset_y: int
    tracks: int
    rotates: int
    owner_channel: int  # here and below: the group's first channel, or NONE
    facing_channel: int
    variable_channel: int
    global_channel: int
    detailed: int  # whether there are owner, facing or variable channels
    reads_globals: int  # whether an entity column can change although its object does not
    globals: Span[Operand]
    entity_columns: Span[Operand]
    has_column: Span[int]  # by type, then entity column


class Instance(Struct):
    action: int
    source: int
    serial: int  # of the source, so that a delayed instance notices when the slot is reused
    dx: int
    dy: int
    facing_x: int
    facing_y: int
    delay: int
    originator: int
    authority: int
    site: int


class Frame(Struct):
    instance: Instance
    aim: int
    x: int  # the chosen cell, with Aim.FROM_CELL
    y: int
    target: int  # with Aim.AT_TARGET
    waited: int
    muted: int  # rewards are discarded
    level: int  # its own place on the stack, and so in `Program.metadata` and `Program.kept`
    source: int  # these two as they were when it began
    destination: int
    match: int
    kept: int
    part: int  # which list of commands is running: those of Dst, then those of Src
    next: int  # command; NONE until it has begun


class Ticket(Struct):
    """An entry of a heap."""

    key: int
    item: int


class Node(Struct):
    x: int
    y: int
    facing_x: int
    facing_y: int
    parent: int
    input_id: int
    sibling: int  # the next node of the same cell
    cost: float


class Handle(Struct):
    object: int
    serial: int


class Event(Struct):
    happening: int
    value: int  # the action that began, the reward, or the printed number
    player: int
    tick: int
    delay: int
    muted: int
    has_source: int  # not so for the initial actions of an object that found no room
    source_type: int
    source_owner: int
    source_x: int
    source_y: int
    destination_type: int
    destination_owner: int
    destination_x: int
    destination_y: int


class Program(Struct):
    """The rules, and working memory that is free between steps. Each thread has its own copy."""

    players: int
    layers: int
    variables: int  # distinct names of object variables
    metadata_names: int
    most_candidates: int
    avatar_type: int  # or NONE
    parts: int  # of an action
    action_ids: int
    grid_width: int  # of the largest level
    grid_height: int
    masks_read_clock: int
    max_steps: int
    max_work: int
    observer: View
    types: Span[Type]
    actions: Span[Action]
    external_actions: Span[int]
    choosing_types: Span[int]
    triggering_types: Span[int]
    matches: Span[Match]
    code: Span[Command]
    tests: Span[Test]
    calls: Span[Call]
    end_rules: Span[EndRule]
    initial_globals: Span[int]

    depth: int
    work_left: int
    fault: int
    fault_site: int
    fault_value: int
    fault_game: int
    keeps_history: int
    event_count: int
    stack: Span[Frame]
    metadata: Span[int]
    kept: Span[int]
    swaps: Span[int]
    turn_order: Span[int]
    verdicts: Span[int]
    due_entries: Span[int]
    triggering: Span[Handle]
    triggered: Span[Handle]
    nodes: Span[Node]
    open_nodes: Span[Ticket]
    first_node: Span[int]  # by cell; 0 for none
    by_age: Span[Ticket]  # a heap of objects, by serial
    events: Span[Event]


class Object(Struct):
    type: int
    owner: int
    x: int
    y: int
    facing: int
    dx: int
    dy: int
    tile: int
    first_owner: int  # whose slots of per-player globals it uses
    serial: int  # counts the episode's objects from 1; 0 while it is not on the grid
    next: int  # in its roster; once removed, among the removed or the free slots
    previous: int


class Place(Struct):
    """One layer of one cell. The type is repeated here to spare a look at the object."""

    object: int
    type: int


class Player(Struct):
    avatar: int  # the object it drives, which keeps its slot even when removed
    newest_avatar: int  # NOBODY once that is removed
    reward: int
    score: int
    result: int


class Roster(Struct):
    """The neutral, or the owned, objects of one type, oldest first."""

    first: int
    last: int


class Change(Struct):
    """An object came, went or was altered here."""

    object: int
    serial: int
    type: int
    x: int
    y: int


class MaskRow(Struct):
    player: int
    x: int
    y: int


class World(Struct):
    ending: int
    tick: int
    width: int
    height: int
    changed: int  # since the masks were written
    dirty_count: int  # may exceed the room in `dirty`, and then everything is redrawn
    queued: int
    removed: int  # objects that running instances may still refer to
    free_object: int
    used_objects: int
    serial: int
    free_entry: int
    used_entries: int
    mask_row_count: int
    entity_rows: int  # in use in each player's table, if the window is fixed
    random_index: int
    key: int  # of the streams for levels and sampled actions
    episodes: int
    samples: int

    players: Span[Player]  # from 0, which is neutral
    globals: Span[int]
    counts: Span[int]  # by type, then owner
    rosters: Span[Roster]  # by type, then whether owned
    contenders: Span[int]  # like `counts`: whether it owned one during reset; at 0, if any did
    places: Span[Place]  # by y, x, layer
    objects: Span[Object]
    variables: Span[int]  # by object, then variable
    dirty: Span[Change]
    mask_rows: Span[MaskRow]
    queue: Span[Ticket]  # a heap of entries, by the tick they are due
    entries: Span[Instance]
    entry_metadata: Span[int]
    random: Span[int]


class Placement(Struct):
    x: int
    y: int
    type: int
    owner: int
    facing: int


class Level(Struct):
    width: int
    height: int
    placements: Span[Placement]  # in the order of creation
