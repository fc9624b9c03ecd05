"""The A* of `exec: {Search: ...}`, with Griddly's order of ties and its 32-bit costs."""

import math

import numpy as np

from griddly_lite._kernel.board import facing_of, fail, inside, place_at, roster_of, spend, turned
from griddly_lite._kernel.codes import NOBODY, NONE, UNTURNED, Fault
from griddly_lite._kernel.heap import heap_pop, heap_push
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.memory import part_of
from griddly_lite._kernel.program import Action, Call, Program, Search
from griddly_lite._kernel.world import Object, World

_START = 0


@kernel
def first_input_on_path(program: Program, world: World, call: Call, seeker: Object) -> int:
    """The id of the input to play; 0 if there is no better place, NONE if there is no goal."""
    search = call.search[0]
    goal_x, goal_y = search.x, search.y
    if search.target_type != NONE:
        nearest = _nearest(program, world, search.target_type, seeker)
        if not nearest:
            return NONE
        goal_x, goal_y = world.objects[nearest].x, world.objects[nearest].y
    start = program.nodes[_START]
    start.x, start.y, start.facing_x, start.facing_y = seeker.x, seeker.y, seeker.dx, seeker.dy
    start.cost = 0.0
    node = _explore(program, world, call, goal_x, goal_y)
    input_id = 0
    while node != _START:
        input_id = program.nodes[node].input_id
        node = program.nodes[node].parent
    return input_id


@inline
def _nearest(program: Program, world: World, kind: int, seeker: Object) -> int:
    nearest, least = NOBODY, 1 << 62
    for owned in range(2):
        index = roster_of(world, kind, owned).first
        while index:
            thing = world.objects[index]
            dx, dy = thing.x - seeker.x, thing.y - seeker.y
            if dx * dx + dy * dy < least:
                nearest, least = index, dx * dx + dy * dy
            program.work_left -= 1
            index = thing.next
    return nearest


@inline
def _single(value: float) -> float:
    return float(np.float32(value))


@inline
def _as_key(estimate: float) -> int:
    """An integer that is ordered as the 32-bit float is."""
    bits = int(np.float32(abs(estimate)).view(np.int32))
    return bits if estimate >= 0 else -bits


@inline
def _length(dx: int, dy: int) -> float:
    return _single(math.sqrt(float(dx) * dx + float(dy) * dy))


@inline
def _passable(program: Program, world: World, search: Search, x: int, y: int) -> bool:
    if not inside(world, x, y):
        return False
    blocked = 0
    for layer in range(program.layers):
        blocked |= search.impassable[place_at(program, world, x, y, layer).type]
    return not blocked


@inline
def _node_for(program: Program, cell: int, facing_x: int, facing_y: int, unused: int) -> int:
    """The cell's node with this orientation. It is `unused` if the state is new."""
    index = program.first_node[cell]
    while index:
        node = program.nodes[index]
        if node.facing_x == facing_x and node.facing_y == facing_y:
            return index
        index = node.sibling
    node = program.nodes[unused]
    node.facing_x, node.facing_y, node.cost = facing_x, facing_y, math.inf
    node.sibling = program.first_node[cell]
    program.first_node[cell] = unused
    return unused


@kernel
def _explore(program: Program, world: World, call: Call, goal_x: int, goal_y: int) -> int:
    """Returns the node at which the search ends."""
    search = call.search[0]
    action: Action = program.actions[call.action]
    heap, current = program.open_nodes, _START
    heap_push(heap, 0, 0, _START)
    waiting = node_count = 1
    improvements = 0
    while waiting and not program.fault:
        current = heap_pop(heap, waiting)
        waiting -= 1
        node = program.nodes[current]
        if (node.x == goal_x and node.y == goal_y) or improvements >= search.max_depth:
            break
        if max(waiting, node_count) + len(action.inputs) >= len(heap):
            fail(program, Fault.SEARCH_TOO_LARGE, call.site, len(heap))
            break
        spend(program, len(action.inputs), call.site)
        facing = facing_of(node.facing_x, node.facing_y) if action.relative else UNTURNED
        for step in action.inputs:
            dx, dy = turned(facing, step.dx, step.dy)
            x, y = node.x + dx, node.y + dy
            if not _passable(program, world, search, x, y):
                continue
            facing_x, facing_y = turned(facing, step.facing_x, step.facing_y)
            index = _node_for(program, y * world.width + x, facing_x, facing_y, node_count)
            was_reached = index != node_count
            node_count += int(not was_reached)
            neighbour = program.nodes[index]
            cost = _single(node.cost + _length(dx, dy))
            if cost < neighbour.cost:
                neighbour.x, neighbour.y, neighbour.cost = x, y, cost
                neighbour.parent, neighbour.input_id = current, step.id
                key = _as_key(cost + search.sign * _length(goal_x - x, goal_y - y))
                if was_reached:
                    # Griddly's heap holds references, so a node's older tickets improve too.
                    program.work_left -= waiting >> 4
                    for ticket in part_of(heap, 0, waiting):
                        ticket.key = key if ticket.item == index else ticket.key
                heap_push(heap, waiting, key, index)
                waiting += 1
                improvements += 1
    for node in part_of(program.nodes, 1, node_count - 1):
        program.first_node[node.y * world.width + node.x] = 0
    return current
