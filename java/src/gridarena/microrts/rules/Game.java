package gridarena.microrts.rules;

import java.util.Arrays;

/**
 * One game of µRTS: players issue orders, then a tick applies the actions that are due.
 *
 * <p>All arrays are sized once, so nothing allocates after construction. One thread at a time.
 */
public final class Game {
    public static final int NO_WINNER = -1;
    private static final int MAX_STOCK = 1_000_000_000;

    public final Board board;
    public final Changes changes;
    /** Draws damage and settles clashes; nothing else may use it. */
    public final Rng rng = new Rng();

    final Schedule schedule;
    int nextId;

    private final Units units;
    private final int[] due;
    private final int[] removed;
    private int removedCount;

    public Game(Setup setup) {
        board = new Board(setup);
        units = new Units(setup.maxUnits());
        board.units = units;
        board.idle = new IdleUnits(board.list, units);
        changes = new Changes(2 * setup.maxUnits());
        schedule = new Schedule(board, changes, rng);
        board.schedule = schedule;
        due = new int[setup.maxUnits()];
        removed = new int[setup.maxUnits()];
    }

    /** Starts over at time 0 on an empty floor. Walls, stocks and units are added next. */
    public void clear(int width, int height) {
        board.width = width;
        board.height = height;
        board.time = 0;
        board.clearLists();
        Arrays.fill(board.occupant, Board.WALL);
        for (int y = 0; y < height; y++) {
            Arrays.fill(board.occupant, board.grid.cell(0, y), board.grid.cell(width, y), Board.EMPTY);
        }
        Arrays.fill(board.claimed, false);
        Arrays.fill(board.committed, 0);
        nextId = 0;
        units.clear();
        board.idle.rebuild(board);
        schedule.clear();
        changes.addEverything();
    }

    /** Becomes a copy of a game with the same setup, unit indices included. */
    public void copyFrom(Game other) {
        Board theirs = other.board;
        board.width = theirs.width;
        board.height = theirs.height;
        board.time = theirs.time;
        board.count = theirs.count;
        System.arraycopy(theirs.occupant, 0, board.occupant, 0, board.occupant.length);
        System.arraycopy(theirs.claimed, 0, board.claimed, 0, board.claimed.length);
        System.arraycopy(theirs.list, 0, board.list, 0, board.count);
        System.arraycopy(theirs.stock, 0, board.stock, 0, 2);
        System.arraycopy(theirs.committed, 0, board.committed, 0, 2);
        for (int player = 0; player < 2; player++) {
            board.ownedCount[player] = theirs.ownedCount[player];
            System.arraycopy(theirs.owned[player], 0, board.owned[player], 0, board.ownedCount[player]);
        }
        nextId = other.nextId;
        units.copyFrom(other.units);
        board.idle.rebuild(board);
        schedule.copyFrom(other.schedule);
        rng.copyFrom(other.rng);
        changes.addEverything();
    }

    /** Puts an idle unit on an open cell and at the end of the unit list. */
    public int place(int id, UnitType type, int owner, int cell, int hp, int load) {
        int unit = units.acquire();
        units.id[unit] = id;
        units.type[unit] = type;
        units.owner[unit] = owner;
        units.cell[unit] = cell;
        units.hp[unit] = hp;
        units.load[unit] = load;
        units.action[unit] = Action.NONE;
        units.traits[unit - Board.WALL] = Legal.traits(type, owner);
        board.occupant[cell] = unit;
        board.idle.enlist(unit, board.count, true);
        board.append(unit);
        nextId = Math.max(nextId, id + 1);
        changes.add(cell);
        return unit;
    }

    /**
     * Issues one player's orders. Those that are illegal, or that clash with an action of an earlier
     * tick, become waits in the list too, and their number is returned.
     */
    public int issue(Orders orders) {
        return schedule.issue(orders);
    }

    /** The ID of the next unit to be produced. */
    public int nextId() {
        return nextId;
    }

    public void tick() {
        board.time++;
        int dueCount = schedule.takeDue(due);
        for (int i = 0; i < dueCount; i++) {
            int unit = due[i];
            int action = units.action[unit];
            schedule.finish(unit);
            if (Action.kind(action) != Action.WAIT) {
                changes.add(units.cell[unit]);
                apply(unit, action);
            }
        }
        if (removedCount > 0) {
            board.idle.rebuild(board);
        }
        // A unit killed in this tick may still have had to act, so its index is free only now.
        while (removedCount > 0) {
            units.release(removed[--removedCount]);
        }
    }

    public boolean isOver() {
        return board.ownedCount[0] == 0 || board.ownedCount[1] == 0;
    }

    public int winner() {
        if ((board.ownedCount[0] == 0) == (board.ownedCount[1] == 0)) {
            return NO_WINNER;
        }
        return board.ownedCount[0] > 0 ? 0 : 1;
    }

    private void apply(int unit, int action) {
        int kind = Action.kind(action);
        int cell = board.aim(unit, action);
        changes.add(cell);
        switch (kind) {
            case Action.MOVE -> move(unit, cell);
            case Action.HARVEST -> harvest(unit, board.occupant[cell]);
            case Action.RETURN -> deliver(unit, board.occupant[cell]);
            case Action.PRODUCE -> produce(units.owner[unit], board.table.get(Action.product(action)), cell);
            default -> strike(units.type[unit], board.occupant[cell]);
        }
    }

    private void move(int unit, int cell) {
        if (board.occupant[units.cell[unit]] == unit) {
            board.occupant[units.cell[unit]] = Board.EMPTY;
            board.occupant[cell] = unit;
            units.cell[unit] = cell;
        }
    }

    private void harvest(int unit, int pile) {
        if (pile >= 0 && Legal.canHarvest(units, unit, pile)) {
            int amount = units.type[unit].harvestAmount();
            units.load[unit] = amount;
            units.load[pile] -= amount;
            if (units.load[pile] <= 0) {
                removeUnit(pile);
            }
        }
    }

    private void deliver(int unit, int depot) {
        if (depot >= 0 && units.type[depot].isStockpile()) {
            int player = units.owner[unit];
            board.stock[player] = Math.min(MAX_STOCK, board.stock[player] + units.load[unit]);
            units.load[unit] = 0;
        }
    }

    private void produce(int player, UnitType product, int cell) {
        // Only a loaded state can be richer than the maps that the list was sized for.
        if (board.stock[player] >= product.cost() && board.count < board.list.length) {
            board.stock[player] -= product.cost();
            place(nextId, product, player, cell, product.hp(), 0);
        }
    }

    private void strike(UnitType attacker, int victim) {
        if (victim >= 0) {
            int least = attacker.minDamage();
            units.hp[victim] -= least == attacker.maxDamage() ? least : rng.between(least, attacker.maxDamage());
            if (units.hp[victim] <= 0) {
                removeUnit(victim);
            }
        }
    }

    private void removeUnit(int unit) {
        board.occupant[units.cell[unit]] = Board.EMPTY;
        board.count = remove(board.list, board.count, unit);
        int owner = units.owner[unit];
        if (owner != Units.NEUTRAL) {
            board.ownedCount[owner] = remove(board.owned[owner], board.ownedCount[owner], unit);
        }
        schedule.drop(unit);
        removed[removedCount++] = unit;
    }

    /** Takes a value out of a list that holds it, keeping the order, and returns the new length. */
    static int remove(int[] list, int length, int value) {
        int at = 0;
        while (list[at] != value) {
            at++;
        }
        System.arraycopy(list, at + 1, list, at, length - at - 1);
        return length - 1;
    }
}
