package gridarena.microrts.bots;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Legal;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Units;

/** Draws among the legal actions, favouring attacks, harvests and returns. */
final class RandomBot extends Bot {
    private static final int FAVOURED_WEIGHT = 5;

    private final boolean oneUnitPerTick;
    private int chosen;
    private int totalWeight;

    RandomBot(boolean oneUnitPerTick) {
        this.oneUnitPerTick = oneUnitPerTick;
    }

    @Override
    public void act(Board view, Orders orders, Workbench bench) {
        Roster idle = bench.others;
        idle.count = 0;
        for (int i = 0; i < view.count; i++) {
            if (isIdleOwn(view, view.list[i])) {
                idle.add(view.list[i]);
            }
        }
        if (idle.count == 0) {
            return;
        }
        int only = oneUnitPerTick ? idle.units[rng.below(idle.count)] : Units.NONE;
        bench.granted.clear();
        int spent = 0;
        for (int i = 0; i < idle.count; i++) {
            int unit = idle.units[i];
            if (!oneUnitPerTick || unit == only) {
                int action = permittedOrNap(view, unit, draw(view, unit), spent, bench);
                spent += view.table.cost(action);
                orders.add(unit, action);
            }
        }
        for (int i = 0; oneUnitPerTick && i < idle.count; i++) {
            if (idle.units[i] != only) {
                orders.add(idle.units[i], Action.waitFor(NAP_TICKS));
            }
        }
    }

    private int permittedOrNap(Board view, int unit, int action, int spent, Workbench bench) {
        if (Action.claimsCell(action)) {
            int cell = view.destination(unit, action);
            if (view.claimed[cell] || bench.granted.contains(cell)
                    || !isSolvent(view, spent, view.table.cost(action))) {
                return Action.waitFor(NAP_TICKS);
            }
            bench.granted.add(cell);
        }
        return action;
    }

    private int draw(Board view, int unit) {
        long options = Legal.options(view, unit, false);
        chosen = Action.waitFor(NAP_TICKS);
        totalWeight = 1;
        for (int i = 0; Legal.has(options, Action.ATTACK) && i < view.count; i++) {
            if (Legal.isTarget(view, unit, view.list[i])) {
                offer(Action.attack(view.units.cell[view.list[i]]), FAVOURED_WEIGHT);
            }
        }
        for (int kind = Action.MOVE; kind <= Action.PRODUCE; kind++) {
            for (int left = Legal.directions(options, kind); left != 0; left &= left - 1) {
                int direction = Integer.numberOfTrailingZeros(left);
                if (kind != Action.PRODUCE) {
                    offer(Action.toward(kind, direction), kind == Action.MOVE ? 1 : FAVOURED_WEIGHT);
                    continue;
                }
                for (long products = Legal.products(options); products != 0; products &= products - 1) {
                    offer(Action.produce(direction, Long.numberOfTrailingZeros(products)), 1);
                }
            }
        }
        return chosen;
    }

    /** Reservoir sampling: in the end each action is chosen in proportion to its weight. */
    private void offer(int action, int weight) {
        totalWeight += weight;
        if (rng.below(totalWeight) < weight) {
            chosen = action;
        }
    }
}
