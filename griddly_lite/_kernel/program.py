"""The structs of a game's compiled rules, and of the working memory that runs them."""

from griddly_lite._kernel.memory import Span, Struct
from griddly_lite._kernel.world import Change, Instance, Ticket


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
    jump: int  # at the END of a list of Dst, the list of Src; at that of Src, NONE
    on_source: int
    can_push: int  # whether it may leave instances on the stack
    site: int
    first: Operand
    second: Operand


class Behaviour(Struct):
    number: int  # among those of all the actions, in the file's order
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
    shared_names: Span[Operand]  # globals that are also variables of some objects
    entity_columns: Span[Operand]
    has_column: Span[int]  # by type, then entity column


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


class Sighting(Struct):
    object: int
    pixel: int


class Tally(Struct):
    """How often a behaviour's two types met, and what came of it."""

    met: int
    stopped: int  # by its precondition
    ran: int


class Event(Struct):
    happening: int
    value: int  # what `Happening` says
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
    left: int  # the two sides of a test
    right: int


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
    selects_cells: int  # whether a player can choose its source by a cell
    max_steps: int
    max_work: int
    hot_words: int  # how many of a world's first words every step needs
    keeps_history: int
    traces: int  # the history also says why, and the tallies count
    observer: View
    types: Span[Type]
    type_of_layer: Span[int]  # any one
    actions: Span[Action]
    recurring: Span[int]  # by action: itself, if it schedules itself again; else NONE
    external_actions: Span[int]
    choosing_types: Span[int]
    triggering_types: Span[int]
    matches: Span[Match]
    code: Span[Command]
    resumptions: Span[int]  # the commands that follow one that can push instances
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
    event_count: int
    scheduled_count: int
    stack: Span[Frame]
    metadata: Span[int]
    kept: Span[int]
    swaps: Span[int]
    turn_order: Span[int]
    verdicts: Span[int]
    dirty: Span[Change]  # of the game that is being stepped
    shown: Span[Sighting]
    due_entries: Span[int]
    scheduled: Span[Ticket]  # not yet in the world's queue
    triggering: Span[Handle]
    triggered: Span[Handle]
    nodes: Span[Node]
    open_nodes: Span[Ticket]
    first_node: Span[int]  # by cell; 0 for none
    by_age: Span[Ticket]  # a heap of objects, by serial
    tallies: Span[Tally]  # by behaviour
    events: Span[Event]


FIRST_WORKING_WORD = Program.FIELDS["depth"][0]
"""Play changes nothing before it, nor what the spans before it hold."""
