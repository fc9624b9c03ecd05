package gridarena.microrts.rules;

/** The queue of busy units in order of issue, and the settling of orders that clash. */
final class Schedule {
    final int[] queue;
    int length;
    /** Whose turn it is to be cancelled under the alternating strategy. */
    int toggle;

    private final Board board;
    private final Units units;
    private final Changes changes;
    private final Rng rng;
    /** No action is due before this tick. */
    private int earliestDue;

    Schedule(Board board, Changes changes, Rng rng) {
        this.board = board;
        this.units = board.units;
        this.changes = changes;
        this.rng = rng;
        queue = new int[board.list.length];
    }

    void clear() {
        length = 0;
        toggle = 0;
        earliestDue = Integer.MAX_VALUE;
    }

    void copyFrom(Schedule other) {
        length = other.length;
        toggle = other.toggle;
        earliestDue = other.earliestDue;
        System.arraycopy(other.queue, 0, queue, 0, length);
    }

    /** Returns how many orders it turned into waits in the list. */
    int issue(Orders orders) {
        int rejected = 0;
        for (int i = 0; i < orders.count; i++) {
            int unit = orders.unit[i];
            int action = orders.action[i];
            if (!Legal.allows(board, unit, action)) {
                // An illegal action stalls the unit for as long as it would have taken.
                action = Action.waitFor(duration(unit, action));
                orders.action[i] = action;
                rejected++;
            } else if (mayClash(unit, action)) {
                action = settleClashes(orders, i);
                rejected += Action.kind(orders.action[i]) == Action.WAIT ? 1 : 0;
            }
            assign(unit, action, board.time);
        }
        return rejected;
    }

    /** A busy unit keeps its place in the queue. */
    void assign(int unit, int action, int issuedAt) {
        if (units.isIdle(unit)) {
            queue[length++] = unit;
            board.idle.remove(unit);
        } else {
            board.setClaim(unit, false);
        }
        units.action[unit] = action;
        units.issuedAt[unit] = issuedAt;
        units.dueAt[unit] = issuedAt + duration(unit, action);
        earliestDue = Math.min(earliestDue, units.dueAt[unit]);
        board.setClaim(unit, true);
        changes.add(units.cell[unit]);
    }

    /** Moves the units whose actions are due from the queue to {@code due}, and counts them. */
    int takeDue(int[] due) {
        if (earliestDue > board.time) {
            return 0;
        }
        int dueCount = 0;
        int kept = 0;
        int earliest = Integer.MAX_VALUE;
        for (int i = 0; i < length; i++) {
            int unit = queue[i];
            int dueAt = units.dueAt[unit];
            // No branch: which units are due is too random to predict.
            int notYet = (int) ((long) board.time - dueAt >> 63);
            due[dueCount] = queue[kept] = unit;
            dueCount += 1 + notYet;
            kept -= notYet;
            earliest = Math.min(earliest, dueAt & notYet | ~notYet >>> 1);
        }
        length = kept;
        earliestDue = earliest;
        return dueCount;
    }

    /** Makes a unit idle that has already left the queue. */
    void finish(int unit) {
        board.setClaim(unit, false);
        units.action[unit] = Action.NONE;
        board.idle.add(unit);
    }

    /** Drops the action of a removed unit, unless it is due on this tick: then it still happens. */
    void drop(int unit) {
        if (!units.isIdle(unit) && units.dueAt[unit] > board.time) {
            length = Game.remove(queue, length, unit);
            finish(unit);
        }
    }

    private boolean mayClash(int unit, int action) {
        int player = units.owner[unit];
        return Action.claimsCell(action) && (board.claimed[board.destination(unit, action)]
                || board.committed[player] + board.table.cost(action) > board.stock[player]);
    }

    /** Compares one order with each action under way, separately, and returns what is left of it. */
    private int settleClashes(Orders orders, int i) {
        int unit = orders.unit[i];
        int action = orders.action[i];
        int player = units.owner[unit];
        int cell = board.destination(unit, action);
        int cost = board.table.cost(action);
        boolean cancelled = false;
        for (int place = 0; place < length; place++) {
            int other = queue[place];
            int theirs = units.action[other];
            if (!Action.claimsCell(theirs)) {
                continue;
            }
            boolean tooDear = cost > 0 && units.owner[other] == player
                    && cost + board.table.cost(theirs) > board.stock[player];
            if (!tooDear && board.destination(other, theirs) != cell) {
                continue;
            }
            if (units.issuedAt[other] < board.time) {
                action = Action.waitFor(-1);
                // Rewards are counted from the list, and an order cancelled on its own tick counts.
                if (!cancelled) {
                    orders.action[i] = action;
                }
                continue;
            }
            int stall = Action.waitFor(Math.min(duration(other, theirs), duration(unit, action)));
            boolean both = board.table.conflictStrategy == UnitTable.CANCEL_BOTH;
            boolean cancelNew = both || newOrderLoses();
            if (both || !cancelNew) {
                assign(other, stall, board.time);
            }
            if (cancelNew) {
                action = stall;
                cancelled = true;
            }
        }
        return action;
    }

    private boolean newOrderLoses() {
        boolean random = board.table.conflictStrategy == UnitTable.CANCEL_RANDOM;
        return (random ? rng.below(2) : toggle++ & 1) == 0;
    }

    private int duration(int unit, int action) {
        return board.table.duration(units.type[unit], action);
    }
}
