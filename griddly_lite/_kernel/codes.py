"""The numbers whose meaning the compiler, the interpreter and its callers agree on."""

from enum import IntEnum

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
    """The kinds of event, each with the meaning of its value."""

    BEGAN = 0  # the action
    REWARDED = 1  # the amount
    FINISHED = 2
    PRINTED = 3  # the number
    # The rest are logged only in a trace.
    TURNED_TO_GAME = 4  # the game
    DISOBEYED = 5
    TEST_FAILED = 6  # the test
    STOPPED = 7  # the behaviour
    KEPT = 8  # the behaviour
    UNLUCKY = 9
    ABORTED = 10  # the command's site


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
