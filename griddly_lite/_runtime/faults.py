"""The errors of games that fail while they are played."""

from griddly_lite._compiler.plan import Plan
from griddly_lite._kernel.codes import NONE, Fault
from griddly_lite._kernel.program import Program
from griddly_lite._language.problems import GameRuleError

# fault: (its limit, what the rule does, the likely cause)
_RUNAWAYS = {
    Fault.TOO_DEEP: ("depth", "nests more than {:,} actions", "calls itself without a Delay"),
    Fault.TOO_MUCH_WORK: ("work", "takes a step past {:,} operations", "multiplies without end"),
    Fault.TOO_MANY_OBJECTS: ("objects", "makes more than {:,} objects", "spawns without end"),
    Fault.TOO_MANY_DELAYED: (
        "delayed",
        "queues more than {:,} delayed actions",
        "schedules more actions than fall due",
    ),
    Fault.SEARCH_TOO_LARGE: ("search", "searches more than {:,} nodes", "has too large a MaxDepth"),
    Fault.HISTORY_TOO_LONG: ("history", "logs more than {:,} events", "multiplies without end"),
}


def rule_error(plan: Plan, program: Program) -> GameRuleError:
    symbols, fault, value = plan.tables.symbols, Fault(program.fault), program.fault_value
    if fault in _RUNAWAYS:
        name, what, cause = _RUNAWAYS[fault]
        limit = getattr(plan.limits, name)
        what = what.format(limit)
        advice = f'Perhaps it {cause}. If it is meant, pass limits={{"{name}": {limit * 4}}}.'
    elif fault == Fault.NO_SUCH_VARIABLE:
        what = f'uses something that an object of type "{list(symbols.types)[value]}" does not have'
        advice = "Declare the variable. Note that src. and dst. are looked up again after a move."
    elif fault == Fault.NO_SUCH_INPUT:
        what, advice = f"asks for input {value}, which does not exist", "Add it to the Inputs."
    elif fault == Fault.NO_SUCH_FACING:
        what, advice = "turns to a vector that is no facing", "Its x or y must be 1 or -1."
    elif fault == Fault.NO_SUCH_PLAYER:
        what, advice = f"gives an object to player {value}", "Owners go from 0 to Player.Count."
    else:
        what, advice = "has a mistake here", "`gridarena check` explains it."
    if program.fault_site == NONE:
        where = f"{plan.game.file_name}: the level {what}"
    else:
        place, rule = symbols.sites[program.fault_site]
        where = f"{place}: {rule} {what}\n{place.quote()}"
    return GameRuleError(f"{where}\n{advice} (Game {program.fault_game} of the batch.)")
