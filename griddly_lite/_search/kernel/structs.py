"""The memory of one run of the search."""

from griddly_lite._kernel.memory import Span, Struct

# The rows of the worlds that a run works in.
ROOT, PARENT, CHILD = range(3)
# How a call of the kernel ends.
RUNNING, WON, EXHAUSTED, FULL, FAULT = range(5)
# What states are compared with when their novelty is measured: those of the same tier; of the same
# tier and counts of objects; or those that follow from the same change of either.
BY_TIER, BY_COUNTS, BY_ORIGIN = range(3)

TIERS, FIRST_TIER, PRIORITIES = 1024, 256, 4096
MOST_CHILDREN = 128
"""Where the players have more joint actions than this, a state gets a sample of them."""
WINDOW = 4096
"""The counters of atoms that go with one position of the avatars lie this close together."""


class Region(Struct):
    """Words of a world that matter to play."""

    start: int
    words: int
    per_object: int
    per_entry: int


class State(Struct):
    """A node of the search. Node 0 is none, and node 1 is the level's start."""

    parent: int
    depth: int
    next: int  # in its open list
    snapshot: int  # where it starts in `Run.snapshots`; 0 if the state must be played to
    tier: int  # its progress towards a win, from FIRST_TIER
    origin: int
    changes: int  # steps on the way that changed more than the avatars
    novelty: int  # 0 if it has a new atom, 1 if a new pair, and more the commoner its pairs are


class Strategy(Struct):
    """A tier is a weighted sum of progress, and within it the lowest weighted cost goes first."""

    goal: int  # for a step towards the Win condition
    reward: int
    event: int  # for a step that changes the number of some type
    novelty: int
    depth: int
    changes: int
    distance: int
    noise: int
    partition: int
    children: int  # if there are more joint actions, sample this many; 0 for MOST_CHILDREN
    greed: int  # of 16 expansions, so many take the best tier and the others any


class Run(Struct):
    strategy: Strategy
    exact: int  # whether keys tell apart all states whose futures can differ
    horizon: int  # keys hold the tick up to this
    keeps_score: int
    bound: int  # only shorter lines are wanted
    radius: int  # how many changes a state may be away from `line`
    random: int

    count: int
    steps: int
    effort: int
    winner: int
    lowest: int  # tier in use
    highest: int
    snapshot_end: int
    atom_count: int
    focus: int  # the atom of the avatars
    drew: int  # whether the rules have drawn a random number
    skipped: int  # whether an action or a state was left out
    cut: int  # whether a state met the time limit

    regions: Span[Region]
    changing: Span[int]  # the types whose objects can come, go or change
    moves: Span[int]  # by type
    ordered: Span[int]  # by type: whether the order of their ages can matter
    meetings: Span[int]  # pairs of types whose meeting may be progress, sorted
    line: Span[int]  # choices, by step and player

    actions: Span[int]
    options: Span[int]  # by player: how many choices it has, and then those
    atoms: Span[int]
    least: Span[int]  # by tier: no open list before this one has a node
    sizes: Span[int]  # by tier
    heads: Span[int]  # by tier and priority
    nodes: Span[State]
    choices: Span[int]  # by node and player: the action that led there, as an index of the mask
    path: Span[int]
    snapshots: Span[int]
