package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Legal;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Setup;

/** Gym-µRTS's actions: seven components for each cell, read where an idle unit stands. */
final class GridActions extends ActionFormat {
    /** Components 1 to 4 are the directions of the kinds with those numbers. */
    private static final int KIND = 0;
    private static final int PRODUCT = 5;
    private static final int TARGET = 6;

    private final Grid grid;
    private final int firstTarget;
    private final int window;
    private final byte[] noTargets;
    /** The rows of the mask that are not all zero, and whether any of them has an attack. */
    private final int[] shownRows;
    private int shownCount;
    private boolean showsTargets;
    /** The first of them if it allows only waiting, or else -1. */
    private int waitingRow = -1;

    GridActions(Setup setup, SlotGroup side, int slot, ActorList listed, boolean asksWaiters) {
        super(setup, side, slot, listed, asksWaiters);
        grid = setup.grid();
        firstTarget = Legal.FIRST_PRODUCT + setup.table().size();
        window = (int) Math.sqrt(side.encoding().choices()[TARGET]);
        shownRows = new int[setup.maxUnits()];
        noTargets = new byte[window * window];
    }

    /**
     * See {@link ActionArray#gather}. An answer is an {@link Action}, but an attack has its offset in
     * place of a cell. It has no branch on what it reads, so that the rows' cache misses overlap.
     */
    static boolean gather(ActionArray array, ActorList list) {
        long faults = 0;
        for (int actor = 0; actor < list.count; actor++) {
            int row = list.rows[actor];
            long kind = array.get(row, KIND);
            long move = array.get(row, Action.MOVE);
            long harvest = array.get(row, Action.HARVEST);
            long delivery = array.get(row, Action.RETURN);
            long site = array.get(row, Action.PRODUCE);
            long product = array.get(row, PRODUCT);
            long target = array.get(row, TARGET);
            faults |= array.fault(kind, KIND) | array.fault(move | harvest | delivery | site, Action.MOVE)
                    | array.fault(product, PRODUCT) | array.fault(target, TARGET);
            // Each kind's direction and argument, in ten bits. The last, an attack's, may run on.
            long byKind = move << 10 | harvest << 20 | delivery << 30 | (site | product << 2) << 40 | target << 52;
            long width = 0x3FF | (Action.PRODUCE - kind >> 63 & 0x3FFF);
            list.answers[actor] = (int) (kind | (byKind >>> 10 * kind & width) << 3);
        }
        return faults >= 0;
    }

    @Override
    void writeMasks(Board view, int player) {
        // The oldest actor is mostly a Base that cannot pay, whose row stays as it is.
        int oldest = count > 0 && options[0] == Legal.ONLY_WAIT ? grid.index(view.units.cell[actors[0]]) : -1;
        int first = oldest >= 0 && oldest == waitingRow ? 1 : 0;
        waitingRow = oldest;
        for (int i = first; i < shownCount; i++) {
            Bits.write(masks, rowStart(shownRows[i]), 0, firstTarget);
        }
        for (int i = 0; showsTargets && i < shownCount; i++) {
            masks.put(rowStart(shownRows[i]) + firstTarget, noTargets);
        }
        showsTargets = false;
        for (int i = first; i < count; i++) {
            shownRows[i] = grid.index(view.units.cell[actors[i]]);
            Bits.write(masks, rowStart(shownRows[i]), options[i], firstTarget);
            if (Legal.has(options[i], Action.ATTACK)) {
                writeTargets(view, actors[i], shownRows[i]);
                showsTargets = true;
            }
        }
        shownCount = count;
    }

    /** Puts the orders in ascending cell order. An insertion sort suits the few there are. */
    @Override
    void readOrders(Board view, int player, int firstPlace, Orders orders) {
        super.readOrders(view, player, firstPlace, orders);
        int[] cells = view.units.cell;
        for (int i = 1; i < orders.count; i++) {
            int unit = orders.unit[i];
            int action = orders.action[i];
            int at = i;
            for (; at > 0 && cells[orders.unit[at - 1]] > cells[unit]; at--) {
                orders.unit[at] = orders.unit[at - 1];
                orders.action[at] = orders.action[at - 1];
            }
            orders.unit[at] = unit;
            orders.action[at] = action;
        }
    }

    @Override
    int row(int actor) {
        return shownRows[actor];
    }

    @Override
    int decode(Board view, int player, int actor, int place) {
        int answer = answer(place);
        if (Action.kind(answer) != Action.ATTACK) {
            return answer;
        }
        int cell = view.units.cell[actors[actor]];
        int offset = Action.target(answer);
        return Action.attack(view.cellOrNowhere(
                grid.x(cell) + offset % window - window / 2, grid.y(cell) + offset / window - window / 2));
    }

    @Override
    void encode(Board view, int player, int actor, int action, ActionArray out, int row) {
        if (!isAllowed(view, actor, action)) {
            return;
        }
        int kind = Action.kind(action);
        out.set(row, KIND, kind);
        if (kind == Action.ATTACK) {
            out.set(row, TARGET, offset(view.units.cell[actors[actor]], Action.target(action)));
        } else {
            out.set(row, kind, Action.direction(action));
            out.set(row, PRODUCT, kind == Action.PRODUCE ? Action.product(action) : 0);
        }
    }

    @Override
    void sample(Rng rng, int actor, ActionArray out, int row) {
        long legal = options[actor];
        out.set(row, KIND, randomBit(rng, legal & (1 << Legal.FIRST_DIRECTION) - 1));
        for (int kind = Action.MOVE; kind <= Action.PRODUCE; kind++) {
            out.set(row, kind, randomBit(rng, Legal.directions(legal, kind)));
        }
        out.set(row, PRODUCT, randomBit(rng, Legal.products(legal)));
        int target = 0;
        if (Legal.has(legal, Action.ATTACK)) {
            int start = rowStart(row(actor)) + firstTarget;
            for (int offset = 0, seen = 0; offset < window * window; offset++) {
                if (masks.get(start + offset) != 0 && rng.below(++seen) == 0) {
                    target = offset;
                }
            }
        }
        out.set(row, TARGET, target);
    }

    private boolean isAllowed(Board view, int actor, int action) {
        int kind = Action.kind(action);
        if (kind == Action.ATTACK) {
            int victim = view.occupant[Action.target(action)];
            return Legal.has(options[actor], kind) && victim >= 0 && Legal.isTarget(view, actors[actor], victim);
        }
        return Action.hasDirection(action)
                && (Legal.directions(options[actor], kind) >> Action.direction(action) & 1) != 0
                && (kind != Action.PRODUCE || (Legal.products(options[actor]) >> Action.product(action) & 1) != 0);
    }

    private void writeTargets(Board view, int unit, int row) {
        for (int i = 0; i < view.count; i++) {
            if (Legal.isTarget(view, unit, view.list[i])) {
                int offset = offset(view.units.cell[unit], view.units.cell[view.list[i]]);
                masks.put(rowStart(row) + firstTarget + offset, (byte) 1);
            }
        }
    }

    private int offset(int here, int there) {
        return window * window / 2 + (grid.y(there) - grid.y(here)) * window + grid.x(there) - grid.x(here);
    }
}
