"""The structs of one game in play, and of the level that it starts from."""

from griddly_lite._kernel.memory import Span, Struct


class Object(Struct):
    type: int
    owner: int
    x: int
    y: int
    facing: int
    serial: int  # counts the episode's objects from 1; 0 while it is not on the grid
    dx: int
    dy: int
    tile: int
    first_owner: int  # whose slots of per-player globals it uses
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


class Ticket(Struct):
    """An entry of a heap."""

    key: int
    item: int


class World(Struct):
    """What every step needs comes last, next to the first rooms."""

    players: Span[Player]  # from 0, which is neutral
    globals: Span[int]
    counts: Span[int]  # by type, then owner
    rosters: Span[Roster]  # by type, then whether owned
    contenders: Span[int]  # like `counts`: whether it owned one during reset; at 0, if any did
    places: Span[Place]  # by y, x, layer
    objects: Span[Object]
    variables: Span[int]  # by object, then variable
    mask_rows: Span[MaskRow]
    queue: Span[Ticket]  # a heap of entries, by the tick they are due
    entries: Span[Instance]
    entry_metadata: Span[int]
    random: Span[int]

    key: int  # of the streams for levels and sampled actions
    episodes: int
    free_object: int
    used_objects: int
    serial: int
    entity_rows: int  # in use in each player's table, if the window is fixed
    samples: int
    used_entries: int
    free_entry: int
    queued: int
    random_index: int
    mask_row_count: int
    removed: int  # objects that running instances may still refer to
    changed: int  # since the masks were written
    dirty_count: int  # may exceed the room in `Program.dirty`, and then everything is redrawn
    ending: int
    tick: int
    width: int
    height: int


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
