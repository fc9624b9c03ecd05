"""Win, Lose and End rules. A condition is false, true, or says nothing about a player."""

from griddly_lite._kernel.codes import Ending, Source
from griddly_lite._kernel.jit import inline, kernel
from griddly_lite._kernel.operands import compares, global_value
from griddly_lite._kernel.program import EndRule, Operand, Program
from griddly_lite._kernel.world import World

_UNCOVERED, _FALSE, _TRUE = range(3)


@inline
def apply_end_rules(program: Program, world: World) -> None:
    for rule in program.end_rules:
        for player in range(1, program.players + 1):
            if _verdict(program, world, rule, player) == _TRUE:
                _end(program, world, rule)
                return
    if world.tick >= program.max_steps:
        world.ending = Ending.TRUNCATED.value


@kernel
def _end(program: Program, world: World, rule: EndRule) -> None:
    world.ending = Ending.TERMINATED.value
    for player in range(1, program.players + 1):
        verdict = _verdict(program, world, rule, player)
        if rule.result and verdict != _UNCOVERED:
            seat = world.players[player]
            seat.result = rule.result if verdict == _TRUE else -rule.result
            seat.reward += rule.reward if verdict == _TRUE else rule.opposing_reward


@inline
def _verdict(program: Program, world: World, rule: EndRule, player: int) -> int:
    depth, verdict = 0, _UNCOVERED
    for term in rule.terms:
        if term.holds_if:
            program.verdicts[depth] = verdict
            depth += 1
            verdict = _UNCOVERED
            slot = _slot_on_left(program, world, term.left, player)
            if slot >= 0:
                left = _value(program, world, term.left, slot)
                right = _value(program, world, term.right, _slot_on_right(program, term.right))
                verdict = _FALSE + int(compares(term.holds_if, left, right))
        else:
            depth -= 1
            other = program.verdicts[depth]
            both = term.needs_both and verdict != _UNCOVERED and other != _UNCOVERED
            verdict = min(verdict, other) if both else max(verdict, other)
    return verdict


@inline
def _slot_on_left(program: Program, world: World, operand: Operand, player: int) -> int:
    """Whose value speaks for the player; negative if the operand does not cover it."""
    if operand.source != Source.COUNT:
        return player
    first = operand.value * (program.players + 1)
    if not world.contenders[first]:
        return 0
    return player if world.contenders[first + player] else -1


@inline
def _slot_on_right(program: Program, operand: Operand) -> int:
    """Griddly compares everybody with the neutral count, or with the last player's variable."""
    return 0 if operand.source == Source.COUNT else program.players


@inline
def _value(program: Program, world: World, operand: Operand, slot: int) -> int:
    if operand.source == Source.COUNT:
        return world.counts[operand.value * (program.players + 1) + slot]
    if operand.source == Source.SCORE:
        return world.players[slot].score + world.players[slot].reward
    return global_value(world, operand, slot)
